"""What the spider lends to its job."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitecrawl.crawler.browser.renderer import Renderer
from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.frontier import Frontier
from sitecrawl.crawler.middlewares.pacing import PacingMiddleware
from sitecrawl.crawler.middlewares.robots import RobotsMiddleware
from sitecrawl.crawler.notices import notice_given, pace_set
from sitecrawl.crawler.pool import Pool
from sitecrawl.crawler.reading import Parser
from sitecrawl.crawler.recall import Recall
from sitecrawl.events import Event, Listener, Notice
from sitecrawl.models import Extraction, Outcome, Visit
from sitecrawl.options import BrowserOptions, ContentOptions, FetchOptions
from sitecrawl.web.mirror import Mirror
from sitecrawl.web.urls import site_of

if TYPE_CHECKING:
    from sitecrawl.crawler.walk import Walk

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Context:
    def __init__(
        self, crawler: Crawler, options: FetchOptions, listener: Listener, errback: Callable[[Failure], object]
    ) -> None:
        self.crawler = crawler
        self.tell = listener
        self.errback = errback
        self.notices: dict[Notice, None] = {}
        self.options = options
        self.mirror = Mirror()
        self.only_site: str | None = None
        """Set when the site is on this machine. Its files may name public hosts, which are then not asked."""
        self.recall: Recall | None = None
        self.walk: Walk | None = None
        self.resources = ExitStack()
        """Closed after the last response has been handled, however the job ends."""
        self.pool = self.resources.enter_context(closing(Pool()))
        crawler.signals.connect(self.warn, notice_given)
        crawler.signals.connect(self.announce, pace_set)

    def announce(self, event: Event) -> None:
        self.tell(event)

    def warn(self, notice: Notice) -> None:
        if notice not in self.notices:
            self.notices[notice] = None
            self.tell(notice)

    def vet(self, url: str) -> None:
        if self.only_site and site_of(url) != self.only_site:
            raise FetchError(Outcome.OUT_OF_SCOPE, "it is on another host; name that host with --base-url", "")

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.pool, self.options.extraction if isinstance(self.options, ContentOptions) else Extraction())

    @cached_property
    def renderer(self) -> Renderer:
        assert isinstance(self.options, BrowserOptions)
        return Renderer(self.crawler, self.options, self.parser)

    @property
    def frontier(self) -> Frontier:
        return cast("Frontier", self.crawler.engine.scheduler)

    @property
    def robots(self) -> RobotsMiddleware:
        return self.middleware(RobotsMiddleware)

    @property
    def pacing(self) -> PacingMiddleware:
        return self.middleware(PacingMiddleware)

    def middleware(self, kind: type[T]) -> T:
        middleware = self.crawler.get_downloader_middleware(kind)
        assert middleware, f"{kind.__name__} must be enabled"
        return middleware


class Job(ABC, Generic[T_co]):
    """One thing for the spider to do. Every job shares its polite network path."""

    options: FetchOptions

    @abstractmethod
    async def run(self, context: Context) -> T_co:
        """Raises SitecrawlError."""

    async def complete(self, visit: Visit) -> None:
        """Add to a visit on its way to the pipelines."""

    def cut_short(self) -> None:
        """A signal has stopped the reactor, perhaps before the resources were closed."""

    def items(self) -> Iterator[object]:
        """What Scrapy's feeds receive, once `run` has returned."""
        return iter(())
