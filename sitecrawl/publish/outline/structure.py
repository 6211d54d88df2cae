"""Builds the groupings from the hints, and uses them to group and order the site's pages."""

from collections.abc import Container, Iterable

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.groupings.folders import Folders
from sitecrawl.publish.outline.groupings.index_pages import IndexPages
from sitecrawl.publish.outline.groupings.parents import breadcrumbs, up_links
from sitecrawl.publish.outline.groupings.posts import categories, find_posts, group_by_year
from sitecrawl.publish.outline.groupings.sidebars import Sidebars
from sitecrawl.publish.outline.groupings.titles import title_endings
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.order import Sorter, ranks_of, reading_order
from sitecrawl.publish.outline.tree import TreeBuilder
from sitecrawl.switches import is_on

GROUPING_RULES = ("sidebars", "up-links", "breadcrumbs", "categories", "index-pages", "title-endings")


def arrange_pages(
    hints: StructureHints, menus: Iterable[tuple[str, Menu]], home_links: list[str], site_names: Container[str]
) -> list[Entry]:
    """The pages that belong in a section, in order and each with its group. The start page is first."""
    folders = Folders(hints)
    linked = ranks_of(map(hints.find, home_links))
    sidebars = Sidebars(hints, menus, folders)
    posts = find_posts(hints, folders, sidebars)
    index_pages = IndexPages(hints, folders, linked)
    group_by_year(posts, folders)
    groupings = [
        sidebars,
        up_links(hints),
        breadcrumbs(hints),
        categories(hints, folders),
        index_pages,
        title_endings(hints),
    ]
    builder = TreeBuilder([grouping for grouping in groupings if is_on(grouping.rule)], folders, site_names)
    root = builder.build([page for page in hints.entries[1:] if page.role is Role.CONTENT])

    in_sidebars, in_bars = ranks_of(sidebars.order), ranks_of(sidebars.bar_order)
    as_read = reading_order(hints, in_sidebars, linked)
    newest_first = ranks_of(sorted((page for page in posts if posts[page]), key=posts.__getitem__, reverse=True))
    for page in as_read:
        page.is_in_order = page not in posts
    orders = [in_sidebars, as_read, in_bars, ranks_of(index_pages.order), linked]
    pages = Sorter(newest_first, orders).pages_in(root)
    return [hints.home, *pages] if hints.home.role is Role.CONTENT else pages
