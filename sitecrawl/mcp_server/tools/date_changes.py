"""The tool that tells from a sitemap's dates what has changed."""

import threading
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel

from sitecrawl.errors import UsageError
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import MaybeUnfinished, described, paginate
from sitecrawl.mcp_server.tools.listings import list_urls
from sitecrawl.mcp_server.tools.parameters import Exclude, Include, SiteOrSitemap
from sitecrawl.mcp_server.work import Pages, current_work
from sitecrawl.snapshot.lastmod_history import DateChanges, compared


class ChangeSummary(BaseModel):
    """How many URLs changed in each way."""

    modified_count: int
    unchanged_count: int
    added_count: int
    removed_count: int
    undated_count: int
    should_crawl: bool


class DetectedChanges(MaybeUnfinished):
    """What the sitemap's dates show to have changed."""

    is_first_crawl: bool
    summary: ChangeSummary
    modified_urls: list[str]
    added_urls: list[str]
    removed_urls: list[str]
    undated_urls: list[str]
    unchanged_urls: list[str]


class DateTools:
    """Compares sitemap dates with a history in the server's root folder."""

    def __init__(self, hosts: Hosts, root: Path) -> None:
        self._hosts = hosts
        self._history = root / ".history"

    async def detect_changes(
        self,
        sitemap_url: SiteOrSitemap,
        key: Annotated[str | None, described("Required: any name for this history. Use it again next time.")] = None,
        university_key: Annotated[str | None, described("Another name for key.")] = None,
        include_patterns: Include = None,
        exclude_patterns: Exclude = None,
    ) -> Pages[DetectedChanges]:
        """Tell from sitemap dates alone what changed since the last call with this key. Paging does not move the
        history on."""
        if not (name := key or university_key):
            raise UsageError("key is missing; give any name, and use the same one next time.")
        current_work().so_far = _not_known_yet
        given = {"include": include_patterns, "exclude": exclude_patterns, "follows_links": False}
        options, listed = await list_urls(self._hosts, sitemap_url, given)
        changes: DateChanges | None = None
        comparing = threading.Lock()

        def reply(cursor: str) -> DetectedChanges:
            """Saves the new dates only here, once a call is waiting for the answer, so that no change goes unseen."""
            nonlocal changes
            with comparing:
                if changes is None:
                    with compared(listed, options, self._history, name) as found:
                        pass
                    changes = found
            return _changes_reply(changes, cursor)

        return reply


def _not_known_yet(cursor: str) -> DetectedChanges:
    """The reply while the work goes on. should_crawl is true, so that no client concludes that nothing changed."""
    reply = _changes_reply(DateChanges(is_first=False), cursor)
    reply.summary.should_crawl = True
    return reply


def _changes_reply(changes: DateChanges, cursor: str) -> DetectedChanges:
    lists = _urls_by_kind(changes)
    shown, following = paginate([(kind, url) for kind, urls in lists.items() for url in urls], cursor)
    counts = {f"{kind}_count": len(urls) for kind, urls in lists.items()}
    summary = ChangeSummary(**counts, should_crawl=bool(changes.added or changes.modified or changes.removed))
    pages: dict[str, list[str]] = {f"{kind}_urls": [] for kind in lists}
    for kind, url in shown:
        pages[f"{kind}_urls"].append(url)
    return DetectedChanges(**pages, is_first_crawl=changes.is_first, summary=summary, next_cursor=following)


def _urls_by_kind(changes: DateChanges) -> dict[str, list[str]]:
    """In the order in which they are paged, so that the unchanged ones come last."""
    lists = {"removed": changes.removed}
    for kind in ("modified", "added", "undated", "unchanged"):
        lists[kind] = [row.url for row in getattr(changes, kind)]
    return lists
