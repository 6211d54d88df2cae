"""What the start page tells us about the whole crawl."""

from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, Page, PageItem, Sitemap
from sitecrawl.scope import Scope, is_within
from sitecrawl.web.statuses import NOT_AUTHORIZED
from sitecrawl.web.urls import is_loopback, origin_of, path_of, site_of

_MAX_SHARE_OF_LINKS_OUTSIDE = 0.5


class StartPageError(CrawlError):
    """The start page is closed to us, so there is no point in going on."""


def check_start_page(item: PageItem) -> None:
    """Raises StartPageError if we are shut out. A missing, empty or noindex page passes: a sitemap may list others."""
    outcome, detail = item.verdict
    if outcome in (Outcome.ROBOTS, Outcome.FAILED, Outcome.BLOCKED) or item.status in NOT_AUTHORIZED:
        raise StartPageError(f"Cannot crawl {item.url} ({detail}); {item.remedy}.")


def narrow_folder_notice(page: Page, scope: Scope) -> Notice | None:
    own = [url for url in page.links if scope.holds_site_of(url)]
    outside = sum(not is_within(url, scope.folder) for url in own)
    if scope.filters.routes or outside <= len(own) * _MAX_SHARE_OF_LINKS_OUTSIDE:
        return None
    parent = scope.folder.rpartition("/")[0] or "/"
    return Notice(
        f"{outside} of the start page's {len(own)} links lie outside {scope.folder}/ and are not followed; "
        f"pass --route {parent} to widen the crawl",
        urgent=True,
    )


def home_of_sitemap(url: str, sitemap: Sitemap) -> str:
    """The root of a crawl that starts from a sitemap: its folder if that holds all its URLs, else the site's root."""
    listed = [entry.url for entry in sitemap.entries]
    own = [page for page in listed if site_of(page) == site_of(url)]
    if listed and not own and not is_loopback(url):
        return f"{origin_of(listed[0])}/"
    folder = path_of(url).rpartition("/")[0]
    if own and all(is_within(page, folder) for page in own):
        return f"{origin_of(url)}{folder}/"
    return f"{origin_of(url)}/"
