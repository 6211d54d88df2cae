"""The failed requests of a page in the browser, and whether they cost it its text."""

import asyncio
from typing import NamedTuple

from sitecrawl.crawler.errors import FetchError
from sitecrawl.models import Outcome, Page

_MIN_WORDS_OF_A_WHOLE_PAGE = 60
_MIN_SHARE_OF_WORDS_KEPT = 0.5


class FailedRequest(NamedTuple):
    """A request that we refused, or that failed as it would not for most visitors."""

    request: str
    why: str
    remedy: str
    is_a_refusal: bool

    @classmethod
    def of_a_post(cls, url: str) -> "FailedRequest":
        return cls(f"POST {url}", "not sent", "if it only reads, pass --allow-post REGEX", is_a_refusal=True)

    @classmethod
    def of(cls, url: str, error: FetchError) -> "FailedRequest":
        if error.verdict.outcome is Outcome.ROBOTS:
            return cls(url, "robots.txt disallows it", "only the site's owner can lift that", is_a_refusal=True)
        return cls(url, str(error), "make sure that it answers, and run again", is_a_refusal=False)

    def __str__(self) -> str:
        return f"{self.request}: {self.why}; {self.remedy}"

    def as_error(self) -> FetchError:
        outcome = Outcome.NEEDS_JS if self.is_a_refusal else Outcome.FAILED
        return FetchError(outcome, f"its text needs {self}", "mend that, and run again")


class FailedRequests:
    """A failed request for data stays pending until the page is quiet, and only then is the page told.

    If its text changes at that, it needed the data.
    """

    def __init__(self) -> None:
        self.all: list[FailedRequest] = []
        self.needed: list[FailedRequest] = []
        self._held: list[FailedRequest] = []
        self._released = asyncio.Event()

    @property
    def has_held(self) -> bool:
        return bool(self._held)

    async def hold(self, failure: FailedRequest) -> None:
        self.all.append(failure)
        self._held.append(failure)
        await self._released.wait()

    def release(self) -> list[FailedRequest]:
        held, self._held = self._held, []
        self._released.set()
        self._released = asyncio.Event()
        return held

    def cause_of_missing_text(self, page: Page, words_before: int) -> FailedRequest | None:
        """`words_before` are those of the last run's copy. A failed beacon changes no text, and so is no cause."""
        if self.all and _has_no_content_yet(page):
            return (self.needed or self.all)[0]
        if self.needed and page.words < _MIN_WORDS_OF_A_WHOLE_PAGE:
            return self.needed[0]
        if page.words < _MIN_SHARE_OF_WORDS_KEPT * words_before:
            return self._cause_of_a_loss()
        return None

    def _cause_of_a_loss(self) -> FailedRequest | None:
        """An app may show nothing for data that failed. A refusal is the same in each run, and so explains no loss."""
        if self.needed:
            return self.needed[0]
        return next((failure for failure in self.all if not failure.is_a_refusal), None)


def _has_no_content_yet(page: Page) -> bool:
    if page.needs_script or not page.markdown:
        return True
    return bool(page.unfinished) and page.words < _MIN_WORDS_OF_A_WHOLE_PAGE
