"""Fetching a file that is no page of the crawl, but whose text we publish.

An API description, a Markdown copy and the site's own llms.txt all come this way. Noindex and AI-use signals apply to
them as they do to pages.
"""

from collections.abc import Callable, Sequence
from http import HTTPStatus

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import DeclinedError, status_error
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.middlewares.directives import DirectivesMiddleware, directives_for
from sitecrawl.crawler.parsing.responses import kept_headers
from sitecrawl.crawler.pipelines.ai_signals import AiSignalsPipeline
from sitecrawl.models import Outcome, Page, Verdict
from sitecrawl.rules.fixed_times import trusted_conditions
from sitecrawl.web.headers import updated_by_304


async def fetch_to_publish(
    crawler: Crawler,
    url: str,
    max_bytes: int,
    check_hop: Callable[[str], None],
    earlier_headers: Sequence[tuple[str, str]] = (),
) -> tuple[Response, list[tuple[str, str]]]:
    """The answer, and its headers that are worth keeping. Raises FetchError, which may be a DeclinedError.

    With the `earlier_headers` of a stored copy, the answer may be a 304.
    """
    conditional_headers = trusted_conditions(earlier_headers)
    response = await fetch(
        crawler, url, {meta.DOWNLOAD_MAXSIZE: max_bytes}, check_hop=check_hop, headers=conditional_headers
    )
    headers = kept_headers(response)
    if response.status == HTTPStatus.NOT_MODIFIED and conditional_headers:
        headers = updated_by_304(earlier_headers, headers)
    elif response.status != HTTPStatus.OK:
        raise status_error(response.status)
    if verdict := await _refusal(crawler, response.url, headers):
        raise DeclinedError(url, verdict)
    return response, headers


async def _refusal(crawler: Crawler, url: str, headers: list[tuple[str, str]]) -> Verdict | None:
    """A noindex or an AI opt-out for the file. Each applies only if its component for pages is switched on."""
    page = Page(url)
    if crawler.get_spider_middleware(DirectivesMiddleware) and (rule := directives_for(crawler, headers, page).noindex):
        return Verdict(Outcome.NOINDEX, rule)
    if pipeline := crawler.get_item_pipeline(AiSignalsPipeline):
        return pipeline.opt_out_in(await pipeline.signals_for(url, headers, page))
    return None
