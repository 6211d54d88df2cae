"""Which of a sitemap's entries `sitecrawl urls` lists."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sitecrawl.events import Notice
from sitecrawl.models import SitemapEntry
from sitecrawl.scope import Filters, is_within
from sitecrawl.text.plain import counted
from sitecrawl.web.dates import is_on_or_after


class Selection:
    """Filters a sitemap's entries, and counts those that are left out for their folder or for having no date."""

    def __init__(self, filters: Filters, since: str | None, folder: str = "") -> None:
        self._filters = filters if filters.routes or filters.include or filters.exclude else None
        self._since = since
        self._folder = "" if filters.routes else folder
        self._left_out: Counter[str] = Counter()

    def keep(self, entries: Iterable[SitemapEntry]) -> Iterator[SitemapEntry]:
        return filter(self._admits, entries)

    def _admits(self, entry: SitemapEntry) -> bool:
        if self._folder and not is_within(entry.url, self._folder):
            self._left_out[f"outside {self._folder}/; pass --route / to list them too"] += 1
            return False
        if self._filters and self._filters.refuse(entry.url):
            return False
        if not self._since:
            return True
        if not entry.lastmod:
            self._left_out["with no date, because of --since; leave that out to list them"] += 1
            return False
        return is_on_or_after(entry.lastmod, self._since)

    def notices(self) -> list[Notice]:
        return [Notice(f"Left out {counted(count, 'URL')} {why}") for why, count in self._left_out.items()]
