"""Data structures that keep memory use low on a site of half a million pages."""

import marshal
import weakref
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T", bound=tuple[Any, ...])

_BYTES_KEPT_IN_MEMORY = 4 * 2**20
_BUCKETS = 256


class Spool(Generic[T]):
    """A list of plain tuples that moves to a temporary file as it grows."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_KEPT_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts = array("q", [0])
        self._last: tuple[int, T] | None = None

    def add(self, value: T) -> int:
        """Appends a value, and returns its index."""
        index, end = len(self._starts) - 1, self._starts[-1]
        self._file.seek(end)
        self._starts.append(end + self._file.write(marshal.dumps(value)))
        return index

    def __getitem__(self, index: int) -> T:
        if self._last is None or self._last[0] != index:
            self._file.seek(start := self._starts[index])
            self._last = index, cast("T", marshal.loads(self._file.read(self._starts[index + 1] - start)))
        return self._last[1]

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self._starts) - 1))


def repeated(hashes: Iterable[int]) -> dict[int, int]:
    """Counts the hashes that occur more than once. One Counter of them all would take ten times the memory."""
    buckets = [array("q") for _ in range(_BUCKETS)]
    for value in hashes:
        buckets[value % _BUCKETS].append(value)
    return {value: count for bucket in buckets for value, count in Counter(bucket).items() if count > 1}
