"""A line of an index."""

from sitecrawl.publish.outline.compact import Spool
from sitecrawl.publish.outline.kinds import Role

Texts = Spool[tuple[str, str, str, int, str | None]]
"""The URL, title, note, document and Markdown alternate of each entry."""


class Entry:
    """A link in an index. All entries are in memory at once, so their texts are kept in a temporary file."""

    __slots__ = ("_index", "_texts", "group", "has_own_note", "is_pinned", "level", "role")

    def __init__(
        self, texts: Texts, url: str, title: str, note: str, document: int = 0, markdown_url: str | None = None
    ) -> None:
        """`document` is 0 for a link that is no page of the crawl."""
        self._texts, self._index = texts, texts.add((url, title, note, document, markdown_url))
        self.role = Role.CONTENT
        self.level = 0
        """How far below its section's top it stands."""
        self.group = ""
        """The name of what it stands under."""
        self.is_pinned = self.has_own_note = False

    @classmethod
    def link(cls, url: str, title: str, note: str) -> "Entry":
        return cls(Texts(), url, title, note)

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

    def reword(self, *, title: str | None = None, note: str | None = None) -> None:
        title, note = self.title if title is None else title, self.note if note is None else note
        self._index = self._texts.add((self.url, title, note, self.document, self.markdown_url))
