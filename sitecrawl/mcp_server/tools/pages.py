"""The tools for one page: from the web, from a crawl, or why a crawl lacks it."""

from functools import partial
from typing import Annotated

from sitecrawl.errors import UsageError
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import Cursor, MaybeUnfinished, Quoting, described, few, paginate
from sitecrawl.mcp_server.sites import StoredSites
from sitecrawl.mcp_server.tools.page_text import PageText, page_text
from sitecrawl.mcp_server.tools.parameters import Js, Section, SiteOfUrl
from sitecrawl.mcp_server.work import Pages, current_work
from sitecrawl.models import DocumentKind, Page
from sitecrawl.options import PageOptions
from sitecrawl.publish.places import Places
from sitecrawl.publish.site import lone_page
from sitecrawl.publish.views.explanation import dropped_text, explain
from sitecrawl.publish.views.reading import place_named_in
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.text.sentences import shorten
from sitecrawl.web.urls import route_in

_LONGEST_LINE = 2000


class FetchedPage(PageText, MaybeUnfinished):
    """A page, or one section of it, as the site serves it now."""

    warnings: list[str]


class Explanation(Quoting):
    """What a crawl knows of a URL, as lines under headings."""

    site: str
    explanation: dict[str, list[str]]


class PageTools:
    """Fetches, reads and explains single pages."""

    def __init__(self, hosts: Hosts, sites: StoredSites) -> None:
        self._hosts = hosts
        self._sites = sites

    async def fetch_page(
        self, url: Annotated[str, described("A page, PDF or text file.")], section: Section = None, js: Js = None
    ) -> Pages[FetchedPage]:
        """Fetch one URL from the web as Markdown. It needs no crawl, and stores nothing."""
        options = self._hosts.options(PageOptions, url, {"js": js, "documents": [*DocumentKind], "converter": "native"})
        options = options.model_copy(update={"url": options.url + route_in(url.partition("#")[2])})
        work = current_work()
        work.so_far = lambda cursor: FetchedPage(
            url=options.url, title="", sections=[], untrusted_markdown="", warnings=[]
        )
        return partial(_fetched_reply, await self._hosts.run(options, work.listen), section)

    def read_page(
        self,
        url: Annotated[str, described("A page's URL. With #anchor, only that part.")],
        section: Section = None,
        site: SiteOfUrl = None,
        cursor: Cursor = None,
    ) -> PageText:
        """A crawled page, or one part of it, as Markdown."""
        for match in self._sites.holding(url, site):
            with self._sites.index(self._sites.folder(match.name)) as index:
                if page := index.page(match.url):
                    wanted = section or place_named_in(url, page.url)
                    return page_text(page.url, page.title, Places(page.markdown, page.anchors), wanted, cursor)
        raise UsageError(f"{url} is not in the crawl; explain_url says why, and search_site or get_outline find pages.")

    def explain_url(
        self,
        url: Annotated[str, described("Any URL of a crawled site. With site, it may be a path.")],
        site: SiteOfUrl = None,
        dropped: Annotated[bool, described("Give the text that was left out of the page instead.")] = False,
        cursor: Cursor = None,
    ) -> Explanation:
        """Why a URL is in a crawl or not: its outcome, how it was found, and its history."""
        match = self._sites.holding(url, site)[0]
        with open_for_reading(self._sites.folder(match.name)) as store:
            parts = dropped_text(store, url) if dropped else explain(store, url)
            rows = [(heading, shorten(line, _LONGEST_LINE)) for heading, lines in parts for line in lines]
        shown, following = paginate(rows, cursor)
        explanation: dict[str, list[str]] = {}
        for heading, line in shown:
            explanation.setdefault(heading, []).append(line)
        return Explanation(site=match.name, explanation=explanation, next_cursor=following)


def _fetched_reply(page: Page, section: str | None, cursor: str) -> FetchedPage:
    text = page_text(page.url, lone_page(page).title, Places(page.markdown, page.anchors), section, cursor)
    warnings = [f"{message}: {detail}".rstrip(": ") for message, detail in page.warnings]
    return FetchedPage(**text.model_dump(), warnings=few(warnings))
