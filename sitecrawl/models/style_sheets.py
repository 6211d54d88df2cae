"""The style sheets that a crawl has fetched."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_DIGEST_LENGTH = 16


class StyleSheet(NamedTuple):
    """One fetched style sheet. `packed` is its text, in UTF-8 and compressed."""

    digest: str
    packed: bytes
    imports: tuple[str, ...]
    headers: tuple[tuple[str, str], ...]
    """The response headers that revalidation needs, such as ETag."""


class StyleSheets:
    """A site's style sheets, by URL."""

    def __init__(self, by_url: Mapping[str, StyleSheet] | None = None) -> None:
        self.by_url = dict(by_url or {})

    def in_order(self, urls: Iterable[str], seen: set[str] | None = None) -> Iterator[StyleSheet | None]:
        """The sheets in cascade order, each after its imports. None stands for a sheet that we do not have."""
        seen = set() if seen is None else seen
        for url in urls:
            if url in seen:
                continue
            seen.add(url)
            sheet = self.by_url.get(url)
            if sheet:
                yield from self.in_order(sheet.imports, seen)
            yield sheet

    def has_all(self, urls: list[str]) -> bool:
        return bool(urls) and None not in self.in_order(urls)

    def digest_of(self, urls: Iterable[str]) -> str:
        """One digest for the sheets at `urls` that we have. Empty if we have none."""
        digests = " ".join(sheet.digest for sheet in self.in_order(urls) if sheet)
        return digests and hashlib.sha256(digests.encode()).hexdigest()[:_DIGEST_LENGTH]
