"""The quick converter: html-to-markdown, in Rust."""

import re

import html_to_markdown

from sitecrawl.extract.markdown.held import CLOSE, OPEN

_OPTIONS = html_to_markdown.ConversionOptions(
    bullets="-", autolinks=False, compact_tables=True, extract_metadata=False, infer_dimensions=False
)
_BLANK = OPEN + CLOSE
_OWN_BLANK_LINE = re.compile(r"^[ >]*\n", re.MULTILINE)
_TABLE = OPEN + OPEN
_MARKED_TABLE = re.compile(rf"^(.*){_TABLE}\n((?:[ >]*\|.*\n)+)", re.MULTILINE)


def convert(html: str) -> str:
    # Inside quotes and lists it leaves out blank lines that matter, and indents tables too far. Markers mend both.
    marked = html.replace("\n", f"<p>{_BLANK}</p>").replace("<table>", f"<p>{_TABLE}</p><table>")
    markdown = _OWN_BLANK_LINE.sub("", html_to_markdown.convert(marked, _OPTIONS).content or "")
    return _MARKED_TABLE.sub(_align_table, markdown).replace(_BLANK, "")


def _align_table(found: re.Match[str]) -> str:
    rows = [row.lstrip(" >") for row in found[2].split("\n")[:-1]]
    return found[1] + ("\n" + re.sub(r"[^>]", " ", found[1])).join(rows) + "\n"
