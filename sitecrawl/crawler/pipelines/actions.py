"""Links that act, or that lead to a file, are never requested."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.rules.actions import LOG_IN, LOG_OUT, action_in, is_in_a_manual, refusal_of
from sitecrawl.web.file_formats import NO_DOCUMENT, is_no_document
from sitecrawl.web.llms_txt import page_of_markdown_copy
from sitecrawl.web.scope import matches
from sitecrawl.web.urls import loose_key, url_key


class ActionsPipeline(PagePipeline):
    """Refuses such links. A URL that a sitemap lists, or that --allow-trap matches, is still fetched."""

    async def process_page(self, item: PageItem) -> None:
        # Where a page redirects to a login form, that form tells us that the page is blocked.
        if item.redirect and (not item.frontier_url.wave.depth or action_in(item.redirect) == LOG_IN):
            return
        actions = item.document.page.actions if item.document else []
        labelled = {url_key(url): name for url, name in actions if self._counts(url, name)}
        for number, link in enumerate(item.links):
            refusal = None if link.refusal else refusal_of(link.url, labelled.get(link.key), self.state.parser.formats)
            if link.refusal is None and (is_no_document(link.url) or _is_a_copy_of(item, link.url)):
                refusal = Verdict(Outcome.NOT_HTML, NO_DOCUMENT)
            if refusal and not any(matches(pattern, link.url) for pattern in self.state.options.allow_trap):
                item.links[number] = link._replace(refusal=refusal)

    def _counts(self, url: str, action: str) -> bool:
        """In a manual, "Sign out" is usually a page. It is still refused if we have a session to lose."""
        options = self.state.options
        return action != LOG_OUT or bool(options.header or options.cookie_file) or not is_in_a_manual(url)


def _is_a_copy_of(item: PageItem, url: str) -> bool:
    if item.document is None or not url.endswith(".md") or item.url.endswith(".md"):
        return False
    return url == item.document.page.markdown_url or loose_key(page_of_markdown_copy(url)) == loose_key(item.url)
