"""Pages that list other pages, perhaps under headings."""

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.outline.labels import is_a_widget
from sitecrawl.publish.outline.signals.folders import Folders
from sitecrawl.publish.outline.signals.signal import Line, Signal, lines_of

_SHARE_ON_AN_INDEX = 0.3


class IndexPages(Signal):
    """A page belongs to the index page that is nearest to it by folder, then to the shallowest, then to the fullest."""

    def __init__(self, hints: StructureHints, folders: Folders) -> None:
        super().__init__(weight=0.8, least_share=0.3)
        self._hints, self._folders = hints, folders
        listed = {owner: self._listed(owner, menu) for owner, (_, menu) in hints.contents.items()}
        placed_by: dict[Entry, list[Entry]] = {}
        owners = sorted(listed, key=lambda owner: self._strength(owner, listed[owner]), reverse=True)
        # A start page that lists only a few pages shows them off, and is not their index.
        if hints.home in listed and len(listed[hints.home]) < _SHARE_ON_AN_INDEX * len(hints.entries):
            owners.sort(key=lambda owner: owner is hints.home)
        for owner in owners:
            pages = listed[owner]
            unplaced = [page for page in pages if not self.has_placed(page)]
            if self._stands_for_a_folder(owner) or len(unplaced) > max(1, len(pages) / 2):
                self._place(owner, pages)
                placed_by[owner] = unplaced
        self.order = [page for owner in listed for page in placed_by.get(owner, ())]

    def _listed(self, owner: Entry, menu: Menu) -> dict[Entry, Line]:
        """Those in its own folder. Posts count only under a heading, since any list may show the latest."""
        folder, pages = self._folders.places[owner], dict[Entry, Line]()
        for line in lines_of(menu):
            page = self._hints.find(line.url)
            if page is None or page in (owner, self._hints.home) or any(is_a_widget(up.label) for up in line.above):
                continue
            its_folder = self._folders.places[page]
            is_inside = owner is self._hints.home or folder is None or (its_folder and folder in its_folder.lineage())
            if is_inside and (page.rank is not Rank.POST or (line.above and not line.above[-1].url)):
                pages.setdefault(page, line)
        return pages

    def _strength(self, owner: Entry, pages: dict[Entry, Line]) -> tuple[int, int, float]:
        folder = self._folders.places[owner]
        headings = {line.above[-1].position for line in pages.values() if line.above}
        nearness, (depth, _) = len(list(folder.lineage())) if folder else 0, self._hints.contents[owner]
        return nearness, -depth, len(pages) * (1.5 if len(headings) > 1 else 1)

    def _stands_for_a_folder(self, owner: Entry) -> bool:
        folder = self._folders.places[owner]
        return owner is self._hints.home or (folder is not None and folder.head is owner)

    def _place(self, owner: Entry, pages: dict[Entry, Line]) -> None:
        folder = self._folders.places[owner]
        label = folder.name if folder and folder.head is owner else ""
        top = None if owner is self._hints.home else self.headed_by(owner, label)
        for page, line in pages.items():
            if not self.has_placed(page):
                self.put(page, self._group_for(line, top, pages))

    def _group_for(self, line: Line, top: Group | None, pages: dict[Entry, Line]) -> Group | None:
        group = top
        for above in line.above:
            head = self._hints.find(above.url)
            group = self.headed_by(head, above.label) if head and head in pages else self.named(above.label, group)
        return group
