"""Groups pages by the folders in their URLs. This is the fallback when no other grouping scores well."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from urllib.parse import parse_qs

from sitecrawl.publish.outline.entry import Entry, Group, lineage_of
from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.labels import as_name, readable, resemble
from sitecrawl.publish.paths import shared_start
from sitecrawl.rules.dates import date_in_path
from sitecrawl.rules.versions import version_in
from sitecrawl.web.urls import segments_of, site_of

Path = tuple[str, ...]

_WEIGHT = 0.45
_INDEX_PAGES = ("readme", "package-summary")
_DOMAINS = ("org", "com", "net", "io")
_NAMESPACE = re.compile(r"\w+:\w")
_FIRST_CHAPTERS = ("overview", "intro", "getting started", "about", "readme", "install", "quickstart", "quick start")
_LONGEST_ABBREVIATION = 3
_MOST_PAGES = 0.8


class Folders(Grouping):
    """A wiki namespace ("Help:Editing") counts as a folder. A date in the path (/2024/05/) does not."""

    def __init__(self, hints: StructureHints) -> None:
        super().__init__("folders", _WEIGHT)
        self._site = site_of(hints.home.url)
        self._top = self._shared_folder(hints.entries)
        self._groups: dict[Path, Group] = {}
        for entry in hints.entries:
            self.places[entry] = self._group(self.path_of(entry)[:-1])
        if self._groups:
            self._unname_passages()
            self._find_heads(hints)

    def path_of(self, entry: Entry) -> Path:
        """The page's path below the folder that all pages share."""
        return tuple(self._segments(entry.url)[len(self._top) :])

    def around(self, page: Entry) -> Iterator[Group]:
        """The folders that hold the page, innermost first."""
        return lineage_of(self.places[page])

    def top_folder_of(self, page: Entry) -> Group | None:
        folder = self.places[page]
        return folder.outermost if folder else None

    def folder_headed_by(self, page: Entry) -> Group | None:
        """The folder whose index page is `page`, if any."""
        folder = self.places[page]
        return folder if folder and folder.head is page else None

    def holding_most(self, pages: Collection[Entry]) -> Group | None:
        """The deepest folder that holds most of `pages`."""
        folders = [folder for folder, size in self.sizes(pages).items() if size >= _MOST_PAGES * len(pages)]
        return max(folders, key=lambda folder: folder.depth, default=None)

    def sizes(self, pages: Iterable[Entry]) -> Counter[Group]:
        """How many of `pages` each folder holds, at any depth."""
        sizes = Counter[Group]()
        for inner, count in Counter(map(self.places.get, pages)).items():
            for folder in lineage_of(inner):
                sizes[folder] += count
        return sizes

    def _shared_folder(self, entries: list[Entry]) -> Path:
        paths = (self._segments(entry.url) for entry in entries if site_of(entry.url) == self._site)
        first, second = next(paths), next(paths, None)
        if second is None:
            return tuple(first[:-1])
        return tuple(shared_start(chain([first, second], paths)))

    def _unname_passages(self) -> None:
        """Blanks the names of folders that should make no group.

        Such a folder holds only one subfolder (org/ in org/acme/), or is the only version (v2/).
        """
        with_pages = set(self.places.values())
        subfolders = Counter(group.parent for group in self._groups.values())
        for path, group in self._groups.items():
            only_leads_on = group not in with_pages and subfolders[group] == 1
            is_a_passage = only_leads_on and (group.parent or path[0] in _DOMAINS)
            is_the_only_version = subfolders[group.parent] == 1 and version_in(path[-1:])
            if is_a_passage or is_the_only_version:
                group.name = ""

    def _find_heads(self, hints: StructureHints) -> None:
        """The page at a folder's address becomes its head, and may give it a better name."""
        # Only folders with content count, so a post with only attachment pages below it is not a head.
        with_content = self.sizes(entry for entry in hints.entries if entry.role is Role.CONTENT)
        for entry in hints.entries[1:]:
            folder = self._folder_at(entry)
            if folder is None or folder.head or not folder.name or not with_content[folder]:
                continue
            self.places[entry], folder.head = folder, entry
            if _title_names_the_folder(entry.title, folder.name, lists_pages=entry in hints.contents):
                folder.name = as_name(entry.title) or folder.name

    def _folder_at(self, entry: Entry) -> Group | None:
        if "?" in entry.url:
            return None
        path = self.path_of(entry)
        is_an_index_page = bool(path) and path[-1].lower() in _INDEX_PAGES
        return self._groups.get(path[:-1] if is_an_index_page else path)

    def _segments(self, url: str) -> list[str]:
        """The URL's path segments, without a date. Another host counts as a top-level folder."""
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


def _title_names_the_folder(title: str, folder: str, *, lists_pages: bool) -> bool:
    """Whether the index page's title can name the folder. A title like "Installation" names only a first chapter."""
    if resemble(title, folder):
        return True
    if folder.isupper() or title.lower().startswith(_FIRST_CHAPTERS):
        return False
    return lists_pages or len(folder) <= _LONGEST_ABBREVIATION
