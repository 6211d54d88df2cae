"""What becomes of a URL, and of a page between two runs."""

from enum import StrEnum
from typing import NamedTuple, Self


class Outcome(StrEnum):
    """What became of a URL. Every URL seen ends with exactly one."""

    PUBLISHED = "published"
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    NOINDEX = "noindex"
    ROBOTS = "robots"
    AI_OPT_OUT = "ai-opt-out"
    OUT_OF_SCOPE = "out-of-scope"
    EXCLUDED = "excluded"
    MAX_DEPTH = "max-depth"
    MAX_PAGES = "max-pages"
    NOT_HTML = "not-html"
    HTTP_ERROR = "http-error"
    SOFT_404 = "soft-404"
    BLOCKED = "blocked"
    NEEDS_JS = "needs-js"
    EMPTY = "empty"
    TRAP = "trap"
    TOO_LARGE = "too-large"
    FAILED = "failed"
    DROPPED = "dropped"
    UNLINKED = "unlinked"


IN_SITEMAP = (Outcome.PUBLISHED, Outcome.AI_OPT_OUT)


class Verdict(NamedTuple):
    """An outcome, and the rule or status that decided it."""

    outcome: Outcome
    detail: str = ""


class ChangeKind(StrEnum):
    """The ways in which a page can differ from the run before."""

    ADDED = "added"
    MODIFIED = "modified"
    MOVED = "moved"
    REMOVED = "removed"
    UNCHECKED = "unchecked"


class Change(NamedTuple):
    """What happened to one page between two runs."""

    kind: ChangeKind
    url: str
    reason: str = ""
    """Why it was removed or is unchecked."""
    origin: str = ""
    """Where it moved from."""
    diff: str = ""
    page_kind: str = ""
    """As `kind` in pages.jsonl."""
    is_a_shift: bool = False
    """The page is a list, and only its entries have moved."""

    def of_page(self, page_kind: str, *, is_a_shift: bool = False) -> Self:
        return self._replace(page_kind=page_kind, is_a_shift=is_a_shift)

    @property
    def note(self) -> str:
        return f"from {self.origin}" if self.origin else self.reason
