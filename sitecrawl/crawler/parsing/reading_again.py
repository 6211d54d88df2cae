"""Parses stored pages again, with the layout rules and style sheets that have been learnt since."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.state import CrawlState
from sitecrawl.snapshot.layouts import document_with_html, replace_document

_AT_ONCE = 16


class Reading(NamedTuple):
    """A stored page to parse again. `restored` is text that a guess had cut, and that must now be kept."""

    key: str
    document: int
    restored: Sequence[str] = ()


async def read_again(crawler: Crawler, state: CrawlState, readings: Iterator[Reading]) -> None:
    async def read_in_turn() -> None:
        for key, document, restored in readings:
            with suppress(FetchError):  # The page then keeps its earlier text.
                again = await state.parser.again(document_with_html(state.run, document), restored)
                replace_document(state.run, key, again)
                crawler.stats.inc_value("sitecrawl/pages_read_again")

    await asyncio.gather(*(read_in_turn() for _ in range(_AT_ONCE)))
