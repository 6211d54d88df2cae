"""Join lines into paragraphs, list items and code."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from sitecrawl.extract.formats.pdf.lines import BULLET_SIGN, Line, Table, is_a_contents_entry, text_of
from sitecrawl.extract.formats.pdf.spelling import divides_url
from sitecrawl.text.sentences import ends_a_sentence

BULLET = re.compile(rf"{BULLET_SIGN.pattern} ?(?=.)|[-–—*∗·] (?=.*\w)")
_NUMBERED = re.compile(r"(?:\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.|\[\d+\]) ")

# These are times the type size. The leading is the distance between baselines.
_USUAL_LEADING, _WIDEST_LEADING = 1.25, 2.5
_SHORTEST_FULL_LINE = 14
_SAME_SIZE, _SIMILAR_SIZE = 0.07, 0.25
_SMALLEST_INDENT = 0.7
_FARTHEST_NEIGHBOUR = 6

_PARAGRAPH_GAP = 1.15  # times the leading
_NEIGHBOURS = 3  # lines on each side, which show how wide a column is
_MOST_BLOCKS_BACK = 8  # in which an interrupted paragraph is looked for


@dataclass(eq=False)
class Block:
    """A paragraph, a list item, a table or code; a heading if it has a level."""

    lines: list[Line]
    level: int = 0

    @property
    def table(self) -> Table | None:
        return self.lines[0].table

    @property
    def text(self) -> str:
        return text_of(self.lines)

    @property
    def is_code(self) -> bool:
        return not self.level and not self.table and all(line.is_code for line in self.lines)


def is_row(line: Line) -> bool:
    """A row of a table or of the table of contents."""
    return line.has_cells or line.table is not None or is_a_contents_entry(line)


def read_blocks(lines: list[Line]) -> list[Block]:
    leadings = _leadings(lines)
    full = {line for index, line in enumerate(lines[:-1]) if _is_full(lines, index)}
    blocks: list[Block] = []
    tables: set[Table] = set()
    for line in lines:
        if line.table:
            if line.table not in tables:
                blocks.append(Block([line]))
            tables.add(line.table)
        elif blocks and _continues(blocks[-1], line, full, leadings):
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
        if _is_wrapped_mid_sentence(above, below):
            steps[above.size].append((below.y - above.y) / above.size)
    return {size: min(max(median_low(found), _USUAL_LEADING), _WIDEST_LEADING) for size, found in steps.items()}


def _is_wrapped_mid_sentence(above: Line, below: Line) -> bool:
    initial = below.text[:1]
    if below.is_code or initial.isupper() or initial.isdigit() or BULLET.match(below.text):
        return False
    return _is_below(above, below) and _is_long(above) and not _comes_to_a_stop(above)


def _comes_to_a_stop(line: Line) -> bool:
    return ends_a_sentence(line.text) or line.text.endswith(":")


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
    if other.page != line.page or other.is_right_to_left != line.is_right_to_left:
        return False
    return _same_size(line, other) and abs(other.y - line.y) < _FARTHEST_NEIGHBOUR * line.size


def _continues(block: Block, line: Line, full: set[Line], leadings: dict[float, float]) -> bool:
    last = block.lines[-1]
    if block.table:
        return False
    if block.level or line.level:
        return line.continues_heading
    if block.is_code:
        return line.is_code
    if not _is_right_below(last, line, leadings) or _starts_a_block(last, line):
        return False
    return _continues_a_paragraph(block, line, is_full=last in full)


def _is_right_below(above: Line, line: Line, leadings: dict[float, float]) -> bool:
    """With no gap between them."""
    leading = max(each.size * leadings.get(each.size, _USUAL_LEADING) for each in (above, line))
    return _is_below(above, line) and line.y - above.y <= _PARAGRAPH_GAP * leading


def _continues_a_paragraph(block: Block, line: Line, *, is_full: bool) -> bool:
    """`is_full` is whether the block's last line reaches the margin."""
    last = block.lines[-1]
    is_mid_sentence = not _comes_to_a_stop(last) or divides_url(last.text, line.text)
    if line.is_code:
        return is_full and is_mid_sentence
    if not is_mid_sentence:
        return is_full and not _changes_the_indent(block, line)
    if is_full:
        return True
    return line.starts_in_lower_case and (_is_long(last) or last.text.endswith("-"))


def _changes_the_indent(block: Block, line: Line) -> bool:
    """Only the first line of a paragraph starts further left or right than the others."""
    return len(block.lines) > 1 and abs(line.start - block.lines[-1].start) > _SMALLEST_INDENT * line.size


def _starts_a_block(last: Line, line: Line) -> bool:
    return (
        _changes_size(last, line)
        or _ends_a_row(last, line)
        or _starts_a_row(line)
        or _changes_weight(last, line)
        or _starts_a_list_item(last, line)
    )


def _changes_size(last: Line, line: Line) -> bool:
    # A heading that runs into its paragraph, or a line that is mostly code, may be a little smaller.
    may_differ = line.starts_in_lower_case or line.is_code or last.is_code
    tolerance = _SIMILAR_SIZE if may_differ else _SAME_SIZE
    return abs(line.size - last.size) > tolerance * last.size


def _ends_a_row(last: Line, line: Line) -> bool:
    continues_the_last_cell = line.starts_in_lower_case and line.left > last.left + line.size
    return is_row(last) and not continues_the_last_cell


def _starts_a_row(line: Line) -> bool:
    return line.has_cells and not is_a_contents_entry(line)


def _changes_weight(last: Line, line: Line) -> bool:
    """Bold words within a sentence do not count."""
    if last.is_bold == line.is_bold or line.starts_in_lower_case:
        return False
    return last.is_bold or _comes_to_a_stop(last)


def _starts_a_list_item(last: Line, line: Line) -> bool:
    """A number that follows a word may belong to its sentence, as in "see chapter" and "2. Then"."""
    if BULLET.match(line.text):
        return True
    return bool(_NUMBERED.match(line.text)) and not last.text[-1:].isalpha()


def _interrupted(blocks: list[Block], line: Line, full: set[Line]) -> Block | None:
    """The paragraph that goes on at the top of this column or page, past any footnotes."""
    if not blocks or line.level or line.is_code or _is_below(blocks[-1].lines[-1], line):
        return None
    for block in reversed(blocks[-_MOST_BLOCKS_BACK:]):
        last = block.lines[-1]
        if last.size > line.size or _same_size(last, line):
            return block if _is_left_open(block, line, is_full=last in full) else None
    return None


def _is_left_open(block: Block, line: Line, *, is_full: bool) -> bool:
    last = block.lines[-1]
    if block.level or block.is_code or block.table or not _is_long(last):
        return False
    if _starts_a_block(last, line) or _comes_to_a_stop(last):
        return False
    return line.starts_in_lower_case or (is_full and len(block.lines) > 1)
