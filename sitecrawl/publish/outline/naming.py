"""Each published page gets a title of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from sitecrawl.publish.outline.compact import repeated
from sitecrawl.publish.outline.entry import Entry, Texts
from sitecrawl.publish.outline.kinds import Rank, Role
from sitecrawl.publish.outline.labels import readable
from sitecrawl.publish.outline.notes import NoteWriter
from sitecrawl.rules.titles import ENOUGH_TITLES, own_title, parts_of, repeated_parts
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.text import shorten, words_of
from sitecrawl.web.urls import segments_of, split_origin

_LONGEST_TITLE = 150
_SAYS_NOTHING = ("", "index", "untitled", "readme", "top", "na", "none", "undefined")
_SAYS_LITTLE = ("introduction", "overview", "description", "summary")
_VERSION = re.compile(r"v?\d+(?:\.\d+)+\S*")
_PAGES_OF_A_FOLDER = 4
_MANY_NAMESAKES = 8


class PageNamer:
    """Gives each page its title and note. It reads all pages first, to find the text that they share."""

    def __init__(self, pages: Callable[[], Iterable[StoredPage]], folder_depth: int) -> None:
        self._folder_depth = folder_depth
        titles: dict[str, list[str]] = defaultdict(list)
        for page in islice(pages(), ENOUGH_TITLES):
            titles[self._folder_of(page)].append(page.facts.title)
        self.site_parts = repeated_parts(title for each in titles.values() for title in each)
        # A folder may come from another generator, which ends its titles in another way.
        self._endings = {folder: _shared_endings(each) for folder, each in titles.items()}
        self.notes = NoteWriter(pages(), self.site_parts)
        self._texts = Texts()

    def entry(self, page: StoredPage) -> Entry:
        facts = page.facts
        title = shorten(self._title(page), _LONGEST_TITLE) or split_origin(page.url)[1]
        markdown_url = facts.markdown_url if facts.is_from_markdown else None
        entry = Entry(self._texts, page.url, title, self.notes.note(facts, title), page.document, markdown_url)
        is_from_the_url = not facts.heading and words_of(title) <= words_of(page.url)
        entry.has_weak_title = page.depth > 0 and (is_from_the_url or title in self.site_parts)
        return entry

    def _title(self, page: StoredPage) -> str:
        facts = page.facts
        shared = {*self.site_parts, *self._endings.get(self._folder_of(page), ()), facts.site_name}
        title = own_title(facts.title, facts.heading, shared, knows_the_site=bool(self.site_parts))
        is_shared = self.notes.is_shared_title(facts.title) and (
            title in shared or facts.heading.lower() not in _SAYS_LITTLE
        )
        is_an_id = " " not in title and title in dict(parse_qsl(urlsplit(page.url).query)).values()
        is_a_bare_version = _VERSION.fullmatch(title) and title in facts.heading
        if facts.heading and (is_shared or is_an_id or is_a_bare_version or title.lower() in _SAYS_NOTHING):
            title = own_title(facts.heading, "", self.site_parts)
        is_the_sites = title in self.site_parts and not facts.heading
        if (is_the_sites or title.lower() in _SAYS_NOTHING) and page.depth and (path := segments_of(page.url)):
            return readable(path[-1]) if title.lower() != path[-1].lower() else title
        return title

    def _folder_of(self, page: StoredPage) -> str:
        return "".join(segments_of(page.url)[self._folder_depth : -1][:1])


def _shared_endings(titles: list[str]) -> set[str]:
    endings = Counter(parts[-1] for parts in map(parts_of, titles) if len(parts) > 1)
    return {part for part, count in endings.items() if count >= max(_PAGES_OF_A_FOLDER, 0.8 * len(titles))}


def settle_namesakes(entries: list[Entry]) -> list[Entry]:
    """Many pages with one title take the names of their files. If those are serial numbers, they become optional."""
    times = repeated(hash(entry.title) for entry in entries)
    for entry in entries[1:] if times else ():
        count = times.get(hash(entry.title), 0)
        if count >= _MANY_NAMESAKES and not entry.is_in_order and (path := segments_of(entry.url)):
            if not any(map(str.isdigit, path[-1])):
                entry.reword(title=readable(path[-1]))
            elif count < len(entries) / 2 and entry.rank is Rank.GUIDE:
                entry.role = Role.OPTIONAL
    return [entry for entry in entries if entry.role is Role.CONTENT]


def make_distinct(entries: Iterable[Entry]) -> None:
    """Pages with one title are told apart by what they stand under, or else by their paths."""
    entries = list(entries)
    for distinguish in (_with_group, _with_path):
        by_title: dict[str, list[Entry]] = defaultdict(list)
        shared = repeated(hash(entry.title) for entry in entries)
        for entry in entries:
            if hash(entry.title) in shared:
                by_title[entry.title].append(entry)
        for group in by_title.values():
            alike = repeated(hash(distinguish(entry)) for entry in group)
            for entry in group:
                if hash(title := distinguish(entry)) not in alike:
                    entry.reword(title=title)


def _with_group(entry: Entry) -> str:
    names = (group.name for group in entry.group.lineage()) if entry.group else ()
    name = next((name for name in names if name.lower() != entry.title.lower()), "")
    return f"{entry.title} ({name})" if name else entry.title


def _with_path(entry: Entry) -> str:
    return f"{entry.title} ({split_origin(entry.url)[1]})"
