"""When a page cannot be read, its last good copy is published instead. This says for how long."""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

_MOST_REFUSALS = 3
_LONGEST_FAILURE = timedelta(days=7)


class Staleness(NamedTuple):
    """Since when a page's last good copy has been published in its place."""

    since: str | None = None
    refusals: int = 0
    """Consecutive runs that found the page refused or empty. That is often deliberate, so the copy expires sooner."""

    def extended(self, now: str, *, is_refusal: bool) -> Self:
        """The staleness after one more run that could not read the page."""
        return self._replace(since=self.since or now, refusals=self.refusals + 1 if is_refusal else 0)

    def why_expired(self, now: str) -> str | None:
        if self.refusals >= _MOST_REFUSALS:
            return f"{self.refusals} runs in a row"
        if self.since and datetime.fromisoformat(now) - datetime.fromisoformat(self.since) >= _LONGEST_FAILURE:
            return f"since {self.since.partition('T')[0]}"
        return None
