"""Missing pages that answer 200. One made-up URL shows what they look like."""

import re
from contextlib import suppress

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.middlewares.js_fallback import JsFallbackMiddleware
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Document, Outcome, Page, PageItem, Verdict
from sitecrawl.models.pages import text_part
from sitecrawl.rules.same_page import loose_key
from sitecrawl.scope import Scope
from sitecrawl.text.markdown import LINK_TARGET
from sitecrawl.web.urls import origin_of, path_of, segments_of

_MADE_UP = "sitecrawl-asks-for-a-missing-page"
_SOUNDS_MISSING = re.compile(r"\b404\b|not.found|(?:n.t|not) (?:exist|be found|find)|no such|\boops\b", re.IGNORECASE)
_SAYS_ONLY_THAT = re.compile(r"\W*(?:404\W*(?:(?:page )?not found)?|(?:page )?not found)\W*", re.IGNORECASE)
_MAX_CHARS_OF_A_BARE_MESSAGE = 80
# A page is compared with the made-up URL's page only if their lengths differ by fewer characters than this.
_MAX_LENGTH_DIFFERENCE = 2000


class Soft404Detector:
    """Recognizes a missing page by its words, or by its likeness to the answer to a made-up URL."""

    def __init__(self, home: str, sample: Page | None) -> None:
        self._home = loose_key(home)
        self._sample = sample

    def verdict_on(self, page: Page) -> Verdict | None:
        """None for a real page, and always for the start page, which many hosts serve in place of a missing one."""
        if loose_key(page.url) == self._home:
            return None
        if len(page.markdown) < _MAX_CHARS_OF_A_BARE_MESSAGE and _SAYS_ONLY_THAT.fullmatch(page.markdown):
            return Verdict(Outcome.SOFT_404, "it says only that it was not found")
        sample = self._sample
        if sample and abs(len(page.markdown) - len(sample.markdown)) < _MAX_LENGTH_DIFFERENCE:
            # An error page may repeat the address that it was asked for.
            is_echo = _SOUNDS_MISSING.search(sample.markdown) and _without_address(page) == _without_address(sample)
            if is_echo or text_part(page.fingerprint) == text_part(sample.fingerprint):
                return Verdict(Outcome.SOFT_404, "the same as the answer to a made-up URL")
        return None


class Soft404Pipeline(PagePipeline):
    """Requests the made-up URL once, and gives the outcome `soft-404` to the pages that the detector recognizes."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._home: str | None = None
        self._sample: Document | None = None
        crawler.signals.connect(self._learn, signals.frontier_seeded)

    async def process_page(self, item: PageItem) -> None:
        if self._home is None or item.document is None or item.redirect:
            return
        parser, sample = self.state.parser, self._sample
        if sample and self._is_outdated(sample.page):
            sample = self._sample = await parser.again(sample)
        if verdict := Soft404Detector(self._home, sample.page if sample else None).verdict_on(item.document.page):
            item.verdict, item.document = verdict, None

    def _is_outdated(self, page: Page) -> bool:
        parser = self.state.parser
        has_another_rule = parser.is_outdated(page.layout, page.layout_rule)
        return has_another_rule or parser.has_other_sheets(page.style_sheets, page.styled_by)

    async def _learn(self, scope: Scope) -> None:
        self._home, self._sample = scope.home, await self._made_up_page(scope)

    async def _made_up_page(self, scope: Scope) -> Document | None:
        url = f"{origin_of(scope.home)}{scope.folder}/{_MADE_UP}"

        def check_hop(hop: str) -> None:
            may_be_an_error_page = _MADE_UP in hop or _SOUNDS_MISSING.search(hop)
            if not (scope.holds_site_of(hop) and may_be_an_error_page):
                raise FetchError(Outcome.REDIRECT, "it leads to a real page, as other missing pages then will")

        with suppress(FetchError):
            response = await fetch(self.crawler, url, {meta.HTML_ONLY: True}, check_hop=check_hop)
            static = await self.state.parser.response(response.url, response)
            # A redirect to a form, such as an age check, is no sign of a missing page: real pages lead there too.
            is_a_gate = (
                response.url != url and static.page.has_form and not _SOUNDS_MISSING.search(static.page.markdown)
            )
            if static.page.shows_an_api or is_a_gate:
                return None
            fallback = self.crawler.get_spider_middleware(JsFallbackMiddleware)
            read = await fallback.render_if_needed(static, response) if fallback else static
            return read if isinstance(read, Document) and read.page.markdown else None
        return None


def _without_address(page: Page) -> str:
    text = LINK_TARGET.sub("", page.markdown).replace("\\", "")
    spellings = (page.url, page.url.removeprefix(origin_of(page.url)), path_of(page.url), *segments_of(page.url)[-1:])
    return re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, spellings))})(?!\w)", "", text)
