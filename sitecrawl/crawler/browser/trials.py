"""Learns, for each layout, whether the browser adds anything to pages that seem unfinished."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sitecrawl.crawler.turns import Turns
from sitecrawl.models import Page
from sitecrawl.rules.same_page import loose_key
from sitecrawl.text.plain import WORD
from sitecrawl.web.urls import site_of

PAGES_TRIED = 3


class LayoutTrials:
    """Renders the first few pages of a layout. The others wait, and are rendered only if one of those gained text.

    "First" is by the order of the requests, not of the responses, so that timing does not change the choice.
    """

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._begun, self._ended = Counter[str](), Counter[str]()
        self._gaining: set[str] = set()
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def turn(self, key: str, page: Page) -> AsyncIterator[bool]:
        """Waits for the page's turn, and yields whether to render it."""
        layout = page.layout
        await self._turns.wait(key, matters=lambda _: self._begun[layout] < PAGES_TRIED)
        self._begun[layout] += 1
        if self._begun[layout] > PAGES_TRIED:
            async with self._changed:
                await self._changed.wait_for(lambda: layout in self._gaining or self._ended[layout] == PAGES_TRIED)
            yield layout in self._gaining
            return
        try:
            yield True
        finally:
            self._ended[layout] += 1
            async with self._changed:
                self._changed.notify_all()

    def keep_rendering(self, page: Page) -> None:
        self._gaining.add(page.layout)


def has_gained(static: Page, rendered: Page) -> bool:
    """Whether rendering added text, links or an API description. Words are counted, as new text may reuse old ones."""
    has_more_links = bool(set(rendered.links) - set(static.links)) and not has_links_to_its_site(static)
    return bool(rendered.loaded_descriptions or _word_counts(rendered) - _word_counts(static) or has_more_links)


def has_links_to_its_site(page: Page) -> bool:
    links = (*page.links, *page.nofollow_links)
    return any(site_of(link) == site_of(page.url) and loose_key(link) != loose_key(page.url) for link in links)


def _word_counts(page: Page) -> Counter[str]:
    return Counter(WORD.findall(page.markdown.lower()))
