"""The requests that a page in the browser made in vain, and whether that left it short."""

import asyncio
from typing import NamedTuple

from sitecrawl.crawler.errors import FetchError
from sitecrawl.models import Outcome, Page

_LITTLE_TEXT = 60
_SHARE_THAT_IS_A_LOSS = 0.5


class Failure(NamedTuple):
    """A request that we refused, or that failed as it would not for most visitors."""

    request: str
    why: str
    remedy: str
    is_a_refusal: bool

    @classmethod
    def of_a_post(cls, url: str) -> "Failure":
        return cls(f"POST {url}", "not sent", "if it only reads, pass --allow-post REGEX", is_a_refusal=True)

    @classmethod
    def of(cls, url: str, error: FetchError) -> "Failure":
        if error.verdict.outcome is Outcome.ROBOTS:
            return cls(url, "robots.txt disallows it", "only the site's owner can lift that", is_a_refusal=True)
        return cls(url, str(error), "make sure that it answers, and run again", is_a_refusal=False)

    def __str__(self) -> str:
        return f"{self.request}: {self.why}; {self.remedy}"

    def as_error(self) -> FetchError:
        outcome = Outcome.NEEDS_JS if self.is_a_refusal else Outcome.FAILED
        return FetchError(outcome, f"its text needs {self}", "mend that, and run again")


class Failures:
    """Holds back the news of failed data until the page is at rest. If its text then changes, it needed that data."""

    def __init__(self) -> None:
        self.all: list[Failure] = []
        self.needed: list[Failure] = []
        self._held: list[Failure] = []
        self._released = asyncio.Event()

    @property
    def has_held(self) -> bool:
        return bool(self._held)

    async def hold(self, failure: Failure) -> None:
        self.all.append(failure)
        self._held.append(failure)
        await self._released.wait()

    def release(self) -> list[Failure]:
        held, self._held = self._held, []
        self._released.set()
        self._released = asyncio.Event()
        return held

    def that_left_short(self, page: Page, words_before: int) -> Failure | None:
        """`words_before` are those of the last run's copy. A failed beacon changes no text, and so costs nothing."""
        is_waiting = page.needs_script or not page.markdown or (page.unfinished and page.words < _LITTLE_TEXT)
        if self.needed and (is_waiting or page.words < _LITTLE_TEXT):
            return self.needed[0]
        if self.all and is_waiting:
            return self.all[0]
        # An app may show nothing for data that failed. A refusal is the same every night, and so explains no loss.
        causes = self.needed or [failure for failure in self.all if not failure.is_a_refusal]
        return causes[0] if causes and page.words < _SHARE_THAT_IS_A_LOSS * words_before else None
