"""Writes an API reference from an OpenAPI description, for a URL that is one or is a viewer such as Swagger UI."""

import zlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy.http import Response

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.parsing.responses import failed_item, with_document
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.extract.decode import decode_html, is_html, media_type
from sitecrawl.extract.formats.openapi.bundle import UNREADABLE, Bundle
from sitecrawl.extract.formats.sources import API_BUNDLE
from sitecrawl.models import Document, Outcome, Page, PageItem, Verdict
from sitecrawl.snapshot.documents import load_source
from sitecrawl.web.encodings import decode_text

if TYPE_CHECKING:
    from sitecrawl.crawler.parsing.api_files import ApiFiles


class OpenApiMiddleware(CrawlComponent):
    """Runs before JsFallbackMiddleware, so that a viewer whose description is found need not be rendered."""

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for each in result:
            document = each.document if isinstance(each, PageItem) else None
            # An unchanged page from the last run comes without its HTML, and is left as it is.
            if document and document.packed_html and self._applies_to(document):
                yield await self._with_reference(each, document, response)
            else:
                yield each

    def _applies_to(self, document: Document) -> bool:
        return document.page.shows_an_api

    async def _with_reference(self, item: PageItem, document: Document, response: Response) -> PageItem:
        from sitecrawl.crawler.parsing.api_files import ApiFiles  # Most sites need no YAML.

        assert response.request
        earlier = self._earlier(item)
        files = ApiFiles(self.crawler, self.state, item.url, earlier)
        try:
            reference = await self._reference(item, document, files, earlier)
        except FetchError as error:
            return failed_item(response.request, error, response.status)
        item = with_document(item, reference, response)
        if files.declined and reference is document:
            _withhold(item, document.page, files.declined)
        return item

    async def _reference(self, item: PageItem, document: Document, files: "ApiFiles", earlier: Bundle) -> Document:
        """The API reference, or `document` itself for a viewer whose description cannot be read. Raises FetchError."""
        page, body = document.page, zlib.decompress(document.packed_html)
        is_a_viewer = is_html(body, document.content_type)
        if is_a_viewer:
            await files.of_viewer(decode_html(body, document.content_type), page.loaded_descriptions)
        else:
            await files.of_description(decode_text(body, document.content_type))
        # Fail the page, so that its last good copy is used: a description that is down for now is no change.
        if files.error and files.error.is_transient and len(files.bundle.descriptions) < len(earlier.descriptions):
            raise files.error
        if files.bundle.descriptions:
            return await self.state.parser.body(files.bundle.packed(), item.url, API_BUNDLE, page.rendered_because)
        if not is_a_viewer:
            raise FetchError(Outcome.NOT_HTML, media_type(document.content_type), "start from an HTML page")
        if files.error:
            page.warnings.append((UNREADABLE, str(files.error)))
            if page.needs_script:
                page.needs_script = f"its API description could not be read ({files.error})"
        return document

    def _earlier(self, item: PageItem) -> Bundle:
        cache, cached = self.state.cache, self.state.cached(item.frontier_url.key)
        if cache is None or cached is None:
            return Bundle()
        body, kind = load_source(cache.previous.db, cached.document)
        return Bundle.unpacked(body) if kind == API_BUNDLE else Bundle()


class RenderedOpenApiMiddleware(OpenApiMiddleware):
    """Runs after JsFallbackMiddleware, for a viewer whose description shows only in the requests of its scripts."""

    def _applies_to(self, document: Document) -> bool:
        return document.page.shows_an_api and bool(document.page.loaded_descriptions)


def _withhold(item: PageItem, viewer: Page, declined: Verdict) -> None:
    """For a description that is noindex or opts out: the viewer is not rendered, and only static text is published."""
    item.may_be_rendered = False
    if viewer.rendered_because or viewer.needs_script or not viewer.markdown:
        item.verdict = declined
