"""crawl4ai's breadth-first crawl over plain HTTP, with its pauses set to 0."""

import asyncio
import re
import sys

from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from crawl4ai.deep_crawling import BFSDeepCrawlStrategy, FilterChain, URLPatternFilter


class WithoutDeclaration(AsyncHTTPCrawlerStrategy):
    """It cannot parse a page that opens with an XML declaration, as PostgreSQL's do."""

    async def crawl(self, *args, **kwargs):
        response = await super().crawl(*args, **kwargs)
        response.html = re.sub(r"\A<\?xml[^>]*>", "", response.html)
        return response


async def main(start: str) -> None:
    pages = FilterChain([URLPatternFilter([start.rpartition("/")[0] + "/*.html"])])
    config = CrawlerRunConfig(
        deep_crawl_strategy=BFSDeepCrawlStrategy(max_depth=50, filter_chain=pages),
        cache_mode=CacheMode.BYPASS,
        mean_delay=0,
        max_range=0,
        semaphore_count=8,
        stream=True,
        verbose=False,
    )
    async with AsyncWebCrawler(crawler_strategy=WithoutDeclaration()) as crawler:
        async for page in await crawler.arun(start, config=config):
            if page.success:
                print(f"\nSource: {page.url}\n\n{page.markdown}")


asyncio.run(main(sys.argv[1]))
