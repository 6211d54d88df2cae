"""Crawlee's ParselCrawler, with html-to-markdown on the main element. Takes a URL, and a selector of links."""

import asyncio
import sys

import html_to_markdown
from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import MemoryStorageClient


async def main(start: str, links: str = 'a[href*=".html"]') -> None:
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(min_concurrency=8, desired_concurrency=8, max_concurrency=8),
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def read(context: ParselCrawlingContext) -> None:
        html = context.selector.css("main, [role=main]").get() or context.selector.css("body").get() or ""
        print(f"\nSource: {context.request.url}\n\n{html_to_markdown.convert(html).content}")
        await context.enqueue_links(selector=links, strategy="same-origin")

    await crawler.run([start])


asyncio.run(main(*sys.argv[1:]))
