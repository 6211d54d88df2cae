"""From a response to a Document. An error status, another file type or a bot check is refused first."""

from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from typing import ParamSpec, TypeVar

from scrapy.http import Response

from sitecrawl.crawler.errors import FetchError, status_error, too_large
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.parsing.pool import LentPool, Pool, WorkerError
from sitecrawl.crawler.parsing.tasks import read_and_check, read_document_again
from sitecrawl.extract.api_viewer import may_be_a_description
from sitecrawl.extract.decode import MAX_PAGE_BYTES, is_html, media_type
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.file_formats import DATA, FORMATS, FileFormat, file_format
from sitecrawl.extract.formats.sources import API_BUNDLE
from sitecrawl.models import Document, Extraction, Layouts, Outcome, Sitemap, StyleSheet, StyleSheets
from sitecrawl.options import ContentOptions, CrawlOptions, Options
from sitecrawl.rules.bot_checks import bot_check_in_body, bot_check_in_headers
from sitecrawl.storage.folder import digest_of_open
from sitecrawl.web.sitemaps import SitemapLimitError, read_sitemap
from sitecrawl.web.statuses import is_success

P = ParamSpec("P")
T = TypeVar("T")


class Parser:
    """Reads pages and sitemaps in a pool of processes. Each method raises FetchError."""

    def __init__(self, options: Options | None) -> None:
        self.extraction = options.extraction if isinstance(options, ContentOptions) else Extraction()
        self.layouts = Layouts()
        wanted = (None, *self.extraction.documents) if isinstance(options, CrawlOptions) else ()
        self.formats = tuple(each for each in FORMATS if each.kind in wanted)
        """The file formats besides HTML that are read as pages."""
        self._pool = Pool()

    def use_layouts(self, layouts: Layouts) -> None:
        """Sets the layout rules for the pages that are parsed from now on."""
        self.layouts = Layouts(layouts.rules, self.layouts.sheets)

    def use_sheets(self, sheets: Mapping[str, StyleSheet]) -> None:
        self.layouts = Layouts(self.layouts.rules, StyleSheets(sheets))

    def lend_workers(self) -> LentPool:
        return LentPool(self._pool)

    def close(self) -> None:
        self._pool.close()

    async def sitemap(self, body: bytes, url: str | None) -> Sitemap | None:
        """None if `body` is something else."""
        try:
            sitemap = await self._pool.run(read_sitemap, body, url)
        except (SitemapLimitError, WorkerError) as error:
            raise FetchError(Outcome.TOO_LARGE, str(error), "a sitemap must be split at 50 MB") from None
        sitemap.digest = digest_of_open(BytesIO(body))
        return sitemap if sitemap.kind else None

    async def response(self, url: str, response: Response) -> Document:
        _refuse_bot_check(bot_check_in_headers(lambda name: header(response, name)))
        if not is_success(response.status):
            _refuse_bot_check(bot_check_in_body(response.body))
            raise status_error(response.status)
        content_type = header(response, "Content-Type")
        if content_type == API_BUNDLE:
            raise _not_html(content_type)
        return await self.body(response.body, url, content_type)

    async def rendered(self, html: bytes, url: str, reason: str) -> Document:
        return await self.body(html, url, "text/html; charset=utf-8", reason)

    async def body(self, body: bytes, url: str, content_type: str, rendered_because: str = "") -> Document:
        found = file_format(body, url, content_type)
        is_a_page = is_html(body, content_type)
        if not (is_a_page or content_type == API_BUNDLE or self._is_read(found, body)):
            raise _not_html(content_type)
        max_bytes = MAX_PAGE_BYTES if is_a_page else (found or DATA).max_bytes
        if len(body) > max_bytes:
            raise too_large()
        document, bot_check = await self.run(
            read_and_check, body, url, content_type, self.extraction, self.layouts, rendered_because
        )
        _refuse_bot_check(bot_check)
        return document

    def is_a_pdf_or_an_api(self, response: Response) -> bool:
        """Such a file may have lines that are URLs, and must not be taken for a sitemap in plain text."""
        found = file_format(response.body, response.url, header(response, "Content-Type"))
        return self._is_read(found, response.body) if found is DATA else bool(found and found.signature)

    def _is_read(self, found: FileFormat | None, body: bytes) -> bool:
        if found is DATA and not may_be_a_description(body.decode("latin-1")):
            return False
        return found in self.formats

    def is_outdated(self, layout: str, layout_rule: str) -> bool:
        """Whether a page that was read by `layout_rule` would now be read by another."""
        return str(self.layouts.rule_for(layout) or "") != layout_rule

    def has_other_sheets(self, urls: list[str], styled_by: str) -> bool:
        """Whether a page that links to `urls` would now be read with other sheets than it was."""
        return self.layouts.sheets.digest_of(urls) != styled_by

    async def again(self, document: Document, restored: Sequence[str] = ()) -> Document:
        """Reads the same HTML again, with the present layout rules and style sheets."""
        return await self.run(read_document_again, document, self.extraction, self.layouts, list(restored))

    async def run(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await self._pool.run(task, *args, **kwargs)
        except UnreadableError as error:
            raise FetchError(error.outcome, error.detail, "start from another page") from error
        except Exception as error:
            raise FetchError(Outcome.FAILED, f"unreadable page: {error}", "start from another page") from error


def _not_html(content_type: str) -> FetchError:
    return FetchError(Outcome.NOT_HTML, media_type(content_type) or "no content type", "start from an HTML page")


def _refuse_bot_check(name: str | None) -> None:
    if name:
        raise FetchError(Outcome.BLOCKED, name, "ask the site's owner to let this crawler in")
