"""A login form that stands in a page's place is not that page."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.rules.bot_checks import LOGIN_FORM, MAX_WORDS_ON_A_BLOCK_PAGE, is_login_address


class LoginFormsPipeline(PagePipeline):
    """Gives the outcome `blocked` to a short page with a password field, unless a link led to the login page itself."""

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.redirect:
            return
        page = item.document.page
        was_asked_for = item.frontier_url.wave.hops == 0 and is_login_address(item.url)
        if page.has_password_field and page.words <= MAX_WORDS_ON_A_BLOCK_PAGE and not was_asked_for:
            item.verdict, item.document = Verdict(Outcome.BLOCKED, LOGIN_FORM), None
            item.remedy = "log in with --cookie-file, --header or --auth"
