"""What every job has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import Generic, TypeVar

from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitecrawl.crawler import signals
from sitecrawl.crawler.frontier.breadth_first import BreadthFirstCrawl
from sitecrawl.crawler.frontier.session_ids import SessionIdDetector
from sitecrawl.crawler.parsing.page_cache import PageCache
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.state import CrawlState
from sitecrawl.events import Event, Notice
from sitecrawl.options import FetchOptions, WalkOptions
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.snapshot.previous_run import PreviousRun
from sitecrawl.snapshot.run import Run

JOB = "SITECRAWL_JOB"
"""The setting that holds the class of the spider's job. Without it, the job is a crawl."""

OptionsT = TypeVar("OptionsT", bound=FetchOptions)
ResultT_co = TypeVar("ResultT_co", covariant=True)


class Job(ABC, Generic[OptionsT, ResultT_co]):
    """One thing for the spider to do. Every job's requests pass the same polite middlewares."""

    def __init__(
        self, crawler: Crawler, options: OptionsT, parser: Parser, errback: Callable[[Failure], object]
    ) -> None:
        self.crawler = crawler
        self.options = options
        self.parser = parser
        self.notices: dict[Notice, None] = {}
        """The warnings so far, each once."""
        self.resources = ExitStack()
        """Closed when the spider has closed, however the job ends."""
        self._errback = errback
        crawler.signals.connect(self._keep_notice, signals.event_sent)

    @abstractmethod
    async def run(self) -> None:
        """Make the job's requests. The spider closes when this returns. Raises SitecrawlError."""

    @abstractmethod
    async def finish(self) -> ResultT_co:
        """The result. It is called once the spider has closed, if `run` returned and nothing failed."""

    async def close(self, error: BaseException | None, *, has_run: bool) -> ResultT_co | None:
        """Closes the job's resources, and returns its result or raises `error`. A resource may reword that error."""
        with self.resources:
            if error:
                raise error
            return await self.finish() if has_run else None

    def emit(self, event: Event) -> None:
        if isinstance(event, Notice):
            signals.warn(self.crawler, event)
        else:
            signals.emit(self.crawler, event)

    async def start_run(self, run: Run, options: WalkOptions) -> tuple[CrawlState, BreadthFirstCrawl]:
        """Sends `run_started`, which gives the components their CrawlState."""
        frontier, previous = Frontier(run), run.previous
        cache = PageCache(PreviousRun(run, previous), self.parser) if previous else None
        state = CrawlState(options, run, frontier, SessionIdDetector(frontier, options.allow_trap), self.parser, cache)
        await signals.send_or_raise(self.crawler, signals.run_started, state=state)
        return state, BreadthFirstCrawl(self.crawler, state, self._errback)

    def _keep_notice(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices[event] = None
