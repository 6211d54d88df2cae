"""The last run's copies of pages."""

from sitecrawl.crawler.parsing.cache_keys import extractor_digest
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.models import Document
from sitecrawl.snapshot.documents import load_document, load_source
from sitecrawl.snapshot.previous_run import CachedPage, PreviousRun


class PageCache:
    """Gives a stored page, read again from its stored HTML if the extractor or its options have changed."""

    def __init__(self, previous: PreviousRun, parser: Parser) -> None:
        self.previous = previous
        self._parser = parser

    def find(self, key: str) -> CachedPage | None:
        return self.previous.cached_page(key)

    async def document(self, cached: CachedPage) -> Document:
        """Raises FetchError."""
        stored = load_document(self.previous.db, cached.document)
        if cached.extractor.startswith(extractor_digest(self._parser.extraction)) or stored.page.is_from_markdown:
            return stored
        body, content_type = load_source(self.previous.db, cached.document)
        return await self._parser.body(body, cached.url, content_type, stored.page.rendered_because)
