"""What a crawl adds to a visit between reading its answer and storing it."""

from sitecrawl.crawler.ai_use import AiUse
from sitecrawl.crawler.alternates import use_markdown
from sitecrawl.crawler.context import Context
from sitecrawl.crawler.middlewares.directives import obey_directives
from sitecrawl.models import Outcome, Visit
from sitecrawl.options import CrawlOptions


class Completion:
    def __init__(self, context: Context, options: CrawlOptions) -> None:
        self._context = context
        self._options = options
        self._ai_use = AiUse(context, options)

    async def __call__(self, visit: Visit) -> None:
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
