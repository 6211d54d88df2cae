"""Pages that list other pages, perhaps under headings."""

from collections.abc import Container

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Rank, Role
from sitecrawl.publish.outline.labels import is_a_widget
from sitecrawl.publish.outline.signals.folders import Folders
from sitecrawl.publish.outline.signals.signal import Line, Signal, lines_of

_SHARE_ON_AN_INDEX = 0.3


class IndexPages(Signal):
    """A page belongs to the index that is nearest to it by folder, then nearest to the top, then the fullest.

    Many pages list others. One counts as an index only if it stands for a folder, or if the start page, an index
    or the first of some breadcrumbs leads to it.
    """

    def __init__(self, hints: StructureHints, folders: Folders, linked_from_home: Container[Entry]) -> None:
        super().__init__("index-pages", weight=0.8, least_share=0.3)
        self._hints, self._folders = hints, folders
        listed = {owner: self._listed_by(owner, menu) for owner, menu in hints.contents.items()}
        # A start page that lists only a few pages shows them off, and is not their index.
        if len(listed.get(hints.home, ())) < _SHARE_ON_AN_INDEX * len(hints.entries):
            listed.pop(hints.home, None)
        in_trails = set(map(hints.find, {url for _, trail in hints.trails for _, url in trail[:1]}))
        steps = {
            owner: int(owner is not hints.home)
            for owner in listed
            if owner is hints.home or owner in linked_from_home or owner in in_trails or self._is_a_head(owner)
        }
        for owner in (reached := list(steps)):
            for page in (page for page in listed[owner] if page in listed and page not in steps):
                steps[page] = steps[owner] + 1
                reached.append(page)
        placed_by: dict[Entry, list[Entry]] = {}
        for owner in sorted(steps, key=lambda owner: self._strength(owner, steps[owner], listed[owner]), reverse=True):
            unplaced = [page for page in listed[owner] if not self.has_placed(page)]
            if owner is hints.home or self._is_a_head(owner) or len(unplaced) > max(1, len(listed[owner]) / 2):
                self._place(owner, listed[owner])
                placed_by[owner] = unplaced
        self.order = [page for owner in steps for page in placed_by.get(owner, ())]

    def _listed_by(self, owner: Entry, menu: Menu) -> dict[Entry, Line]:
        """Those in its own folder. api/modules.html may list all of api/, though there is an api/modules/ too."""
        folder = self._folders.places[owner]
        own = self._listed_in(folder, owner, menu)
        is_beside_it = folder and folder.head is owner and folder.parent and not owner.url.endswith(("/", "index.html"))
        wider = self._listed_in(folder.parent, owner, menu) if folder and is_beside_it else own
        return wider if len(wider) > 2 * len(own) else own

    def _listed_in(self, folder: Group | None, owner: Entry, menu: Menu) -> dict[Entry, Line]:
        """Posts count only under a heading, since any list may show the latest."""
        pages: dict[Entry, Line] = {}
        for line in lines_of(menu):
            page = self._hints.find(line.url)
            if page is None or page in (owner, self._hints.home) or any(is_a_widget(up.label) for up in line.above):
                continue
            its_folder = self._folders.places[page]
            is_inside = owner is self._hints.home or folder is None or (its_folder and folder in its_folder.lineage())
            if is_inside and (page.rank is not Rank.POST or (line.above and not line.above[-1].url)):
                pages.setdefault(page, line)
        return pages

    def _strength(self, owner: Entry, steps: int, pages: dict[Entry, Line]) -> tuple[int, int, float]:
        folder = self._folders.places[owner]
        headings = {line.above[-1].position for line in pages.values() if line.above}
        return len(list(folder.lineage())) if folder else 0, -steps, len(pages) * (1.5 if len(headings) > 1 else 1)

    def _is_a_head(self, owner: Entry) -> bool:
        folder = self._folders.places[owner]
        return folder is not None and folder.head is owner

    def _place(self, owner: Entry, pages: dict[Entry, Line]) -> None:
        folder = self._folders.places[owner]
        label = folder.name if folder and folder.head is owner else ""
        top = None if owner is self._hints.home or owner.role is Role.LISTING else self.headed_by(owner, label)
        for page in pages:
            if not self.has_placed(page):
                self.put(page, self._group_for(page, top, pages))

    def _is_in_a_subfolder(self, head: Entry, page: Entry) -> bool:
        """Such a page heads none in the folder above, though its link may come before their list."""
        own, theirs = (self._folders.path_of(each)[:-1] for each in (head, page))
        return len(own) > len(theirs) and own[: len(theirs)] == theirs and not self._is_a_head(head)

    def _group_for(self, page: Entry, top: Group | None, pages: dict[Entry, Line]) -> Group | None:
        group = top
        for above in pages[page].above:
            head = self._hints.find(above.url)
            if head and self._is_in_a_subfolder(head, page):
                continue
            group = self.headed_by(head, above.label) if head and head in pages else self.named(above.label, group)
        return group
