"""The quick converter: html-to-markdown, in Rust."""

import re
from dataclasses import replace

import html_to_markdown

from sitecrawl.extract.markdown.held import CLOSE, OPEN

_OPTIONS = html_to_markdown.ConversionOptions(
    bullets="-", autolinks=False, highlight_style="none", extract_metadata=False, infer_dimensions=False
)
# Compact tables switch its quicker scanner off, so they are asked for only when there is a table.
_OPTIONS_FOR_TABLES = replace(_OPTIONS, compact_tables=True)
_BLANK = OPEN + CLOSE
_OWN_BLANK_LINE = re.compile(r"\n[ >]*+(?=\n)")
_TABLE = OPEN + OPEN
_MARKED_TABLE = re.compile(rf"^([ >\d.-]*+){_TABLE}\n((?:[ >]*\|.*\n)+)", re.MULTILINE)


def convert(html: str) -> str:
    # Inside quotes and lists it leaves out blank lines that matter, and indents tables too far. Markers mend both.
    marked = html.replace("\n", f"<p>{_BLANK}</p>").replace("<table>", f"<p>{_TABLE}</p><table>")
    converted = html_to_markdown.convert(marked, _OPTIONS_FOR_TABLES if _TABLE in marked else _OPTIONS).content
    # Our own escapes are held aside, so any backslash is one that it added needlessly.
    markdown = _OWN_BLANK_LINE.sub("", "\n" + (converted or "").replace("\\", ""))[1:]
    return (_MARKED_TABLE.sub(_align_table, markdown) if _TABLE in markdown else markdown).replace(_BLANK, "")


def _align_table(found: re.Match[str]) -> str:
    rows = [row.lstrip(" >") for row in found[2].split("\n")[:-1]]
    return found[1] + ("\n" + re.sub(r"[^>]", " ", found[1])).join(rows) + "\n"
