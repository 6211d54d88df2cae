"""Taking a page's text from the Markdown that it declares as its alternate."""

import re

from scrapy.http import Response

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError, status_error
from sitecrawl.crawler.fetching import fetch, header
from sitecrawl.crawler.tasks import with_markdown
from sitecrawl.events import Notice
from sitecrawl.extract.decode import HTML_TYPES, media_type
from sitecrawl.models import Outcome, Visit
from sitecrawl.web.urls import resolve, site_of

_LINK = re.compile(r"<([^>]*)>([^<]*)")


def declared_in_header(response: Response) -> str | None:
    links = _LINK.findall(b",".join(response.headers.getlist("Link")).decode("latin-1"))
    found = (target for target, about in links if "alternate" in about and "text/markdown" in about)
    return next((resolve(target, response.url) for target in found), None)


async def use_markdown(visit: Visit, url: str, context: Context) -> None:
    """Its headers are not read for directives: some hosts mark every Markdown response noindex."""
    assert visit.document

    def vet(hop: str) -> None:
        if site_of(hop) != site_of(visit.url):
            raise FetchError(Outcome.OUT_OF_SCOPE, "it is on another site", "")

    try:
        response = await fetch(context.crawler, url, {}, vet=vet)
        content_type = header(response, "Content-Type")
        if response.status != 200:
            raise status_error(response.status)
        if media_type(content_type) in HTML_TYPES or not response.body.strip():
            raise FetchError(Outcome.FAILED, "it is not Markdown", "")
        arguments = (visit.document, response.body, url, content_type, context.parser.extraction)
        visit.document = await context.parser.run(with_markdown, *arguments)
    except FetchError as error:
        context.warn(Notice("A Markdown alternate could not be used, so the HTML was", f"{url} ({error})"))
