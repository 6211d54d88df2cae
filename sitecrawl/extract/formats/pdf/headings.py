"""Find the title, and headings from the outline or the size of their type."""

import re
from collections import defaultdict
from itertools import pairwise, takewhile
from statistics import median_high, mode

from sitecrawl.extract.formats.pdf.blocks import BULLET, Block, is_row
from sitecrawl.extract.formats.pdf.lines import Line
from sitecrawl.text.plain import words_of

_JUNK_TITLE = re.compile(
    r"^microsoft \w+ - |^[(\[]?(?:untitled|unknown|unnamed|no title|title|anonymous|about:blank|document|slide"
    r"|(?:powerpoint )?presentation)(?: document)?[-\d )\]]*$|^\S*[_\\]\S*$|^\w+://|^[\W\d]*$"
    r"|\.(?:pdf|docx?|od[tps]|rtf|txt|tex|dvi|e?ps|pptx?|xlsx?|html?|indd|qxd|fm|md|xml|sgml)$|^\d+\.\w+$",
    re.IGNORECASE,
)
_SECTION_NUMBER = re.compile(r"(?i)^(?:(?:chapter|appendix|part|section) )?(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.:]? ")
_CHAPTER_LABEL = re.compile(r"(?i)(?:chapter|appendix|part) (?:\d+|[a-z]|[ivx]+)")
_LARGER = 1.12
_MOST_LINES = 3
_FEW_PAGES = 2
_LONGEST_HEADING = 200
_LONGEST_BOLD_HEADING = 80


def take_title(stated: str, lines: list[Line], body_size: float) -> str:
    """The title; the lines of the first page that spell it are removed."""
    first_page = [line for line in lines if line.page == lines[0].page and not line.table]
    found = _largest(first_page, body_size) if first_page else []
    title = " ".join(line.text for line in found)
    if not _JUNK_TITLE.search(stated) and (not found or _is_borne_out(stated, first_page)):
        title, found = stated, _spelling(stated, first_page)
    if _letters(title) == _letters("".join(line.text for line in found)):
        for line in found:
            lines.remove(line)
    return title


def _is_borne_out(stated: str, page: list[Line]) -> bool:
    """A job's number, or the title of the file that this one was copied from, has words that the page lacks."""
    words = words_of(stated)
    return 2 * len(words & words_of(" ".join(line.text for line in page))) > len(words)


def _largest(page: list[Line], body_size: float) -> list[Line]:
    """Text that runs up the margin is a stamp."""
    direction = mode(line.direction for line in page)
    page = [line for line in page if line.direction == direction]
    size = max(line.size for line in page)
    found = [line for line in page if line.size * _LARGER > size]
    start, text = page.index(found[0]), " ".join(line.text for line in found)
    is_together = page[start : start + len(found)] == found and len(found) <= _MOST_LINES + 1
    is_title = is_together and size > _LARGER * body_size and _reads_as_heading(text)
    return found if is_title and not re.match(r"(?i)(?:chapter )?1\.? ", text) else []


def mark_outline(outline: list[tuple[int, int, str]], lines: list[Line]) -> None:
    pages = defaultdict(list)
    for line in lines:
        if not line.table:
            pages[line.page].append(line)
    for page, depth, text in outline:
        for index, line in enumerate(_spelling(text, pages[page])):
            line.level, line.continues_heading = depth + 1, index > 0
            # TeX draws an underscore as a rule, which leaves a space in the text.
            for name in re.findall(r"\w+_\w+", text):
                line.text = line.text.replace(name.replace("_", " "), name)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _spelling(text: str, page: list[Line]) -> list[Line]:
    """The lines in the largest type that read as `text`, with or without a section number."""
    wanted, found = _letters(text), []
    for start, line in enumerate(page):
        for read in {_letters(line.text), _letters(_SECTION_NUMBER.sub("", line.text))}:
            end = start + 1
            while read and read != wanted and wanted.startswith(read) and end < len(page):
                read, end = read + _letters(page[end].text), end + 1
            if read and read == wanted and not any(part.level for part in page[start:end]):
                found.append(page[start:end])
    return max(found, key=lambda lines: (lines[0].size, lines[0].is_bold, len(lines)), default=[])


def mark_by_type(blocks: list[Block], body_size: float) -> None:
    """Type that the outline uses keeps its level; other type ranks below all that is larger."""
    if not blocks:
        return
    is_long = blocks[-1].lines[-1].page >= _FEW_PAGES
    cover = list(takewhile(lambda block: not (block.level or block.lines[0].page), blocks))
    has_outline = any(block.level for block in blocks)
    styles = defaultdict(list)
    for block, following in pairwise([*blocks[len(cover) if is_long and has_outline else 0 :], blocks[-1]]):
        if block.level or _looks_like_heading(block, following.lines[0], body_size):
            styles[round(block.lines[0].size * 2)].append(block)
    above = 0
    for _, alike in sorted(styles.items(), reverse=True):
        outlined = [block.level for block in alike if block.level]
        pages = {block.lines[0].page for block in alike}
        level = median_high(outlined) if outlined else above + 1
        # Type that only one page of many has is no rank of headings: it labels a figure, or names the authors.
        if outlined or len(pages) > 1 or not is_long:
            above = level
        elif pages == {0}:
            continue
        for block in alike:
            block.level = block.level or level
    used = sorted({0, *(block.level for block in blocks)})
    for block in blocks:
        block.level = used.index(block.level)


def join_chapter_labels(blocks: list[Block]) -> list[Block]:
    """Make one heading of "Chapter 2" and the chapter's name under it."""
    joined: list[Block] = []
    for block in blocks:
        if block.level and joined and _CHAPTER_LABEL.fullmatch(" ".join(line.text for line in joined[-1].lines)):
            block.lines[:0] = joined.pop().lines
        joined.append(block)
    return joined


def _looks_like_heading(block: Block, following: Line, body_size: float) -> bool:
    first, text = block.lines[0], " ".join(line.text for line in block.lines)
    if len(block.lines) > _MOST_LINES or block.is_code or any(map(is_row, block.lines)) or not _reads_as_heading(text):
        return False
    if first.size > _LARGER * body_size:
        return True
    is_bold = all(line.is_bold for line in block.lines) and first.size * _LARGER > body_size
    # The head of a table is bold too.
    is_in_a_table = is_row(following) or (following.is_bold and following.size >= first.size)
    leads_text = not is_in_a_table and (following.page, following.y) > (first.page, first.y)
    return is_bold and leads_text and len(text) < _LONGEST_BOLD_HEADING and text[-1] not in ".:"


def _reads_as_heading(text: str) -> bool:
    return len(text) < _LONGEST_HEADING and bool(re.search(r"[^\W\d]{2}", text)) and not BULLET.match(text)
