"""Locks hosts in Redis, so that only one worker in the fleet crawls a host at a time."""

import uuid
from typing import Any

from sitecrawl.fleet.app import PREFIX

_TAKE = """
    for _, key in ipairs(KEYS) do if redis.call('exists', key) == 1 then return 0 end end
    for _, key in ipairs(KEYS) do redis.call('set', key, ARGV[1], 'px', ARGV[2]) end
    return 1
"""
_KEEP_FOR = """
    local kept = 0
    for _, key in ipairs(KEYS) do
        if redis.call('get', key) == ARGV[1] then kept = kept + redis.call('pexpire', key, ARGV[2]) end
    end
    return kept
"""


class Lease:
    """Locks in Redis that expire unless their owner renews them."""

    def __init__(self, redis: Any, seconds: float) -> None:
        self.seconds = seconds
        self._redis = redis
        self._owner = uuid.uuid4().hex
        self._keys: list[str] = []

    def take(self, *names: str) -> bool:
        """Locks all the names or none, so that two crawls cannot deadlock."""
        keys = [f"{PREFIX}lease:{name}" for name in names]
        if is_ours := bool(self._run(_TAKE, keys, self.seconds)):
            self._keys = [*self._keys, *keys]
        return is_ours

    def keep_for(self, seconds: float) -> bool:
        """Sets the time left, and returns whether the lease is still ours. To release, pass the hosts' delay."""
        keys = self._keys
        return self._run(_KEEP_FOR, keys, seconds) == len(keys)

    def _run(self, script: str, keys: list[str], seconds: float) -> int:
        return int(self._redis.eval(script, len(keys), *keys, self._owner, int(seconds * 1000) + 1))
