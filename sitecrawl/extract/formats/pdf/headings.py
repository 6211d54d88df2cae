"""Find the title, and headings from the outline or the size of their type."""

import re
from collections import defaultdict
from itertools import dropwhile, pairwise
from statistics import median_high, mode

from sitecrawl.extract.formats.pdf.blocks import BULLET, Block, is_row
from sitecrawl.extract.formats.pdf.lines import Line, text_of
from sitecrawl.text.plain import letters_of, words_of

_JUNK_TITLE = re.compile(
    r"^microsoft \w+ - "  # Microsoft Word - report.doc
    r"|^[(\[]?(?:untitled|unknown|unnamed|no title|title|anonymous|about:blank|document|slide"
    r"|(?:powerpoint )?presentation)(?: document)?[-\d )\]]*$"  # a program's default
    r"|^\S*[_\\]\S*$"  # a file's name or path
    r"|^\w+://"  # a URL
    r"|^[\W\d]*$"  # no letters
    r"|\.(?:pdf|docx?|od[tps]|rtf|txt|tex|dvi|e?ps|pptx?|xlsx?|html?|indd|qxd|fm|md|xml|sgml)$"
    r"|^\d+\.\w+$",  # a numbered file
    re.IGNORECASE,
)
_SECTION_NUMBER = re.compile(r"(?i)^(?:(?:chapter|appendix|part|section) )?(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.:]? ")
_CHAPTER_LABEL = re.compile(r"(?i)(?:chapter|appendix|part) (?:\d+|[a-z]|[ivx]+)")
_NAME_WITH_UNDERSCORES = re.compile(r"\w+_\w+")
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")
_LARGER = 1.12  # the least ratio of two type sizes that a reader tells apart
_SIZES_PER_POINT = 2
_MOST_HEADING_LINES, _MOST_TITLE_LINES = 3, 4
_MOST_PAGES_OF_A_SHORT_DOCUMENT = 2
_LONGEST_HEADING, _LONGEST_BOLD_HEADING = 200, 80  # characters


def take_title(stated: str, lines: list[Line], body_size: float) -> str:
    """The title in the metadata, or else the first page's largest text. Removes the title's lines from `lines`."""
    first_page = [line for line in lines if line.page == lines[0].page and not line.table]
    title_lines = _printed_title(first_page, body_size)
    title = text_of(title_lines)
    if not _JUNK_TITLE.search(stated) and (not title_lines or _is_mostly_on(first_page, stated)):
        title, title_lines = stated, _lines_that_read(stated, first_page)
    if _letters(title) == _letters(text_of(title_lines)):
        for line in title_lines:
            lines.remove(line)
    return title


def _is_mostly_on(page: list[Line], title: str) -> bool:
    """Metadata may hold a job number, or the title of the file that this one was copied from."""
    words = words_of(title)
    return len(words & words_of(text_of(page))) > len(words) / 2


def _printed_title(page: list[Line], body_size: float) -> list[Line]:
    """The lines in the largest type, if they stand together and read as a title."""
    if not page:
        return []
    page = _in_the_main_direction(page)
    size = max(line.size for line in page)
    largest = [line for line in page if line.size * _LARGER > size]
    start = page.index(largest[0])
    is_together = page[start : start + len(largest)] == largest
    stands_out = size > _LARGER * body_size
    return largest if is_together and stands_out and _reads_as_title(largest) else []


def _in_the_main_direction(page: list[Line]) -> list[Line]:
    """Text that runs up the margin is a stamp, such as arXiv's."""
    direction = mode(line.direction for line in page)
    return [line for line in page if line.direction == direction]


def _reads_as_title(lines: list[Line]) -> bool:
    text = text_of(lines)
    is_the_first_chapter = text.lower().removeprefix("chapter ").startswith(("1 ", "1. "))
    return len(lines) <= _MOST_TITLE_LINES and _reads_as_heading(text) and not is_the_first_chapter


def mark_outline(outline: list[tuple[int, int, str]], lines: list[Line]) -> None:
    """Gives a heading level to the lines that each bookmark names."""
    pages = defaultdict(list)
    for line in lines:
        if not line.table:
            pages[line.page].append(line)
    for page, depth, text in outline:
        for index, line in enumerate(_lines_that_read(text, pages[page])):
            line.level, line.continues_heading = depth + 1, index > 0
            # TeX draws an underscore as a rule, which leaves a space in the text.
            for name in _NAME_WITH_UNDERSCORES.findall(text):
                line.text = line.text.replace(name.replace("_", " "), name)


def _letters(text: str) -> str:
    return letters_of(text.casefold())


def _lines_that_read(text: str, page: list[Line]) -> list[Line]:
    """The lines in the largest type that read as `text`, with or without a section number."""
    wanted = _letters(text)
    found = []
    for start, line in enumerate(page):
        for opening in {_letters(line.text), _letters(_SECTION_NUMBER.sub("", line.text))}:
            lines = _completed(opening, wanted, page, start)
            if lines and not any(each.level for each in lines):
                found.append(lines)
    return max(found, key=lambda lines: (lines[0].size, lines[0].is_bold, len(lines)), default=[])


def _completed(letters: str, wanted: str, page: list[Line], start: int) -> list[Line]:
    """The lines from `start` on that together spell `wanted`, or none. `letters` are those of the first line."""
    if not letters:
        return []
    end = start + 1
    while letters != wanted and wanted.startswith(letters) and end < len(page):
        letters += _letters(page[end].text)
        end += 1
    return page[start:end] if letters == wanted else []


def mark_by_type(blocks: list[Block], body_size: float) -> None:
    """Gives a heading level to the blocks that are set in large or bold type."""
    if not blocks:
        return
    is_long = blocks[-1].lines[-1].page + 1 > _MOST_PAGES_OF_A_SHORT_DOCUMENT
    has_outline = any(block.level for block in blocks)
    candidates = list(dropwhile(_is_on_the_cover, blocks)) if is_long and has_outline else blocks
    _rank_by_size(_headings_by_size(candidates, body_size), is_long=is_long)
    _close_gaps_in_levels(blocks)


def _is_on_the_cover(block: Block) -> bool:
    """The cover ends with the first page, or at the first bookmark."""
    return block.lines[0].page == 0 and not block.level


def _headings_by_size(blocks: list[Block], body_size: float) -> list[list[Block]]:
    """One list for each type size, the largest first."""
    by_size = defaultdict(list)
    for block, following in pairwise([*blocks, blocks[-1]]):
        if block.level or _looks_like_heading(block, following.lines[0], body_size):
            by_size[round(block.lines[0].size * _SIZES_PER_POINT)].append(block)
    return [by_size[size] for size in sorted(by_size, reverse=True)]


def _rank_by_size(sizes: list[list[Block]], *, is_long: bool) -> None:
    """A size that the outline uses keeps its level. Any other ranks below the sizes that are larger."""
    level_above = 0
    for headings in sizes:
        outlined = [block.level for block in headings if block.level]
        level = median_high(outlined) if outlined else level_above + 1
        # In a long PDF, a size used on only one page adds no level: it labels a figure, or names the authors.
        if outlined or not is_long or not _are_on_one_page(headings):
            level_above = level
        elif headings[0].lines[0].page == 0:
            continue
        _give_level(headings, level)


def _are_on_one_page(blocks: list[Block]) -> bool:
    return len({block.lines[0].page for block in blocks}) == 1


def _give_level(blocks: list[Block], level: int) -> None:
    """Blocks that have a level from a bookmark keep it."""
    for block in blocks:
        block.level = block.level or level


def _close_gaps_in_levels(blocks: list[Block]) -> None:
    used = sorted({0, *(block.level for block in blocks)})
    for block in blocks:
        block.level = used.index(block.level)


def join_chapter_labels(blocks: list[Block]) -> list[Block]:
    """Make one heading of "Chapter 2" and the chapter's name under it."""
    joined: list[Block] = []
    for block in blocks:
        if block.level and joined and _CHAPTER_LABEL.fullmatch(joined[-1].text):
            block.lines[:0] = joined.pop().lines
        joined.append(block)
    return joined


def _looks_like_heading(block: Block, following: Line, body_size: float) -> bool:
    if len(block.lines) > _MOST_HEADING_LINES or block.is_code or any(map(is_row, block.lines)):
        return False
    if not _reads_as_heading(block.text):
        return False
    first = block.lines[0]
    if first.size > _LARGER * body_size:
        return True
    return _is_a_bold_label(block, body_size) and _introduces(first, following)


def _is_a_bold_label(block: Block, body_size: float) -> bool:
    if not all(line.is_bold for line in block.lines):
        return False
    is_small_print = block.lines[0].size * _LARGER <= body_size
    return not is_small_print and len(block.text) < _LONGEST_BOLD_HEADING and not block.text.endswith((".", ":"))


def _introduces(heading: Line, following: Line) -> bool:
    """Whether body text follows `heading`. A table's header is bold too, but a row or more bold text follows it."""
    is_in_a_table = is_row(following) or (following.is_bold and following.size >= heading.size)
    return not is_in_a_table and (following.page, following.y) > (heading.page, heading.y)


def _reads_as_heading(text: str) -> bool:
    return len(text) < _LONGEST_HEADING and bool(_TWO_LETTERS.search(text)) and not BULLET.match(text)
