"""What the components of one crawl share."""

from dataclasses import dataclass
from typing import Self

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.frontier.session_ids import SessionIdDetector
from sitecrawl.crawler.parsing.page_cache import PageCache
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.options import WalkOptions
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.snapshot.previous_run import CachedPage
from sitecrawl.snapshot.run import Run


@dataclass(frozen=True)
class CrawlState:
    """The run in progress. It exists only once the snapshot is open, so it is sent with the `run_started` signal."""

    options: WalkOptions
    run: Run
    frontier: Frontier
    session_ids: SessionIdDetector
    parser: Parser
    cache: PageCache | None
    """None on a first crawl."""

    def cached(self, key: str) -> CachedPage | None:
        """The last run's copy of the page with that URL key."""
        return self.cache.find(key) if self.cache else None


class CrawlComponent:
    """A middleware or pipeline that needs the run. `state` is set before the first page is requested."""

    state: CrawlState

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        crawler.signals.connect(self._keep_state, signals.run_started)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def on_run_started(self) -> None:
        """Called once `state` is set."""

    def _keep_state(self, state: CrawlState) -> None:
        self.state = state
        self.on_run_started()
