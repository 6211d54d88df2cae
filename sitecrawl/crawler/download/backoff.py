"""Slowing down, unasked, for a server that fails or grows slow."""

_FAILURES = 3
_LEAST_PAUSE, _MAX_PAUSE = 0.05, 0.5
_SLOW_SECONDS = 1
_SLOWER_THAN_USUAL = 4
_ANSWERS_TO_JUDGE = 5


class Backoff:
    """The pause that is added to a host's delay, from its latest answers."""

    def __init__(self) -> None:
        self.pause = 0.0
        """While it is not 0, requests also go one at a time."""
        self._failing: set[str] = set()
        self._answers = 0
        self._latency = 0.0
        self._usual = float("inf")

    def failed(self, url: str) -> None:
        self._failing.add(url)
        if len(self._failing) >= _FAILURES:
            self.pause = min(max(2 * self.pause, _LEAST_PAUSE), _MAX_PAUSE)

    def answered(self, seconds: float) -> None:
        self._failing.clear()
        self._answers += 1
        self._latency += (seconds - self._latency) / min(self._answers, _ANSWERS_TO_JUDGE)
        if self._answers >= _ANSWERS_TO_JUDGE:
            self._usual = min(self._usual, self._latency)
        if self._latency > max(_SLOW_SECONDS, _SLOWER_THAN_USUAL * self._usual):
            self.pause = _MAX_PAUSE
        else:
            self.pause = self.pause / 2 if self.pause > _LEAST_PAUSE else 0
