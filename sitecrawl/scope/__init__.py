"""Which URLs belong to a crawl."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from typing import Self

from sitecrawl.models import Outcome, Verdict
from sitecrawl.web.urls import folder_of, normalize_escapes, origin_of, path_of, site_of, split_origin

OTHER_SITE = Verdict(Outcome.OUT_OF_SCOPE, "on another site")


@dataclass(frozen=True)
class Filters:
    """A route or an include pattern admits a URL, then an exclude pattern removes it."""

    routes: Sequence[str] = ()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    hosts: Sequence[str] = ()
    """Further sites. The folder and the routes do not apply to them."""

    def refuse(self, url: str, folder: str = "") -> Verdict | None:
        """Why `url` stays out, or None if it is admitted. Routes replace `folder`."""
        if not self.routes and not is_within(url, folder):
            return Verdict(Outcome.OUT_OF_SCOPE, f"outside {folder}/")
        if (self.routes or self.include) and not self._admits(url):
            if self.include:
                return Verdict(Outcome.EXCLUDED, "matches no --include")
            return Verdict(Outcome.OUT_OF_SCOPE, "under no --route")
        for pattern in self.exclude:
            if matches(pattern, url):
                return Verdict(Outcome.EXCLUDED, f"matches --exclude {pattern}")
        return None

    def allows_host_of(self, url: str) -> bool:
        return any(site_of(url) == host or fnmatch(site_of(url), host) for host in self.hosts)

    def _admits(self, url: str) -> bool:
        return any(is_within(url, route) for route in self.routes) or any(matches(p, url) for p in self.include)


@dataclass(frozen=True)
class Scope:
    """One site, a folder on it, and the user's filters."""

    home: str
    """The start URL, after its redirects."""
    folder: str
    filters: Filters

    @classmethod
    def of(cls, typed: str, landed: str, filters: Filters) -> Self:
        """The folder is the one typed, unless the start URL redirected out of it."""
        folder = folder_of(typed)
        return cls(landed, folder if is_within(landed, folder) else folder_of(landed), filters)

    @property
    def top(self) -> str:
        """The folder that all pages are in. Empty if routes are given, since they replace it."""
        return "" if self.filters.routes else self.folder

    def holds_site_of(self, url: str) -> bool:
        return site_of(url) == site_of(self.home)

    def respell(self, url: str) -> str:
        """Move a URL of this site to the origin that answered the start URL; leave others alone."""
        return origin_of(self.home) + split_origin(url)[1] if self.holds_site_of(url) else url

    def refuse(self, url: str) -> Verdict | None:
        if self.holds_site_of(url):
            return self.filters.refuse(url, self.folder)
        return replace(self.filters, routes=()).refuse(url) if self.filters.allows_host_of(url) else OTHER_SITE


def is_within(url: str, folder: str) -> bool:
    """`/docs` holds `/docs` and `/docs/...`, not `/docs-old`."""
    folder = folder.rstrip("/")
    return not folder or f"{normalize_escapes(path_of(url))}/".startswith(f"{normalize_escapes(folder)}/")


def matches(pattern: str, url: str) -> bool:
    """Search the path and query, or the whole URL; a match inside the host name alone does not count."""
    origin, target = split_origin(url)
    return bool(re.search(pattern, target)) or any(found.end() > len(origin) for found in re.finditer(pattern, url))
