"""Finds a crawl under the root by its name or by a URL. An agent's argument is never used as a path."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sitecrawl.errors import SitecrawlError, UsageError
from sitecrawl.options import CrawlOptions
from sitecrawl.options.crawl import folder_name
from sitecrawl.options.values import web_address
from sitecrawl.publish.views.search import open_index
from sitecrawl.rules.same_page import loose_key
from sitecrawl.snapshot.database import snapshot_path
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.search import SearchIndex
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.web.urls import resolve, route_in, site_of


class Match(NamedTuple):
    """How well a crawl fits a URL. Matches compare field by field, and the greater is the better."""

    has_page: bool
    is_in_scope: bool
    has_seen: bool
    crawled: str
    name: str
    url: str
    """The URL as the crawl stored it, after any redirects."""

    def fits_as_well_as(self, other: "Match") -> bool:
        return self.has_page == other.has_page and self.is_in_scope == other.is_in_scope


class StoredSites:
    """The output folders in the server's root, whatever they are called."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._building: dict[Path, threading.Lock] = defaultdict(threading.Lock)

    def names(self) -> list[str]:
        return [each.name for each in sorted(self._root.glob("*")) if snapshot_path(each).is_file()]

    def folder(self, site: str) -> Path:
        """`site` is a name, or a URL of the site."""
        names = self.names()
        if site in names:
            return local_copy(self._root / site)
        matches = self._matches(site, names)
        best = [match.name for match in matches if match.fits_as_well_as(matches[0])] or names
        if site_name(site) in best:
            return local_copy(self._root / site_name(site))
        if not matches:
            raise _not_crawled(site)
        if len(best) > 1:
            raise UsageError(f"Several crawls hold {site}; give one of these as site: {', '.join(sorted(best))}.")
        return local_copy(self._root / best[0])

    def holding(self, url: str, site: str | None) -> list[Match]:
        """The crawls that may hold `url`, best match first and then newest. With `site`, `url` may be a path."""
        names = self.names()
        if site:
            of_site = [site] if site in names else [match.name for match in self._matches(site, names)]
            if not of_site:
                raise _not_crawled(site)
            if found := self._matches(url, of_site, is_named=True):
                return found
            raise UsageError(f"Cannot find {url} in {site}; give a web address, and see that list_sites has the site.")
        if found := self._matches(url, names):
            return found
        raise UsageError(f"{url} has not been crawled; see list_sites, or use fetch_page or crawl_site.")

    def crawled_from(self, url: str) -> tuple[str, CrawlOptions] | None:
        """The name and options of the latest crawl that is named `url`, or that started or landed at `url`."""
        found = []
        for name in self.names():
            with suppress(SitecrawlError), open_for_reading(local_copy(self._root / name)) as store:
                run = store.kept()
                options, address = CrawlOptions.restore(run.options), resolve(url) or resolve(f"https://{url}")
                starts = {loose_key(each) for each in (options.start_url, run.home) if each}
                if url == name or (address and loose_key(address) in starts):
                    found.append((run.started, name, options))
        return max(found, key=lambda each: each[:2])[1:] if found else None

    def unused_name(self, url: str) -> str:
        """The folder for a new crawl: the site's name, with a number if another part of the site has that."""
        name, number = site_name(url), 1
        while self._has_a_finished_crawl(name):
            number += 1
            name = f"{site_name(url)}-{number}"
        return name

    def _has_a_finished_crawl(self, name: str) -> bool:
        if name not in self.names():
            return False
        with suppress(SitecrawlError), open_for_reading(local_copy(self._root / name)) as store:
            store.kept()
            return True
        return False

    @contextmanager
    def index(self, folder: Path) -> Iterator[SearchIndex]:
        """Opens the search index. Concurrent calls wait for one build of it."""
        with ExitStack() as stack:
            with self._building[folder]:
                index = stack.enter_context(open_index(folder))
            yield index

    def _matches(self, url: str, names: list[str], *, is_named: bool = False) -> list[Match]:
        found = []
        for name in names:
            with suppress(SitecrawlError), open_for_reading(local_copy(self._root / name)) as store:
                found.append(_match(name, store.kept(), url, is_named))
        return sorted(filter(None, found), reverse=True)


def site_name(url: str) -> str:
    """The name of the folder that crawl_site uses for `url`. Empty if `url` is not a web address."""
    try:
        return folder_name(web_address(url)).removeprefix("www.")
    except ValueError:
        return ""


def _match(name: str, run: Run, given: str, is_named: bool) -> Match | None:
    options = CrawlOptions.restore(run.options)
    scope = options.scope(run.home)
    address = _address_of(given, scope.home if is_named else None)
    if address is None:
        return None
    address, fragment = options.preview_map.to_public(address), given.partition("#")[2]
    url = address + route_in(fragment)
    # A stored URL may have a fragment that does not look like a hash route, so try the whole fragment first.
    published = (run.published_url_for(f"{address}#{fragment}") if fragment else None) or run.published_url_for(url)
    is_of_site = site_of(url) in (site_of(options.start_url), site_of(scope.home)) or scope.filters.allows_host_of(url)
    if not (published or is_of_site or is_named):
        return None
    has_seen = run.record(url) is not None
    return Match(bool(published), not scope.refuse(url), has_seen, run.started, name, published or url)


def _address_of(given: str, home: str | None) -> str | None:
    """`given` is a URL, with or without its scheme. It may also be a path, if the site's `home` is known."""
    if given.startswith("/"):
        return resolve(given, home) if home else None
    return resolve(given) or resolve(f"https://{given}")


def _not_crawled(site: str) -> UsageError:
    return UsageError(f"{site} has not been crawled; see list_sites, or start with crawl_site.")
