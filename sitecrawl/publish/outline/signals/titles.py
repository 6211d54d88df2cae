"""The kind of thing that a generated reference names in each title, as in "Point Struct Reference"."""

import re

from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.signals.signal import Signal

_KIND = re.compile(r" (Class|Struct|Union|Interface|Namespace|File)(?: Template)? Reference$")


def kinds_in_titles(hints: StructureHints) -> Signal:
    signal = Signal(weight=1.5, least_share=0.3)
    for page in hints.entries[1:]:
        if kind := _KIND.search(page.title):
            signal.put(page, signal.called(kind[1] + ("es" if kind[1].endswith("s") else "s"), None))
    return signal
