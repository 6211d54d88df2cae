"""Groups pages by the index pages that list them, and by the headings in those lists."""

from collections import deque
from collections.abc import Container, Iterable

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.groupings.folders import Folders
from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.groupings.menus import MenuLine, lines_of
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Rank, Role
from sitecrawl.publish.outline.labels import is_a_widget

_SHARE_OF_THE_SITE_ON_ITS_INDEX = 0.3
_BONUS_FOR_HEADINGS = 1.5

_Listed = dict[Entry, MenuLine]
"""The pages that an index lists, each with its line there."""


class IndexPages(Grouping):
    """Groups each page under the index that lists it.

    If several do, the one in the deepest folder wins, then the one fewest links from the start page, then the longest.
    A list counts as an index only if it is the start page, heads a folder, begins some page's breadcrumbs, or is linked
    from the start page or another index.
    """

    def __init__(self, hints: StructureHints, folders: Folders, linked_from_home: Container[Entry]) -> None:
        super().__init__("index-pages", weight=0.8, least_share=0.3)
        self._hints, self._folders = hints, folders
        listed = {index: self._listed_by(index, menu) for index, menu in hints.contents.items()}
        # A start page that lists a small share of the site only features those pages, and is not an index.
        if len(listed.get(hints.home, ())) < _SHARE_OF_THE_SITE_ON_ITS_INDEX * len(hints.entries):
            listed.pop(hints.home, None)
        steps = _steps_from_home(self._first_indexes(listed, linked_from_home), listed, hints.home)
        placed_by = self._place_all(listed, steps)
        self.order = [page for index in steps for page in placed_by.get(index, ())]

    def _listed_by(self, index: Entry, menu: Menu) -> _Listed:
        """The pages that `index` lists from its own folder.

        The parent folder is used if most links go there: api/modules.html heads api/modules/, but may list all of api/.
        """
        own = self._listed_in(self._folders.places[index], index, menu)
        folder = self._folders.folder_headed_by(index)
        if folder is None or folder.parent is None or index.url.endswith(("/", "index.html")):
            return own
        wider = self._listed_in(folder.parent, index, menu)
        return wider if len(own) < len(wider) / 2 else own

    def _listed_in(self, folder: Group | None, index: Entry, menu: Menu) -> _Listed:
        home = self._hints.home
        pages: _Listed = {}
        for line in lines_of(menu):
            page = self._hints.find(line.url)
            if page is None or page in (index, home) or not _gives_a_place(line, page):
                continue
            if index is home or folder is None or folder in self._folders.around(page):
                pages.setdefault(page, line)
        return pages

    def _first_indexes(self, candidates: Iterable[Entry], linked_from_home: Container[Entry]) -> list[Entry]:
        """The candidates that count as indexes even if no other index links to them."""
        hints = self._hints
        first_crumbs = set(map(hints.find, {url for _, trail in hints.trails for _, url in trail[:1]}))
        return [
            page for page in candidates if page in linked_from_home or page in first_crumbs or self._is_a_head(page)
        ]

    def _is_a_head(self, page: Entry) -> bool:
        """Whether `page` is the start page or a folder's index page."""
        return page is self._hints.home or self._folders.folder_headed_by(page) is not None

    def _place_all(self, listed: dict[Entry, _Listed], steps: dict[Entry, int]) -> dict[Entry, list[Entry]]:
        """Lets each index, strongest first, place the pages still unplaced. Returns the pages placed by each."""
        placed_by = {}
        for index in sorted(steps, key=lambda index: self._strength(index, steps[index], listed[index]), reverse=True):
            unplaced = [page for page in listed[index] if not self.has_placed(page)]
            is_mostly_new = len(unplaced) > max(1, len(listed[index]) / 2)
            if is_mostly_new or self._is_a_head(index):
                self._place(index, listed[index])
                placed_by[index] = unplaced
        return placed_by

    def _strength(self, index: Entry, steps: int, pages: _Listed) -> tuple[int, int, float]:
        folder = self._folders.places[index]
        headings = {line.above[-1].position for line in pages.values() if line.above}
        fullness = len(pages) * (_BONUS_FOR_HEADINGS if len(headings) > 1 else 1)
        return folder.depth if folder else 0, -steps, fullness

    def _place(self, index: Entry, pages: _Listed) -> None:
        top = None
        if index is not self._hints.home and index.role is not Role.LEFT_OUT:
            folder = self._folders.folder_headed_by(index)
            top = self.headed_by(index, folder.name if folder else "")
        for page in pages:
            if not self.has_placed(page):
                self.put(page, self._group_for(page, top, pages))

    def _group_for(self, page: Entry, top: Group | None, pages: _Listed) -> Group | None:
        """The group for `page`: the headings and parent items above its line in the index, nested under `top`."""
        group = top
        for above in pages[page].above:
            head = self._hints.find(above.url)
            if head and self._is_in_a_subfolder(head, page):
                continue
            group = self.headed_by(head, above.label) if head and head in pages else self.for_label(above.label, group)
        return group

    def _is_in_a_subfolder(self, head: Entry, page: Entry) -> bool:
        """Whether `head` is an ordinary page in a deeper folder than `page`, and so cannot be its parent."""
        own, theirs = self._folders.path_of(head)[:-1], self._folders.path_of(page)[:-1]
        return len(own) > len(theirs) and own[: len(theirs)] == theirs and not self._folders.folder_headed_by(head)


def _gives_a_place(line: MenuLine, page: Entry) -> bool:
    """Whether this line may place the page.

    Lines in widgets never do, and a post's line needs a heading above it, since any page may list the latest posts.
    """
    if any(is_a_widget(above.label) for above in line.above):
        return False
    is_under_a_heading = bool(line.above) and not line.above[-1].url
    return page.rank is not Rank.POST or is_under_a_heading


def _steps_from_home(first: list[Entry], listed: dict[Entry, _Listed], home: Entry) -> dict[Entry, int]:
    """The indexes reachable from the `first` ones, breadth first, each with its distance from the start page."""
    steps = {index: 0 if index is home else 1 for index in first}
    queue = deque(first)
    while queue:
        index = queue.popleft()
        for page in listed[index]:
            if page in listed and page not in steps:
                steps[page] = steps[index] + 1
                queue.append(page)
    return steps
