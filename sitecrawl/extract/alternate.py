"""A site's own Markdown. It goes through HTML, so that its links are absolute and it cannot break out of its page."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from sitecrawl.extract.page import extract_page
from sitecrawl.models import Extraction, Page

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n.*?^\1[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_ALERT = re.compile(r"<blockquote>\n<p>\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")


def read_alternate(markdown: str, url: str, how: Extraction) -> Page:
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_FRONT_MATTER.sub("", markdown))
    html = _ALERT.sub(lambda kind: f'<blockquote class="callout {kind[1].lower()}"><p>', html)
    return extract_page(html, url, replace(how, content_selector="body", remove_selector=()))
