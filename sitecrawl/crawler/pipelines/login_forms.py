"""Recognizes a login form that is served in place of the page that was requested."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.rules.bot_checks import LOGIN_FORM, MAX_WORDS_ON_A_GATE, is_login_address


class LoginFormsPipeline(PagePipeline):
    """Gives `blocked` to a login page that a redirect led to, and to any other short page with a password field."""

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.redirect:
            return
        page = item.document.page
        if not page.has_password_field:
            return
        if is_login_address(item.url):
            stands_in = item.frontier_url.wave.hops > 0
        else:
            stands_in = page.words <= MAX_WORDS_ON_A_GATE
        if stands_in:
            item.verdict, item.document = Verdict(Outcome.BLOCKED, LOGIN_FORM), None
            item.remedy = "log in with --cookie-file, --header or --auth"
