"""Listing a site's URLs for a tool, which may have to answer before the list is whole."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sitecrawl.events import Event, UrlsListed
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.work import current_work
from sitecrawl.models import UrlList
from sitecrawl.options import ListingOptions, LiveListingOptions

# With no sitemap, links are followed. This keeps such a call short.
_MAX_PAGES_CRAWLED = 40


async def list_urls(
    hosts: Hosts, url: str, given: dict[str, Any], so_far: Callable[[UrlList], None] | None = None
) -> tuple[ListingOptions, UrlList]:
    """`so_far` is called with an empty list at first, and again each time the list grows."""
    model = LiveListingOptions if so_far else ListingOptions
    options, work = hosts.options(model, url, given | {"max_pages": _MAX_PAGES_CRAWLED}), current_work()
    listed = UrlList(options.url, "", [], [], [], 0, is_whole=False)

    def listen(event: Event) -> None:
        nonlocal listed
        work.listen(event)
        if so_far and isinstance(event, UrlsListed):
            so_far(listed := replace(listed, urls=listed.urls + event.urls))

    if so_far:
        so_far(listed)
    return options, await hosts.run(options, listen)
