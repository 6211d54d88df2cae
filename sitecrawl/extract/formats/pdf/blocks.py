"""Join lines into paragraphs, list items and code."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from sitecrawl.extract.formats.pdf.lines import BULLET_SIGN, Line, Table, is_an_entry_of_contents
from sitecrawl.extract.formats.pdf.spelling import divides_url

BULLET = re.compile(rf"{BULLET_SIGN.pattern} ?(?=.)|[-–—*∗·] (?=.*\w)")
_NUMBERED = re.compile(r"(?:\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.|\[\d+\]) ")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_USUAL_LEADING, _WIDEST_LEADING = 1.25, 2.5
_PARAGRAPH_GAP = 1.15  # times the leading
_SHORTEST_FULL_LINE = 14  # times the type size
_SAME_SIZE, _SIMILAR_SIZE = 0.07, 0.25
_INDENT = 0.7  # times the type size
_NEIGHBOURS = 3
_NOTES_AT_A_BREAK = 8


@dataclass(eq=False)
class Block:
    """A paragraph, a list item, a table or code; a heading if it has a level."""

    lines: list[Line]
    level: int = 0

    @property
    def table(self) -> Table | None:
        return self.lines[0].table

    @property
    def is_code(self) -> bool:
        return not self.level and not self.table and all(line.is_code for line in self.lines)


def is_row(line: Line) -> bool:
    """A row of a table or of the table of contents."""
    return line.has_cells or line.table is not None or is_an_entry_of_contents(line)


def read_blocks(lines: list[Line]) -> list[Block]:
    leadings = _leadings(lines)
    full = {line for index, line in enumerate(lines[:-1]) if _is_full(lines, index)}
    blocks: list[Block] = []
    tables: set[Table] = set()
    for line in lines:
        if line.table:
            blocks += [] if line.table in tables else [Block([line])]
            tables.add(line.table)
        elif blocks and _continues(blocks[-1], line, blocks[-1].lines[-1] in full, leadings):
            blocks[-1].lines.append(line)
        elif interrupted := _interrupted(blocks, line, full):
            # It becomes the last block again, for its next lines. The sort below puts the footnotes after it.
            interrupted.lines.append(line)
            blocks.remove(interrupted)
            blocks.append(interrupted)
        else:
            blocks.append(Block([line], line.level))
    place = {line: index for index, line in enumerate(lines)}
    return sorted(blocks, key=lambda block: place[block.lines[0]])


def _leadings(lines: list[Line]) -> dict[float, float]:
    """For each type size, the usual distance between the baselines of a paragraph, as a multiple of that size."""
    steps = defaultdict(list)
    for above, below in pairwise(lines):
        goes_on = not (below.is_code or below.text[0].isupper() or below.text[0].isdigit() or BULLET.match(below.text))
        if goes_on and _is_below(above, below) and _is_long(above) and not _SENTENCE_END.search(above.text):
            steps[above.size].append((below.y - above.y) / above.size)
    return {size: min(max(median_low(found), _USUAL_LEADING), _WIDEST_LEADING) for size, found in steps.items()}


def _is_below(above: Line, line: Line) -> bool:
    return line.page == above.page and line.y > above.y


def _is_long(line: Line) -> bool:
    return line.right - line.left > _SHORTEST_FULL_LINE * line.size


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < _SAME_SIZE * one.size


def _is_full(lines: list[Line], index: int) -> bool:
    """Whether the next word would not have fitted, in a column as wide as the lines nearby."""
    line, word = lines[index], lines[index + 1].words[0]
    nearby = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    column = [other.end for other in nearby if _is_in_the_column_of(line, other)]
    return _is_long(line) and line.end + word.right - word.left + line.size > max(column)


def _is_in_the_column_of(line: Line, other: Line) -> bool:
    if other.page != line.page or other.is_from_the_right != line.is_from_the_right:
        return False
    return _same_size(line, other) and abs(other.y - line.y) < 2 * _NEIGHBOURS * line.size


def _continues(block: Block, line: Line, is_full: bool, leadings: dict[float, float]) -> bool:
    last = block.lines[-1]
    if block.table:
        return False
    if block.level or line.level:
        return line.continues_heading
    if block.is_code:
        return line.is_code
    widest_step = _PARAGRAPH_GAP * max(part.size * leadings.get(part.size, _USUAL_LEADING) for part in (last, line))
    if not _is_below(last, line) or line.y - last.y > widest_step or _starts_a_block(last, line):
        return False
    is_open = not _SENTENCE_END.search(last.text) or divides_url(last.text, line.text)
    if line.is_code:
        return is_full and is_open
    if is_open and line.text[0].islower() and (_is_long(last) or last.text.endswith("-")):
        return True
    # Only the first line of a paragraph starts further left or right than the others.
    is_shifted = abs(line.start - last.start) > _INDENT * line.size
    return is_full and not (is_shifted and len(block.lines) > 1 and not is_open)


def _starts_a_block(last: Line, line: Line) -> bool:
    # A heading that runs into its paragraph, or a line that is mostly code, may be a little smaller.
    tolerance = _SIMILAR_SIZE if line.text[0].islower() or line.is_code or last.is_code else _SAME_SIZE
    if abs(line.size - last.size) > tolerance * last.size:
        return True
    # Only the rest of its last cell goes on from a row.
    if is_row(last) and not (line.text[0].islower() and line.left > last.left + line.size):
        return True
    if line.has_cells and not is_an_entry_of_contents(line):
        return True
    if (
        last.is_bold != line.is_bold
        and not line.text[0].islower()
        and (last.is_bold or _SENTENCE_END.search(last.text))
    ):
        return True
    return bool(BULLET.match(line.text) or (_NUMBERED.match(line.text) and not last.text[-1].isalpha()))


def _interrupted(blocks: list[Block], line: Line, full: set[Line]) -> Block | None:
    """The paragraph that goes on at the top of this column or page, past any footnotes."""
    if not blocks or line.level or line.is_code or _is_below(blocks[-1].lines[-1], line):
        return None
    for block in reversed(blocks[-_NOTES_AT_A_BREAK:]):
        last = block.lines[-1]
        if last.size > line.size or _same_size(last, line):
            return block if _is_left_open(block, line, is_full=last in full) else None
    return None


def _is_left_open(block: Block, line: Line, *, is_full: bool) -> bool:
    last = block.lines[-1]
    if block.level or block.is_code or block.table or not _is_long(last):
        return False
    if _starts_a_block(last, line) or _SENTENCE_END.search(last.text):
        return False
    return line.text[0].islower() or (is_full and len(block.lines) > 1)
