"""Listing a site's URLs for a caller that may not be able to wait for them all."""

import asyncio
import time
from itertools import islice

from sitecrawl.crawler.jobs.list_urls import ListJob
from sitecrawl.events import UrlsListed
from sitecrawl.text.plain import counted

_SHORTEST_PAUSE = 0.2
# A long list is reported less often.
_PAUSE_FOR_EACH_REPORT_SECOND = 20


class LiveListJob(ListJob):
    """Emits UrlsListed as the list grows, unless a language model will filter it."""

    async def run(self) -> None:
        reporting = asyncio.create_task(self._keep_reporting())
        try:
            await super().run()
        finally:
            reporting.cancel()

    async def _keep_reporting(self) -> None:
        reported, took = 0, 0.0
        while not self.options.intent:
            await asyncio.sleep(max(_SHORTEST_PAUSE, _PAUSE_FOR_EACH_REPORT_SECOND * took))
            began, listing = time.monotonic(), self._listing
            if len(listing) > reported:
                urls = list(islice(listing, reported, None))
                reported += len(urls)
                name = f"Read {counted(len(listing.sitemaps), 'sitemap')} with {counted(reported, 'URL')}"
                self.emit(UrlsListed(name, urls))
            took = time.monotonic() - began
