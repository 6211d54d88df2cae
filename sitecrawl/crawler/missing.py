"""Missing pages that answer 200. One made-up URL shows what they look like."""

import re
from contextlib import suppress

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.fetching import fetch
from sitecrawl.crawler.middlewares.bodies import HTML_ONLY
from sitecrawl.crawler.visits import read_page
from sitecrawl.models import Outcome, Page, Verdict
from sitecrawl.web.markdown import LINK_TARGET
from sitecrawl.web.scope import Scope
from sitecrawl.web.traps import text_digest
from sitecrawl.web.urls import loose_key, origin_of, path_of, segments_of

_MADE_UP = "sitecrawl-asks-for-a-missing-page"
_SOUNDS_MISSING = re.compile(r"\b404\b|not.found|(?:n.t|not) (?:exist|be found|find)|no such|\boops\b", re.IGNORECASE)
_SAYS_ONLY_THAT = re.compile(r"\W*(?:404\W*(?:(?:page )?not found)?|(?:page )?not found)\W*", re.IGNORECASE)


class MissingPages:
    def __init__(self) -> None:
        self._sample: Page | None = None
        self._home = ""

    async def probe(self, context: Context, scope: Scope) -> None:
        url, self._home = f"{origin_of(scope.home)}{scope.folder}/{_MADE_UP}", loose_key(scope.home)

        def vet(hop: str) -> None:
            if not scope.holds_site_of(hop) or (hop != url and not _SOUNDS_MISSING.search(hop) and _MADE_UP not in hop):
                raise FetchError.failed("it leads to a real page, and so will the others")

        with suppress(FetchError):
            response = await fetch(context.crawler, url, {HTML_ONLY: True}, vet=vet)
            read = await read_page(response.url, response, context)
            self._sample = read.page if not isinstance(read, str) and read.page.markdown else None

    def verdict_on(self, page: Page) -> Verdict | None:
        """Never for the start page, which is what many hosts serve for a missing one."""
        if loose_key(page.url) == self._home:
            return None
        if len(page.markdown) < 80 and _SAYS_ONLY_THAT.fullmatch(page.markdown):
            return Verdict(Outcome.SOFT_404, "it says only that it was not found")
        sample = self._sample
        if sample and abs(len(page.markdown) - len(sample.markdown)) < 2000:
            # An error page may repeat the address that it was asked for.
            is_echo = _SOUNDS_MISSING.search(sample.markdown) and _without_address(page) == _without_address(sample)
            if is_echo or page.fingerprint == sample.fingerprint:
                return Verdict(Outcome.SOFT_404, "the same as the answer to a made-up URL")
        return None


def _without_address(page: Page) -> int:
    text = LINK_TARGET.sub("", page.markdown).replace("\\", "")
    spellings = (page.url, page.url.removeprefix(origin_of(page.url)), path_of(page.url), *segments_of(page.url)[-1:])
    return text_digest(re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, spellings))})(?!\w)", "", text))
