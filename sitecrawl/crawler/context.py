"""What the spider lends to its job."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitecrawl.crawler.frontier import Frontier
from sitecrawl.crawler.middlewares.pacing import PacingMiddleware
from sitecrawl.crawler.middlewares.robots import RobotsMiddleware
from sitecrawl.crawler.notices import notice_given
from sitecrawl.crawler.pool import Pool
from sitecrawl.events import Listener, Notice
from sitecrawl.models import Extraction
from sitecrawl.options import FetchOptions

if TYPE_CHECKING:
    from sitecrawl.crawler.walk import Walk

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Context:
    def __init__(self, crawler: Crawler, listener: Listener, errback: Callable[[Failure], object]) -> None:
        self.crawler = crawler
        self.tell = listener
        self.errback = errback
        self.notices: dict[Notice, None] = {}
        self.extraction = Extraction()
        self.walk: Walk | None = None
        self.resources = ExitStack()
        """Closed after the last response has been handled, however the job ends."""
        crawler.signals.connect(self.warn, notice_given)

    def warn(self, notice: Notice) -> None:
        if notice not in self.notices:
            self.notices[notice] = None
            self.tell(notice)

    @cached_property
    def pool(self) -> Pool:
        pool = Pool()
        self.resources.callback(pool.close)
        return pool

    @property
    def frontier(self) -> Frontier:
        return cast("Frontier", self.crawler.engine.scheduler)

    @property
    def robots(self) -> RobotsMiddleware:
        return self._middleware(RobotsMiddleware)

    @property
    def pacing(self) -> PacingMiddleware:
        return self._middleware(PacingMiddleware)

    def _middleware(self, kind: type[T]) -> T:
        middleware = self.crawler.get_downloader_middleware(kind)
        assert middleware, f"{kind.__name__} must be enabled"
        return middleware


class Job(ABC, Generic[T_co]):
    """One thing for the spider to do. Every job shares its polite network path."""

    options: FetchOptions

    @abstractmethod
    async def run(self, context: Context) -> T_co:
        """Raises SitecrawlError."""

    def items(self) -> Iterator[object]:
        """What Scrapy's feeds receive, once `run` has returned."""
        return iter(())
