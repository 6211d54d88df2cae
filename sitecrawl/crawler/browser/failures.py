"""The failed requests of a page in the browser, and whether they cost it its text."""

import asyncio
from typing import NamedTuple

from sitecrawl.crawler.errors import FetchError
from sitecrawl.models import Outcome, Page

_MIN_WORDS_OF_A_WHOLE_PAGE = 60
_MIN_SHARE_OF_WORDS_KEPT = 0.5


class FailedRequest(NamedTuple):
    """A script's request that we refused to send, or that failed in a way that most visitors would not see."""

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
    """Finds out which failed requests a page needed.

    A failed data request is held pending until the page is quiet, and only then fails in the browser. If the page's
    text changes at that moment, it needed the data.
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
        """The failure that explains an empty or shrunken page, if any. `words_before` is the last run's word count."""
        if self.all and _has_no_content_yet(page):
            return (self.needed or self.all)[0]
        if self.needed and page.words < _MIN_WORDS_OF_A_WHOLE_PAGE:
            return self.needed[0]
        if page.words < _MIN_SHARE_OF_WORDS_KEPT * words_before:
            return self._cause_of_a_loss()
        return None

    def _cause_of_a_loss(self) -> FailedRequest | None:
        """Why the page shrank. An app may ignore a failure in silence, so one that changed no text counts too.

        A request that we refused counts only if the page needed it, since the last run refused it too.
        """
        if self.needed:
            return self.needed[0]
        return next((failure for failure in self.all if not failure.is_a_refusal), None)


def _has_no_content_yet(page: Page) -> bool:
    if page.needs_script or not page.markdown:
        return True
    return bool(page.unfinished) and page.words < _MIN_WORDS_OF_A_WHOLE_PAGE
