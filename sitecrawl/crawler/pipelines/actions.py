"""Links that are commands, or that might harm a logged-in user, are never requested."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.rules.actions import harm_in_address, refusal_of
from sitecrawl.rules.files import NO_DOCUMENT, is_not_a_document
from sitecrawl.rules.same_page import loose_key, page_of_markdown_copy
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import matches
from sitecrawl.switches import is_on


class ActionsPipeline(PagePipeline):
    """Refuses such links. A URL that a sitemap lists, or that --allow-trap matches, is still fetched."""

    async def process_page(self, item: PageItem) -> None:
        if item.redirect and item.frontier_url.wave.depth == 0:  # The start URL's redirects are always followed.
            return
        labelled = {url_key(url): harm for url, harm in item.document.page.actions} if item.document else {}
        for number, link in enumerate(item.links):
            refusal = None if link.refusal else self._refusal_of(link.url, labelled.get(link.key), item)
            if refusal and not any(matches(pattern, link.url) for pattern in self.state.options.allow_trap):
                item.links[number] = link._replace(refusal=refusal)

    def _refusal_of(self, url: str, harm_in_label: str | None, item: PageItem) -> Verdict | None:
        if is_not_a_document(url) or _is_markdown_copy_of(item, url):
            return Verdict(Outcome.NOT_HTML, NO_DOCUMENT)
        may_act = self.state.options.has_credentials and is_on(Skip.MIGHT_ACT.rule)
        if may_act and (harm := harm_in_label or harm_in_address(url)):
            return Skip.MIGHT_ACT.verdict(harm)
        # Follow a redirect to a login page: its form is how we learn that this page is blocked.
        if item.redirect and "login" in url.lower():
            return None
        return refusal_of(url)


def _is_markdown_copy_of(item: PageItem, url: str) -> bool:
    if item.document is None or not url.endswith(".md") or item.url.endswith(".md"):
        return False
    return url == item.document.page.markdown_url or loose_key(page_of_markdown_copy(url)) == loose_key(item.url)
