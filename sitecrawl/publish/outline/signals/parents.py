"""The parent that a page names itself: in its up link, or in its breadcrumbs."""

from sitecrawl.publish.outline.entry import Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.signals.signal import Signal
from sitecrawl.web.urls import is_above


def up_links(hints: StructureHints) -> Signal:
    signal = Signal("up-links", weight=1.05)
    for number, url in hints.ups:
        if number and (parent := hints.find(url)):
            signal.put(hints.entries[number], None if parent is hints.home else signal.headed_by(parent))
    return signal


def breadcrumbs(hints: StructureHints) -> Signal:
    signal = Signal("breadcrumbs", weight=0.9, least_share=0.2)
    for number, trail in hints.trails:
        entry = hints.entries[number]
        group: Group | None = None
        for label, url in trail:
            page = hints.find(url)
            if page is hints.home or (url and is_above(url, hints.home.url)):
                group = None
            elif page and page is not entry:
                signal.put(page, group)
                group = signal.headed_by(page, label)
            elif page is None:
                group = signal.named(label, group)
        signal.put(entry, group)
    return signal
