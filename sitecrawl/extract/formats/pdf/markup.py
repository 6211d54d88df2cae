"""Write the blocks of a PDF as HTML."""

import re
from collections import Counter
from html import escape
from itertools import groupby
from operator import attrgetter, itemgetter
from statistics import median

from sitecrawl.extract.formats.pdf.blocks import BULLET, Block, read_blocks
from sitecrawl.extract.formats.pdf.document import read_document
from sitecrawl.extract.formats.pdf.headings import join_chapter_labels, mark_by_type, mark_outline, take_title
from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table
from sitecrawl.extract.formats.pdf.margins import without_margins
from sitecrawl.extract.formats.pdf.spelling import clean, count_words, join_lines
from sitecrawl.extract.formats.pdf.tables import starts_with_data, with_tables_joined

_LEADERS = re.compile(r"(?: ?\.){5,} ?")
_AROUND_A_LINK = " .,;:()•-"
_WIDEST_CODE, _DEEPEST_INDENT, _ROUNDING = 200, 17, 0.1  # characters
_BLANK_LINE = 1.8  # times the type size, between baselines


def pdf_html(body: bytes, _content_type: str = "") -> str:
    """Raises `UnreadableError` for a PDF that is broken, encrypted, too long or without text."""
    document = read_document(body)
    body_size = _body_size([line for page in document.pages for line in page])
    lines = without_margins(document.pages, body_size)
    words = count_words([line.text for line in lines])
    title = escape(take_title(document.title, lines, body_size))
    mark_outline(document.outline, lines)
    blocks = read_blocks(lines)
    mark_by_type(blocks, body_size)
    blocks = with_tables_joined(join_chapter_labels(blocks))

    head, content = ['<meta charset="utf-8">'], []
    if title:
        head.append(f"<title>{title}</title>")
        content.append(f"<h1>{title}</h1>")
    if document.scanned_pages:
        head.append(f'<meta name="sitecrawl-pages-without-text" content="{document.scanned_pages}">')
    for is_list, group in groupby((_element(block, words) for block in blocks), lambda html: html.startswith("<li>")):
        elements = "\n".join(group)
        content.append(f"<ul>{elements}</ul>" if is_list else elements)
    return "\n".join(["<!doctype html><html><head>", *head, "</head><body>", *content, "</body></html>"])


def _body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in [line for line in lines if not line.is_code] or lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _element(block: Block, words: Counter[str]) -> str:
    if block.table:
        return _table(block.table, words)
    if block.is_code:
        return f"<pre>{escape(_code(block.lines))}</pre>"
    text = _LEADERS.sub(" … ", _text(block.lines, words))
    tag = f"h{min(block.level + 1, 6)}" if block.level else "p"
    if tag == "p" and (bullet := BULLET.match(text)):
        tag, text = "li", text[bullet.end() :]
    return f"<{tag}>{_with_links(text, block.lines, words)}</{tag}>"


def _table(table: Table, words: Counter[str]) -> str:
    """Markdown needs a header, even an empty one."""
    rows = []
    header: list[list[Cell]] = [[[] for _ in table.rows[0]]] if starts_with_data(table) else []
    for number, row in enumerate([*header, *table.rows]):
        tag = "td" if number else "th"
        cells = (_with_links(_LEADERS.sub(" ", _text(cell, words)).strip(), cell, words) for cell in row)
        rows.append("".join(f"<{tag}>{cell}</{tag}>" for cell in cells))
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _text(lines: list[Line], words: Counter[str]) -> str:
    return join_lines([line.text for line in lines if line.text], words)


def _with_links(text: str, lines: list[Line], words: Counter[str]) -> str:
    """`text` as HTML. It is that of `lines`, in which each link's words are looked up."""
    if not any(word.link for line in lines for word in line.words):
        return escape(text)
    runs = (
        (link, line.with_words(list(run))) for line in lines for link, run in groupby(line.words, attrgetter("link"))
    )
    html, done, passed = "", 0, 0
    for link, parts in groupby(runs, itemgetter(0)):
        label = _LEADERS.sub(" … ", _text([line for _, line in parts], words)).strip(_AROUND_A_LINK)
        start = text.find(label, passed)
        passed = start + len(label) if start >= 0 else passed
        if link and label and start >= 0:
            html += f'{escape(text[done:start])}<a href="{escape(link)}">{escape(label)}</a>'
            done = passed
        elif link:
            html += f'{escape(text[done:passed])} <a href="{escape(link)}">{escape(link)}</a> '
            done = passed
    return html + escape(text[done:])


def _code(lines: list[Line]) -> str:
    """PDFs hold places, not spaces, so indentation is worked out from the width of a character."""
    width = max(median((word.right - word.left) / len(word.text) for line in lines for word in line.words), 1)
    columns = [[lines[0]]]
    for line in lines[1:]:
        if line.page != columns[-1][-1].page or line.y < columns[-1][-1].y:
            columns.append([])
        columns[-1].append(line)
    rows, first_left = [], min(line.left for line in columns[0])
    for column in columns:
        left = min(line.left for line in column)
        # Code that goes on indented on the next page is a whole number of characters from where it began.
        shift = (left - first_left) / width
        if 0 < shift < _DEEPEST_INDENT and abs(shift - round(shift)) < _ROUNDING:
            left = first_left
        for above, line in zip([column[0], *column], column, strict=False):
            if line.y - above.y > _BLANK_LINE * line.size:
                rows.append("")
            row = ""
            for word in line.words:
                row = row.ljust(min(round((word.left - left) / width), _WIDEST_CODE)) + clean(word.text) + " "
            rows.append(row.rstrip())
    return "\n".join(rows)
