"""The folders in the pages' URLs. They are what is left when no other signal is strong."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from urllib.parse import parse_qs

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.labels import as_name, readable, resemble
from sitecrawl.publish.outline.signals.signal import Signal
from sitecrawl.publish.paths import shared_start
from sitecrawl.rules.dates import date_in_path
from sitecrawl.rules.versions import version_in
from sitecrawl.web.urls import segments_of, site_of

Path = tuple[str, ...]

_WEIGHT = 0.45
_INDEX_PAGES = ("readme", "package-summary")
_DOMAINS = ("org", "com", "net", "io")
_NAMESPACE = re.compile(r"\w+:\w")


class Folders(Signal):
    """Groups pages by folder. A wiki's namespace counts as one, and a date does not."""

    def __init__(self, hints: StructureHints) -> None:
        super().__init__("folders", _WEIGHT)
        self._site = site_of(hints.home.url)
        self._top: Path = ()
        paths = (self._segments(entry.url) for entry in hints.entries if site_of(entry.url) == self._site)
        first, second = next(paths), next(paths, None)
        self._top = tuple(first[:-1] if second is None else shared_start(chain([first, second], paths)))
        self._groups: dict[Path, Group] = {}
        for entry in hints.entries:
            self.places[entry] = self._group(self.path_of(entry)[:-1])
        self._hide_passages()
        # A post with only its attachment pages below it heads no folder.
        filled = self.sizes(entry for entry in hints.entries if entry.role is Role.CONTENT)
        for entry in hints.entries[1:] if self._groups else ():
            path = self.path_of(entry)
            group = self._groups.get(path[:-1] if path and path[-1].lower() in _INDEX_PAGES else path)
            if group and filled[group] and group.name and not group.head and "?" not in entry.url:
                self.places[entry], group.head = group, entry
                # The first page of a guide may stand at the guide's address, and does not name it.
                is_telling = (entry in hints.contents or len(group.name) <= 3) and _is_specific(entry.title)
                if resemble(entry.title, group.name) or (is_telling and not group.name.isupper()):
                    group.name = as_name(entry.title) or group.name

    def path_of(self, entry: Entry) -> Path:
        """Below the folder that all pages share."""
        return tuple(self._segments(entry.url)[len(self._top) :])

    def holding(self, pages: Collection[Entry], share: float = 1) -> Group | None:
        """The deepest folder that holds that share of `pages`."""
        counts = self.sizes(pages)
        held = [folder for folder, count in counts.items() if count >= share * len(pages)]
        return max(held, key=lambda folder: len(list(folder.lineage())), default=None)

    def sizes(self, pages: Iterable[Entry]) -> Counter[Group]:
        """How many of `pages` each folder holds, at any depth."""
        counts = Counter[Group]()
        for inner, count in Counter(map(self.places.get, pages)).items():
            counts.update(dict.fromkeys(inner.lineage(), count) if inner else {})
        return counts

    def _hide_passages(self) -> None:
        """A version's folder names no group, and nor do those in org/acme/, which only lead to the next."""
        with_pages, inner = set(self.places.values()), Counter(group.parent for group in self._groups.values())
        for path, group in self._groups.items():
            is_a_passage = group not in with_pages and inner[group] == 1 and (group.parent or path[0] in _DOMAINS)
            if is_a_passage or (inner[group.parent] == 1 and version_in(path[-1:])):
                group.name = ""

    def _segments(self, url: str) -> list[str]:
        """Another host counts as a top-level folder."""
        address, _, query = url.partition("?")
        if (date := date_in_path(address)) and date.after.startswith("/"):
            address = date.before + date.after
        segments = segments_of(address)
        if query:
            parameters = parse_qs(query)
            segments += (parameters.get("title") or parameters.get("id") or [query])[:1]
        if segments and _NAMESPACE.match(segments[-1]):
            segments[-1:] = segments[-1].split(":")
        return segments if site_of(url) == self._site else [*self._top, site_of(url), *segments]

    def _group(self, path: Path) -> Group | None:
        if path and path not in self._groups:
            self._groups[path] = Group(readable(path[-1]), self._group(path[:-1]))
        return self._groups.get(path)


def _is_specific(title: str) -> bool:
    return not re.match(r"(?i)overview|intro|getting started|about|readme|install|quick ?start", title)
