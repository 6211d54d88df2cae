"""Write the blocks of a PDF as HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from statistics import median

from sitecrawl.extract.dom import HEADINGS
from sitecrawl.extract.formats.pdf.blocks import BULLET, Block, read_blocks
from sitecrawl.extract.formats.pdf.document import load_pdf
from sitecrawl.extract.formats.pdf.headings import join_chapter_labels, mark_by_type, mark_outline, take_title
from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table
from sitecrawl.extract.formats.pdf.margins import without_margins
from sitecrawl.extract.formats.pdf.spelling import Vocabulary, clean, count_words, join_lines
from sitecrawl.extract.formats.pdf.tables import starts_with_data, with_tables_joined

_LEADERS = re.compile(r"(?: ?\.){5,} ?")
_AROUND_A_LINK = " .,;:()•-"
_WIDEST_CODE, _DEEPEST_INDENT, _ROUNDING = 200, 17, 0.1  # characters
_BLANK_LINE = 1.8  # times the type size, between baselines


def pdf_html(body: bytes, _content_type: str = "") -> str:
    """Raises `UnreadableError` for a PDF that is broken, encrypted, too long or without text."""
    document = load_pdf(body)
    body_size = _body_size([line for page in document.pages for line in page])
    lines = without_margins(document.pages, body_size)
    vocabulary = count_words([line.text for line in lines])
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
    elements = (_element(block, vocabulary) for block in blocks)
    for is_list, group in groupby(elements, lambda element: element.startswith("<li>")):
        html = "\n".join(group)
        content.append(f"<ul>{html}</ul>" if is_list else html)
    return "\n".join(["<!doctype html><html><head>", *head, "</head><body>", *content, "</body></html>"])


def _body_size(lines: list[Line]) -> float:
    """The type size that most of the prose has."""
    prose = [line for line in lines if not line.is_code]
    sizes: Counter[float] = Counter()
    for line in prose or lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _element(block: Block, vocabulary: Vocabulary) -> str:
    if block.table:
        return _table(block.table, vocabulary)
    if block.is_code:
        return f"<pre>{escape(_code(block.lines))}</pre>"
    text = _LEADERS.sub(" … ", _text(block.lines, vocabulary))
    tag = f"h{min(block.level + 1, len(HEADINGS))}" if block.level else "p"
    if tag == "p" and (bullet := BULLET.match(text)):
        tag, text = "li", text[bullet.end() :]
    return f"<{tag}>{_with_links(text, block.lines, vocabulary)}</{tag}>"


def _table(table: Table, vocabulary: Vocabulary) -> str:
    """A table that starts with data gets an empty header row, since Markdown requires one."""
    rows = []
    header: list[list[Cell]] = [[[] for _ in table.rows[0]]] if starts_with_data(table) else []
    for number, row in enumerate([*header, *table.rows]):
        tag = "td" if number else "th"
        cells = (_with_links(_LEADERS.sub(" ", _text(cell, vocabulary)).strip(), cell, vocabulary) for cell in row)
        rows.append("".join(f"<{tag}>{cell}</{tag}>" for cell in cells))
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _text(lines: list[Line], vocabulary: Vocabulary) -> str:
    return join_lines([line.text for line in lines if line.text], vocabulary)


def _with_links(text: str, lines: list[Line], vocabulary: Vocabulary) -> str:
    """`text`, which was made from `lines`, as HTML. A link whose words are not found in it shows its address."""
    if not any(word.link for line in lines for word in line.words):
        return escape(text)
    html, written_to, read_to = "", 0, 0
    for link, label in _labels(lines, vocabulary):
        start = text.find(label, read_to)
        if start >= 0:
            read_to = start + len(label)
        if not link:
            continue
        if label and start >= 0:
            html += f'{escape(text[written_to:start])}<a href="{escape(link)}">{escape(label)}</a>'
        else:
            html += f'{escape(text[written_to:read_to])} <a href="{escape(link)}">{escape(link)}</a> '
        written_to = read_to
    return html + escape(text[written_to:])


def _labels(lines: list[Line], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """The link and the text of each run of words that have the same link, or none."""
    runs = (
        (link, line.with_words(list(run))) for line in lines for link, run in groupby(line.words, attrgetter("link"))
    )
    for link, parts in groupby(runs, itemgetter(0)):
        text = _text([line for _, line in parts], vocabulary)
        yield link, _LEADERS.sub(" … ", text).strip(_AROUND_A_LINK)


def _code(lines: list[Line]) -> str:
    """A PDF holds positions, not spaces, so indentation is worked out from the width of a character."""
    width = max(median((word.right - word.left) / len(word.text) for line in lines for word in line.words), 1)
    columns = _columns(lines)
    first_left = min(line.left for line in columns[0])
    rows = []
    for column in columns:
        left = min(line.left for line in column)
        if _is_an_indent((left - first_left) / width):
            left = first_left
        for above, line in pairwise([column[0], *column]):
            if line.y - above.y > _BLANK_LINE * line.size:
                rows.append("")
            rows.append(_line_of_code(line, left, width))
    return "\n".join(rows)


def _columns(lines: list[Line]) -> list[list[Line]]:
    """Splits `lines` where they continue in the next column or on the next page."""
    columns = [[lines[0]]]
    for above, line in pairwise(lines):
        if line.page != above.page or line.y < above.y:
            columns.append([])
        columns[-1].append(line)
    return columns


def _is_an_indent(characters: float) -> bool:
    """Indented code starts a whole number of characters to the right. Code under another margin seldom does."""
    return 0 < characters < _DEEPEST_INDENT and abs(characters - round(characters)) < _ROUNDING


def _line_of_code(line: Line, left: float, character_width: float) -> str:
    text = ""
    for word in line.words:
        start = min(round((word.left - left) / character_width), _WIDEST_CODE)
        text = text.ljust(start) + clean(word.text) + " "
    return text.rstrip()
