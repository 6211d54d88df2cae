"""What the fleet knows of one batch. Each site's result is written once, however often its task is delivered."""

import hashlib
import json
from dataclasses import asdict
from typing import Any, NamedTuple

from sitecrawl.fleet.app import PREFIX
from sitecrawl.models import SiteResult

_KEPT_SECONDS = 7 * 24 * 3600
_DIGEST_LENGTH = 24
_RECORD = """
    if redis.call('sadd', KEYS[1], ARGV[1]) == 1 then redis.call('rpush', KEYS[2], ARGV[2]) end
    redis.call('hdel', KEYS[3], ARGV[1])
    for _, key in ipairs(KEYS) do redis.call('expire', key, ARGV[3]) end
"""
_TAKE_TURN = """
    local last = redis.call('get', KEYS[1])
    if last and last ~= ARGV[1] and redis.call('exists', last) == 0 then return 0 end
    redis.call('set', KEYS[1], ARGV[1], 'ex', ARGV[2])
    return 1
"""


class Tries(NamedTuple):
    """The state that earlier tries at a site pass on to the next."""

    failures: int
    """The number of crashes and storage errors so far."""
    hosts: list[str]
    """The site's hosts, including those that its redirects led to."""


class BatchResults:
    """The progress and results of one batch, in Redis. A site is known by its number in the batch."""

    def __init__(self, redis: Any, batch_id: str) -> None:
        self._redis = redis
        names = ("ended", "results", "running", "index", "tries")
        keys = (f"{PREFIX}{batch_id}:{name}" for name in names)
        self._ended, self._results, self._running, self._index, self._tries = keys

    def take_turn(self, batch: str) -> bool:
        """Whether this scheduled batch may start. False while its previous run is still going."""
        key = f"{PREFIX}turn:{hashlib.sha256(batch.encode()).hexdigest()[:_DIGEST_LENGTH]}"
        return bool(self._redis.eval(_TAKE_TURN, 1, key, self._index, _KEPT_SECONDS))

    def has_ended(self, number: int) -> bool:
        return bool(self._redis.sismember(self._ended, number))

    def record(self, number: int, result: SiteResult) -> None:
        keys = self._ended, self._results, self._running
        self._redis.eval(_RECORD, len(keys), *keys, number, json.dumps(asdict(result)), _KEPT_SECONDS)

    def count_ended(self) -> int:
        return int(self._redis.llen(self._results))

    def results(self, skip: int = 0) -> list[SiteResult]:
        return [SiteResult(**json.loads(text)) for text in self._redis.lrange(self._results, skip, -1)]

    def note_running(self, number: int, urls: int) -> None:
        self._redis.pipeline().hset(self._running, number, urls).expire(self._running, _KEPT_SECONDS).execute()

    def note_waiting(self, number: int, tries: Tries) -> None:
        writes = self._redis.pipeline().hdel(self._running, number).hset(self._tries, number, json.dumps(tries))
        writes.expire(self._tries, _KEPT_SECONDS).execute()

    def tries(self, number: int) -> Tries | None:
        text = self._redis.hget(self._tries, number)
        return Tries(*json.loads(text)) if text else None

    def running(self) -> list[int]:
        """How many URLs each running site has done."""
        return list(map(int, self._redis.hvals(self._running)))

    def close(self, *, index: str = "", error: str = "") -> None:
        self._redis.set(self._index, json.dumps([index, error]), ex=_KEPT_SECONDS)

    def ending(self) -> tuple[str, str] | None:
        """The address of the index page, or why there is none. None until the batch has ended."""
        text = self._redis.get(self._index)
        return tuple(json.loads(text)) if text else None
