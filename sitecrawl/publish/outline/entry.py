"""One link in an index, and the group of pages that it belongs to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sitecrawl.publish.outline.compact import Spool
from sitecrawl.publish.outline.kinds import Rank, Role
from sitecrawl.rules.dates import is_a_year

Texts = Spool[tuple[str, str, str, int, str | None]]
"""The URL, title, note, document and Markdown alternate of each entry."""


@dataclass(slots=True, eq=False)
class Group:
    """Pages that belong together. `head` is the group's own page, such as a chapter's index, if it has one."""

    name: str
    parent: "Group | None" = None
    head: "Entry | None" = None
    may_be_small: bool = False
    """Keep the group even with one page, because the site shows it beside larger groups."""
    rule: str = ""
    """The name of the rule that made the group, such as "breadcrumbs"."""

    @property
    def is_a_year(self) -> bool:
        return is_a_year(self.name)

    @property
    def fewest_pages(self) -> int:
        """The minimum size: 2, but 1 for a year of a blog or a group marked `may_be_small`."""
        return 1 if self.is_a_year or self.may_be_small else 2

    @property
    def depth(self) -> int:
        """1 for a group at the top level."""
        return sum(1 for _ in self.lineage())

    @property
    def outermost(self) -> "Group":
        """The top-level group that it is in, or itself."""
        return list(self.lineage())[-1]

    def lineage(self) -> Iterator["Group"]:
        """This group, then each one above it."""
        return lineage_of(self)


def lineage_of(group: Group | None) -> Iterator[Group]:
    """The group, then each one above it. Nothing for None, which is the top level."""
    while group:
        yield group
        group = group.parent


class Entry:
    """A link in an index. All entries are in memory at once, so their texts are kept in a temporary file."""

    __slots__ = (
        "_index",
        "_texts",
        "group",
        "has_own_note",
        "has_weak_title",
        "is_an_api",
        "is_hidden",
        "is_in_order",
        "is_pinned",
        "may_be_quoted",
        "note_rule",
        "rank",
        "role",
        "title_rule",
    )

    def __init__(
        self, texts: Texts, url: str, title: str, note: str, document: int = 0, markdown_url: str | None = None
    ) -> None:
        """`document` is the id of the stored text, or 0 for a link to something that was not crawled."""
        self._texts, self._index = texts, texts.add((url, title, note, document, markdown_url))
        self.title_rule = self.note_rule = ""
        """The names of the rules that gave the title and the note."""
        self.role = Role.CONTENT
        self.rank = Rank.GUIDE
        self.group: Group | None = None
        self.is_in_order = False
        """The page is in a chain of "next" links, like a chapter of a book."""
        self.has_weak_title = False
        """The title only repeats the URL or the site's name, so a menu's label for the page is better."""
        self.is_an_api = self.is_pinned = self.is_hidden = self.has_own_note = False
        self.may_be_quoted = True
        """False if the page declines snippets, so that no note is made from its text."""

    @classmethod
    def link(cls, url: str, title: str, note: str) -> "Entry":
        return cls(Texts(), url, title, note)

    @property
    def level(self) -> int:
        """The entry's nesting depth. A group's head counts as one level above the group's other pages."""
        if self.group is None:
            return 0
        return self.group.depth - 1 if self.group.head is self else self.group.depth

    @property
    def url(self) -> str:
        return self._texts[self._index][0]

    @property
    def title(self) -> str:
        return self._texts[self._index][1]

    @property
    def note(self) -> str:
        return self._texts[self._index][2]

    @property
    def document(self) -> int:
        return self._texts[self._index][3]

    @property
    def markdown_url(self) -> str | None:
        return self._texts[self._index][4]

    def usefulness(self, mentions: Counter[str]) -> tuple[bool, int, int, int]:
        """A sort key, most useful first. `mentions` counts links to each URL. Posts tie, so they keep their order."""
        if self.rank >= Rank.POST:
            return not self.is_pinned, self.rank, 0, 0
        return not self.is_pinned, max(self.rank, Rank.REFERENCE), self.level, -mentions[self.url]

    def reword(self, rule: str, *, title: str | None = None, note: str | None = None) -> None:
        """Replaces the title, the note or both, and records `rule` as their source."""
        if title is None:
            title = self.title
        else:
            self.title_rule = rule
        if note is None:
            note = self.note
        else:
            self.note_rule = rule
        self._index = self._texts.add((self.url, title, note, self.document, self.markdown_url))
