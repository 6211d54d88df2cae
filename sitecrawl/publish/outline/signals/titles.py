"""The kind of thing that many titles end in, as a generated reference's "Point Struct Reference" does."""

from collections import Counter

from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.signals.signal import Signal
from sitecrawl.rules.titles import parts_of

_FEWEST_PAGES = 3


def title_endings(hints: StructureHints) -> Signal:
    signal = Signal("title-endings", weight=1, least_share=0.3)
    counts = Counter(hash(_ending_of(page.title)) for page in hints.entries[1:])
    for page in hints.entries[1:]:
        ending = _ending_of(page.title)
        if ending and counts[hash(ending)] >= _FEWEST_PAGES:
            signal.put(page, signal.named(ending, None))
    return signal


def _ending_of(title: str) -> str:
    """What follows a name of one word, if that is two words."""
    words = title.split()
    return " ".join(words[1:]) if len(words) == 3 and len(parts_of(title)) == 1 else ""
