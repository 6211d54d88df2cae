"""A blog's posts and their years; and the categories of posts, products and a wiki's articles."""

import re
from collections import Counter

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import BLOG_FOLDER, Rank
from sitecrawl.publish.outline.labels import readable
from sitecrawl.publish.outline.signals.folders import Folders
from sitecrawl.publish.outline.signals.signal import Signal
from sitecrawl.rules.dates import date_in_path

_NO_CATEGORY = re.compile(r"uncategori[sz]ed|default|all|[\W\d]*", re.IGNORECASE)


def find_posts(hints: StructureHints, folders: Folders, in_sidebars: Signal) -> dict[Entry, str]:
    """Marks the posts, and returns the date of each, which may be empty.

    Manuals mark their pages as articles too. Those that a sidebar lists, like most in their folder, are no posts.
    """
    dates = {hints.entries[number]: date for number, date, _ in hints.dates}
    articles = {hints.entries[number] for number, _, is_article in hints.dates if is_article}
    in_all = Counter(_top_folder(page, folders) for page in articles)
    listed = Counter(_top_folder(page, folders) for page in articles if page in in_sidebars.places)
    posts = {}
    for page in hints.entries[1:]:
        date, folder = date_in_path(page.url), _top_folder(page, folders)
        in_path = "-".join(filter(str.isdigit, date.parts)) if date and date.names_a_page else ""
        is_in_a_blog = any(map(BLOG_FOLDER.fullmatch, folders.path_of(page)[:-1]))
        if in_path or is_in_a_blog or (page in articles and 2 * listed[folder] < in_all[folder]):
            page.rank = Rank.POST
            posts[page] = dates.get(page) or in_path
    return posts


def group_by_year(posts: dict[Entry, str], folders: Folders) -> None:
    """Adds the years to `folders`, and a folder for posts that are in none."""
    for page, date in posts.items():
        folder = folders.places[page] or folders.named("Blog", None)
        if folder and folder.head is not page:
            for group in folder.lineage():
                # Even a blog's only post is set apart from the other pages.
                group.may_be_small |= BLOG_FOLDER.fullmatch(group.name) is not None
            folders.places[page] = folders.named(date[:4], folder)


def categories(hints: StructureHints, folders: Folders) -> Signal:
    """Of a page's categories the largest counts, unless nearly all pages have it."""
    signal = Signal("categories", weight=0.95, least_share=0.5)
    sizes, pages = Counter[str](), 0
    for _, names in hints.categories:
        sizes.update(names)
        pages += 1
    for number, names in hints.categories:
        page = hints.entries[number]
        own_folders = {readable(segment).lower() for segment in folders.path_of(page)[:1]}
        usable = [name for name in names if not _NO_CATEGORY.fullmatch(name) and sizes[name] < 0.9 * pages]
        if number and (
            usable := [name for name in usable if readable(name).lower() not in own_folders or not name.islower()]
        ):
            name = max(usable, key=sizes.__getitem__)
            blog = _top_folder(page, folders) if page.rank is Rank.POST else None
            signal.put(page, signal.called(readable(name) if name.islower() else name, blog))
    for blog in {group.parent for group in signal.places.values() if group}:
        signal.keep_small_groups(signal.places, blog)
    return signal


def _top_folder(page: Entry, folders: Folders) -> Group | None:
    return [*inner.lineage()][-1] if (inner := folders.places[page]) else None
