"""What a crawl adds to a visit between reading its answer and storing it."""

from sitecrawl.crawler.ai_use import AiUse
from sitecrawl.crawler.alternates import use_markdown
from sitecrawl.crawler.context import Context
from sitecrawl.crawler.middlewares.directives import obey_directives
from sitecrawl.crawler.missing import MissingPages
from sitecrawl.models import Outcome, Verdict, Visit
from sitecrawl.options import CrawlOptions
from sitecrawl.web.walls import MOST_WORDS_ON_A_WALL, is_login_address


class Completion:
    def __init__(self, context: Context, options: CrawlOptions) -> None:
        self._context = context
        self._options = options
        self.missing = MissingPages()
        self._ai_use = AiUse(context, options)

    async def __call__(self, visit: Visit) -> None:
        self._refuse_what_is_no_page(visit)
        if self._context.recall:
            await self._context.recall.stand_in(visit)
        # Before the spider middleware would, since what follows makes requests for the page's sake.
        obey_directives(self._context.crawler, visit)
        if visit.document is None or visit.verdict.outcome is not Outcome.PUBLISHED:
            return
        await self._ai_use.judge(visit)
        alternate = visit.document.page.markdown_url if self._options.prefer_markdown else None
        if alternate and visit.verdict.outcome is Outcome.PUBLISHED and visit.status != 304 and not visit.unchecked:
            await use_markdown(visit, alternate, self._context)

    def _refuse_what_is_no_page(self, visit: Visit) -> None:
        if visit.document is None or visit.redirect:
            return
        page, wave = visit.document.page, visit.lead.wave
        # The login page is a page if it was asked for.
        is_unasked = wave.hops > 0 or not is_login_address(visit.url)
        if page.has_password_field and page.words <= MOST_WORDS_ON_A_WALL and is_unasked:
            visit.verdict, visit.document = Verdict(Outcome.BLOCKED, "a login form"), None
            visit.remedy = "log in with --cookie-file, --header or --auth"
        elif wave.depth and (verdict := self.missing.verdict_on(page)):
            visit.verdict, visit.document = verdict, None
