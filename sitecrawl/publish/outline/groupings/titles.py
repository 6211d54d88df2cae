"""Groups generated reference pages by how their titles end: "Point Struct Reference" goes in "Struct Reference"."""

from collections import Counter

from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.rules.titles import parts_of

_FEWEST_PAGES = 3
_WORDS_IN_AN_ENDING = 2


def title_endings(hints: StructureHints) -> Grouping:
    grouping = Grouping("title-endings", weight=1, least_share=0.3)
    counts = Counter(hash(_ending_of(page.title)) for page in hints.entries[1:])
    for page in hints.entries[1:]:
        ending = _ending_of(page.title)
        if ending and counts[hash(ending)] >= _FEWEST_PAGES:
            grouping.put(page, grouping.for_label(ending, None))
    return grouping


def _ending_of(title: str) -> str:
    """The last two words of a three-word title such as "Point Struct Reference". Empty for other titles."""
    ending = title.split()[1:]
    return " ".join(ending) if len(ending) == _WORDS_IN_AN_ENDING and len(parts_of(title)) == 1 else ""
