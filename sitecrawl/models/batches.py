"""What came of the sites of a batch."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class SiteResult:
    """How the crawl of one site in a batch ended."""

    url: str
    folder: str = ""
    """Its name in the batch's output folder."""
    pages: int = 0
    changes: str = ""
    """The counts of changes, in words. Empty after a first run."""
    warnings: int = 0
    seconds: float = 0
    error: str | None = None
    """Why nothing was published."""

    @property
    def remark(self) -> str:
        return self.error or self.changes or "First crawl"


def failed_first(results: Iterable[SiteResult]) -> list[SiteResult]:
    return sorted(results, key=lambda result: (not result.error, result.url, result.folder))
