"""Where each of our files goes, and how one file links to another or to a page."""

import posixpath
from collections.abc import Iterable
from urllib.parse import quote

from sitecrawl.models.pages import TAG_PREFIX
from sitecrawl.publish.outline import Entry
from sitecrawl.publish.paths import Paths, safe_folder, segments_under, shared_start, slug
from sitecrawl.rules.same_page import loose_key


class Addresses:
    """Hands out the paths of indexes and Markdown copies, and the links to them."""

    def __init__(self, base: str, *, is_public: bool) -> None:
        """`base` is the output folder's URL. Links to our files are absolute if `is_public`, and else relative."""
        self.base = base
        self.markdown_copies: dict[Entry, str] = {}
        self._copies_by_key: dict[int, str] = {}
        self._is_public = is_public
        self._paths = Paths()
        self.root_index = self._paths.index("")

    def add_markdown_copies(self, entries: Iterable[Entry]) -> None:
        entries = sorted(entries, key=lambda entry: entry.url)
        for url in (entry.url for entry in entries if entry.url.endswith(".md")):
            self._paths.keep_free(url, self.base)
        for entry in entries:
            self.markdown_copies[entry] = self._paths.markdown_copy(entry.url, self.base)
            self._copies_by_key.setdefault(hash(loose_key(entry.url)), self.markdown_copies[entry])

    def new_index(self, name: str, entries: list[Entry], parent: str) -> str:
        """The path for another llms.txt: in the folder that its pages share, since an index covers its own folder.

        If they share none, or that folder has an index already, it goes under `sections/`.
        """
        shared = shared_start(segments_under(entry.url, self.base)[:-1] for entry in entries if entry.document)
        # A version's index goes in the version's folder, even if its few distinct pages share a deeper one.
        if name in shared:
            shared = shared[: shared.index(name) + 1]
        own = safe_folder(list(filter(None, shared)))
        made_up = _folder_under_sections(name, parent)
        return self._paths.index(own, made_up) if own else self._paths.index(made_up)

    def new_index_under_sections(self, name: str, parent: str) -> str:
        return self._paths.index(_folder_under_sections(name, parent))

    def to_file(self, name: str, index: str) -> str:
        """The link from the file `index` to our file `name`."""
        if self._is_public:
            return self.base + quote(name)
        return quote(posixpath.relpath(f"/{name}", posixpath.dirname(f"/{index}")))

    def to_copy_of(self, url: str, source: str) -> str | None:
        """The link from the file `source` to the Markdown copy of the page at `url`. None if there is no copy."""
        name = self._copies_by_key.get(hash(loose_key(url)))
        return self.to_file(name, source) if name else None

    def to_page(self, entry: Entry, index: str) -> str:
        if entry.markdown_url:
            return entry.markdown_url
        if entry in self.markdown_copies:
            return self.to_file(self.markdown_copies[entry], index)
        address, _, fragment = entry.url.partition("#")
        copy = self.to_copy_of(address, index) if fragment.startswith(TAG_PREFIX) else None
        return f"{copy}#{fragment}" if copy else entry.url


def _folder_under_sections(name: str, parent: str) -> str:
    above = posixpath.dirname(parent)
    if not above.startswith("sections/"):
        above = posixpath.join("sections", above)
    return posixpath.join(above, slug(name), "")
