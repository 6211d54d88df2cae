"""Learns, for each layout, whether the browser adds anything to pages that seem unfinished."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from sitecrawl.models import Page
from sitecrawl.rules.same_page import loose_key
from sitecrawl.text.plain import WORD
from sitecrawl.web.urls import site_of

PAGES_TRIED = 3


_SECONDS_BETWEEN_LOOKS = 0.02


class LayoutTrials:
    """Renders the first few pages of a layout. The others wait, and are rendered only if one of those gained text.

    "First" is by the order of the requests, not of the responses, so that timing does not change the choice.
    """

    def __init__(self, unanswered_before: Callable[[str], list[str]], max_wait: float) -> None:
        """`unanswered_before` gives the keys of the pages that were requested before one, and have no outcome yet."""
        self._unanswered_before, self._max_wait = unanswered_before, max_wait
        self._begun, self._ended = Counter[str](), Counter[str]()
        self._gaining: set[str] = set()
        self._passed: set[str] = set()
        """The keys of the pages that have had their turn or timed out, so that later pages need not wait for them."""
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def turn(self, key: str, page: Page) -> AsyncIterator[bool]:
        """Waits for the page's turn, and yields whether to render it."""
        layout = page.layout
        await self._wait_for_earlier_pages(key, layout)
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

    async def _wait_for_earlier_pages(self, key: str, layout: str) -> None:
        """Waits for the pages requested before this one, up to a time-out: one that was dropped never arrives."""
        deadline = time.monotonic() + self._max_wait
        while self._begun[layout] < PAGES_TRIED and (earlier := set(self._unanswered_before(key)) - self._passed):
            if time.monotonic() > deadline:
                self._passed |= earlier
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        self._passed.add(key)


def has_gained(static: Page, rendered: Page) -> bool:
    """Whether rendering added text, links or an API description. Words are counted, as new text may reuse old ones."""
    has_more_links = bool(set(rendered.links) - set(static.links)) and not has_links_to_its_site(static)
    return bool(rendered.loaded_descriptions or _word_counts(rendered) - _word_counts(static) or has_more_links)


def has_links_to_its_site(page: Page) -> bool:
    links = (*page.links, *page.nofollow_links)
    return any(site_of(link) == site_of(page.url) and loose_key(link) != loose_key(page.url) for link in links)


def _word_counts(page: Page) -> Counter[str]:
    return Counter(WORD.findall(page.markdown.lower()))
