"""From a response to a document, in the pool."""

from collections.abc import Callable
from typing import ParamSpec

from scrapy.http import Response

from sitecrawl.crawler.failures import FetchError, status_error, too_large
from sitecrawl.crawler.fetching import header
from sitecrawl.crawler.pool import Pool
from sitecrawl.crawler.tasks import read_document
from sitecrawl.extract.decode import MAX_PAGE_BYTES, is_html, media_type
from sitecrawl.extract.standardize.depth import NestingError
from sitecrawl.models import Document, Extraction, Outcome
from sitecrawl.web.walls import MOST_WORDS_ON_A_WALL, bot_check_in_body, bot_check_in_headers

P = ParamSpec("P")


class Parser:
    """Each method raises FetchError."""

    def __init__(self, pool: Pool, extraction: Extraction) -> None:
        self.extraction = extraction
        self._pool = pool

    async def response(self, url: str, response: Response) -> Document:
        is_error = not 200 <= response.status < 300
        _refuse_bot_check(bot_check_in_headers(lambda name: header(response, name)))
        if is_error:
            _refuse_bot_check(bot_check_in_body(response.body))
            raise status_error(response.status)
        content_type = header(response, "Content-Type")
        if not is_html(response.body, content_type):
            kind = media_type(content_type) or "no content type"
            raise FetchError(Outcome.NOT_HTML, kind, "start from an HTML page")
        return await self.body(response.body, url, content_type)

    async def rendered(self, html: str, url: str, reason: str) -> Document:
        return await self.body(html.encode(), url, "text/html; charset=utf-8", reason)

    async def body(self, body: bytes, url: str, content_type: str, rendered_because: str = "") -> Document:
        if len(body) > MAX_PAGE_BYTES:
            raise too_large()
        document = await self.run(read_document, body, url, content_type, self.extraction, rendered_because)
        if document.page.words <= MOST_WORDS_ON_A_WALL:
            _refuse_bot_check(bot_check_in_body(body))
        return document

    async def run(self, task: Callable[P, Document], *args: P.args, **kwargs: P.kwargs) -> Document:
        try:
            return await self._pool.run(task, *args, **kwargs)
        except NestingError as error:
            raise FetchError(Outcome.TOO_LARGE, str(error), "start from another page") from error
        except Exception as error:
            raise FetchError.failed(f"unreadable page: {error}", "start from another page") from error


def _refuse_bot_check(name: str | None) -> None:
    if name:
        raise FetchError(Outcome.BLOCKED, name, "ask the site's owner to let this crawler in")
