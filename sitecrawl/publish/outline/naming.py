"""Each published page gets a title of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, urlsplit

from sitecrawl.publish.outline.compact import repeated
from sitecrawl.publish.outline.entry import Entry, Texts, lineage_of
from sitecrawl.publish.outline.kinds import Rank, Role
from sitecrawl.publish.outline.labels import readable
from sitecrawl.publish.outline.notes import NoteWriter, Words
from sitecrawl.rules.titles import ENOUGH_TITLES, own_title, parts_of, repeated_parts
from sitecrawl.rules.versions import VERSION_NUMBER
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.text.plain import words_of
from sitecrawl.text.sentences import shorten
from sitecrawl.web.urls import segments_of, site_of, split_origin

_LONGEST_TITLE = 150
_SAYS_NOTHING = ("", "index", "untitled", "readme", "top", "na", "none", "undefined")
_SAYS_LITTLE = ("introduction", "overview", "description", "summary")
_FEWEST_TITLES_WITH_AN_ENDING = 4
_SHARE_OF_TITLES_WITH_AN_ENDING = 0.8
_MANY_NAMESAKES = 8


class PageNamer:
    """Gives each page its title and note. It reads all pages first, to find the text that they share."""

    def __init__(self, pages: Iterable[StoredPage], folder_depth: int) -> None:
        self._folder_depth = folder_depth
        titles: dict[str, list[str]] = defaultdict(list)
        self.notes = NoteWriter(self._collecting_titles(pages, titles))
        self.site_parts = repeated_parts(title for each in titles.values() for title in each)
        # A folder may come from another generator, which ends its titles in another way.
        self._endings = {folder: _shared_endings(each) for folder, each in titles.items()}
        self._site_words = words_of(" ".join(self.site_parts))
        self._texts = Texts()

    def _collecting_titles(self, pages: Iterable[StoredPage], titles: dict[str, list[str]]) -> Iterator[StoredPage]:
        """Passes the pages on, and adds the first ones' titles to `titles` by folder, so that each is read once."""
        for number, page in enumerate(pages):
            if number < ENOUGH_TITLES:
                titles[self._folder_of(page)].append(page.facts.title)
            yield page

    def entry(self, page: StoredPage) -> Entry:
        facts, title = page.facts, self._title(page)
        text = shorten(title.text, _LONGEST_TITLE) or split_origin(page.url)[1]
        note = self.notes.note(facts, text, self._site_words)
        markdown_url = facts.markdown_url if facts.is_from_markdown else None
        entry = Entry(self._texts, page.url, text, note.text, page.document, markdown_url)
        entry.title_rule, entry.note_rule = title.rule, note.rule
        is_from_the_url = not facts.heading and words_of(text) <= words_of(page.url)
        entry.has_weak_title = page.depth > 0 and (is_from_the_url or text in self.site_parts)
        return entry

    def _title(self, page: StoredPage) -> Words:
        facts = page.facts
        shared = {*self.site_parts, *self._endings.get(self._folder_of(page), ()), facts.site_name}
        title = Words(own_title(facts.title, facts.heading, shared, knows_the_site=bool(self.site_parts)), "title")
        if facts.heading and self._heading_says_more(page, title.text, shared):
            title = Words(own_title(facts.heading, "", self.site_parts), "heading")
        if _is_a_number(title.text):
            whole = next((text for text in (facts.heading, facts.title) if text and not _is_a_number(text)), title.text)
            return Words(whole, "whole-title")
        if name := self._telling_file_name(page, title.text):
            return Words(readable(name), "file-name")
        return title

    def _telling_file_name(self, page: StoredPage, title: str) -> str:
        """The page's file name, if its title is only the site's name or a placeholder such as "Untitled"."""
        is_the_sites_name = title in self.site_parts and not page.facts.heading
        if page.depth == 0 or not (is_the_sites_name or title.lower() in _SAYS_NOTHING):
            return ""
        name = "".join(segments_of(page.url)[-1:])
        return "" if name.lower() == title.lower() else name

    def _heading_says_more(self, page: StoredPage, title: str, shared: set[str]) -> bool:
        facts = page.facts
        if self.notes.is_shared_title(facts.title) and (title in shared or facts.heading.lower() not in _SAYS_LITTLE):
            return True
        if " " in title:
            return False
        is_an_id = title in dict(parse_qsl(urlsplit(page.url).query)).values()
        is_a_bare_version = bool(VERSION_NUMBER.match(title.removeprefix("v"))) and title in facts.heading
        return is_an_id or is_a_bare_version or title.lower() in _SAYS_NOTHING

    def _folder_of(self, page: StoredPage) -> str:
        """The top-level folder that it is in, if any."""
        return "".join(segments_of(page.url)[self._folder_depth : -1][:1])


def _is_a_number(title: str) -> bool:
    return title.lstrip("#").isdecimal()


def _shared_endings(titles: list[str]) -> set[str]:
    endings = Counter(parts[-1] for parts in map(parts_of, titles) if len(parts) > 1)
    fewest = max(_FEWEST_TITLES_WITH_AN_ENDING, _SHARE_OF_TITLES_WITH_AN_ENDING * len(titles))
    return {part for part, count in endings.items() if count >= fewest}


def settle_namesakes(entries: list[Entry]) -> list[Entry]:
    """Many pages with one title take the names of their files. If those are serial numbers, they become optional.

    Returns the entries that did not become optional.
    """
    times = repeated(hash(entry.title) for entry in entries)
    if not times:
        return entries
    for entry in entries[1:]:
        count = times.get(hash(entry.title), 0)
        if count >= _MANY_NAMESAKES and not entry.is_in_order:
            _settle_namesake(entry, are_most_pages=count >= len(entries) / 2)
    return [entry for entry in entries if entry.role is Role.CONTENT]


def _settle_namesake(entry: Entry, *, are_most_pages: bool) -> None:
    path = segments_of(entry.url)
    if not path:
        return
    if not any(map(str.isdigit, path[-1])):
        entry.reword("file-name", title=readable(path[-1]))
    elif entry.rank is Rank.GUIDE and not are_most_pages:
        entry.role = Role.OPTIONAL


def make_distinct(entries: Iterable[Entry]) -> None:
    """Pages with one title are told apart by what they stand under, or else by the words in their addresses."""
    entries = list(entries)
    for rule, labels_of in (("with-its-group", _names_of_groups), ("with-words-of-its-address", _differing_words)):
        for namesakes in _with_one_title(entries):
            labels = labels_of(namesakes)
            times = Counter(labels)
            for entry, label in zip(namesakes, labels, strict=True):
                if label and times[label] == 1:
                    entry.reword(rule, title=f"{entry.title} ({label})")


def _with_one_title(entries: list[Entry]) -> list[list[Entry]]:
    by_title: dict[str, list[Entry]] = defaultdict(list)
    shared = repeated(hash(entry.title) for entry in entries)
    for entry in entries:
        if hash(entry.title) in shared:
            by_title[entry.title].append(entry)
    return list(by_title.values())


def _names_of_groups(namesakes: list[Entry]) -> list[str]:
    """For each, the nearest group whose name is not its title."""
    labels = []
    for entry in namesakes:
        names = (group.name for group in lineage_of(entry.group))
        labels.append(next((name for name in names if name.lower() != entry.title.lower()), ""))
    return labels


def _differing_words(namesakes: list[Entry]) -> list[str]:
    """For each, the folders, file name and parameters that not all of them have."""
    parts = [_parts_of_address(entry.url) for entry in namesakes]
    in_all = set(parts[0]).intersection(*parts)
    title = words_of(namesakes[0].title)
    labels = ([readable(part) for part in each if part not in in_all] for each in parts)
    return [", ".join(label for label in each if words_of(label) != title) for each in labels]


def _parts_of_address(url: str) -> list[str]:
    address, _, route = url.partition("#")
    parameters = [
        f"{name} {value}".strip() for name, value in parse_qsl(urlsplit(address).query, keep_blank_values=True)
    ]
    return [site_of(url), *segments_of(address), *parameters, *filter(None, re.split(r"[!/?=&]", route))]
