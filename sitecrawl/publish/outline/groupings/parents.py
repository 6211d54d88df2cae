"""Groups each page under the parent that its "up" link or its breadcrumbs name."""

from sitecrawl.publish.outline.entry import Group
from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.web.urls import is_above


def up_links(hints: StructureHints) -> Grouping:
    grouping = Grouping("up-links", weight=1.05)
    for number, url in hints.ups:
        page, parent = hints.entries[number], hints.find(url)
        if parent and page is not hints.home:
            grouping.put(page, None if parent is hints.home else grouping.headed_by(parent))
    return grouping


def breadcrumbs(hints: StructureHints) -> Grouping:
    grouping = Grouping("breadcrumbs", weight=0.9, least_share=0.2)
    for number, trail in hints.trails:
        entry = hints.entries[number]
        group: Group | None = None
        for label, url in trail:
            page = hints.find(url)
            if page is hints.home or (url and is_above(url, hints.home.url)):
                group = None
            elif page and page is not entry:
                grouping.put(page, group)
                group = grouping.headed_by(page, label)
            elif page is None:
                group = grouping.for_label(label, group)
        grouping.put(entry, group)
    return grouping
