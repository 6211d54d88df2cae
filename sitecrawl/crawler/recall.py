"""Using the last run's copy of a page: when it still stands, and when the page cannot be checked."""

from contextlib import suppress

from scrapy.http import Response

from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.fetching import header
from sitecrawl.crawler.middlewares.revalidation import CONDITIONS, TRUSTED, VALIDATORS
from sitecrawl.crawler.reading import Parser
from sitecrawl.crawler.recipe import recipe_of, source_of
from sitecrawl.models import Document, Lead, Outcome, Verdict, Visit
from sitecrawl.options import CrawlOptions
from sitecrawl.snapshot.documents import load_document, load_source
from sitecrawl.snapshot.memory import Memory, Remembered
from sitecrawl.web.walls import is_login_address

REMEMBERED = "sitecrawl_remembered"
"""Request meta: the stored copy that may stand for the answer."""

_UNCONFIRMED = (Outcome.FAILED, Outcome.BLOCKED, Outcome.NEEDS_JS, Outcome.TOO_LARGE, Outcome.EMPTY)
_GONE = (404, 410, 451)


class Recall:
    def __init__(self, memory: Memory, parser: Parser, options: CrawlOptions) -> None:
        self.memory = memory
        self._parser = parser
        self._options = options

    def meta_for(self, lead: Lead) -> dict[str, object]:
        copy = self.memory.of(lead.key)
        if copy and copy.has_same_date and self._options.trust_lastmod:
            return {REMEMBERED: copy, TRUSTED: True}
        # A shell that stands says nothing about what its script will fetch.
        if copy is None or not copy.is_plain or self._options.js == "always":
            return {}
        return {REMEMBERED: copy, VALIDATORS: {name: value for name, value in copy.headers if name in CONDITIONS}}

    async def if_unchanged(self, visit: Visit, copy: Remembered, response: Response) -> Document | None:
        """Raises FetchError."""
        if response.status == 304:
            fresh = {name for name, _ in visit.headers}
            visit.headers += [(name, value) for name, value in copy.headers if name not in fresh]
        elif (
            response.status != 200
            or source_of(visit.url, header(response, "Content-Type"), response.body) != copy.source
        ):
            return None
        visit.url = copy.url
        return await self._document(copy)

    async def stand_in(self, visit: Visit) -> None:
        """A page that cannot be checked keeps its last good content and links, and stays published."""
        outcome, detail = visit.verdict
        is_unconfirmed = outcome in _UNCONFIRMED or (outcome is Outcome.HTTP_ERROR and visit.status not in _GONE)
        is_sent_to_log_in = bool(visit.redirect and is_login_address(visit.redirect)) and not is_login_address(
            visit.url
        )
        if not (is_unconfirmed or is_sent_to_log_in) or visit.lead.wave.depth == 0:
            return
        copy = self.memory.of(visit.lead.key)
        if copy is None:
            visit.former_links = self.memory.led_on_to(visit.lead.key) if is_unconfirmed else []
            return
        with suppress(FetchError):
            visit.document = await self._document(copy)
            visit.redirect = None
            visit.url, visit.headers, visit.unchecked = copy.url, copy.headers, detail or outcome
            visit.verdict = Verdict(Outcome.PUBLISHED, f"unchecked: {visit.unchecked}")

    async def _document(self, copy: Remembered) -> Document:
        stored = load_document(self.memory.db, copy.document)
        if copy.recipe == recipe_of(self._parser.extraction) or stored.page.is_from_markdown:
            return stored
        body, content_type = load_source(self.memory.db, copy.document)
        return await self._parser.body(body, copy.url, content_type, stored.page.rendered_because)
