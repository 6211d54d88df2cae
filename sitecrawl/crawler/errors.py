"""Why a request got no usable answer, in a user's words."""

from http import HTTPStatus

from scrapy import exceptions

from sitecrawl.crawler.download.resolver import current_guard
from sitecrawl.errors import CrawlError, SitecrawlError
from sitecrawl.models import Outcome, Verdict
from sitecrawl.web.statuses import REFUSALS, is_client_error

REFUSES_SCRIPTS = (
    "the server refuses scripts like this one, so ask its owner for access, or log in with --auth or --header"
)
LAST_COPY_USED = "so its last copy is used; nothing needs doing unless this lasts"

TRY_AGAIN = "try again later"
_WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_CHECK_THE_SERVER = "check the address, and that the server is running"


class FetchError(exceptions.IgnoreRequest):
    """One URL has no usable answer. The crawl goes on without it."""

    def __init__(
        self, outcome: Outcome, detail: str, remedy: str = "", *, status: int | None = None, is_transient: bool = False
    ) -> None:
        """`status` is the HTTP status that caused it. A transient failure is worth another try."""
        super().__init__(detail)
        self.verdict = Verdict(outcome, detail)
        self.remedy = remedy
        self.status = status
        self.is_transient = is_transient

    @classmethod
    def transient(cls, detail: str, remedy: str = TRY_AGAIN, status: int | None = None) -> "FetchError":
        return cls(Outcome.FAILED, detail, remedy, status=status, is_transient=True)

    @property
    def is_refusal(self) -> bool:
        """The server is up, and does not let us in."""
        return self.verdict.outcome is Outcome.HTTP_ERROR and self.status in REFUSALS

    @property
    def is_inconclusive(self) -> bool:
        """Whether the file may still exist: a time-out or a 403, unlike a 404, does not show that it is gone."""
        return self.verdict.outcome is Outcome.FAILED or self.is_refusal

    def fatal(self, url: str) -> CrawlError:
        """This failure as an error that ends the job, for a URL that the job cannot do without."""
        return CrawlError(f"Cannot read {url} ({self}); {self.remedy}.")


class RedirectLoopError(FetchError):
    """The redirects never end."""

    def __init__(self) -> None:
        super().__init__(Outcome.FAILED, "redirect loop", "check the address in a browser")


class DeclinedError(FetchError):
    """A file says noindex, or declines our use of it."""

    def __init__(self, url: str, verdict: Verdict) -> None:
        super().__init__(verdict.outcome, f"{url} has {verdict.detail}", "only the site's owner can lift that")


class RobotsUnreachableError(FetchError):
    """A request was not sent, because its host's robots.txt could not be read."""

    def __init__(self, origin: str, cause: FetchError) -> None:
        remedy = cause.remedy
        if cause.is_transient and not isinstance(cause, UnreachableError | ProxyError):
            remedy += ", or pass --robots-unreachable allow to crawl without it"
        detail = f"asking for {origin}/robots.txt: {cause}"
        super().__init__(Outcome.FAILED, detail, remedy, status=cause.status, is_transient=cause.is_transient)
        self.cause = cause


class UnreachableError(FetchError):
    """No connection could be made."""

    def __init__(self, detail: str, remedy: str = _CHECK_THE_SERVER) -> None:
        super().__init__(Outcome.FAILED, detail, remedy, is_transient=True)


class ProxyError(FetchError):
    """The proxy failed or refused us, which says nothing about the site."""

    def __init__(self, detail: str, remedy: str, *, is_transient: bool = False) -> None:
        super().__init__(Outcome.FAILED, detail, remedy, is_transient=is_transient)


class HostRefusesError(CrawlError, exceptions.IgnoreRequest):
    """A host wants no more requests, so the crawl ends."""


class StoppingError(exceptions.IgnoreRequest):
    """A request was given up because the spider is closing."""


def bug_in(component: str, error: BaseException) -> SitecrawlError:
    if isinstance(error, SitecrawlError):
        return error
    return CrawlError(f"{component} raised {error!r}, so the old files stay; mend it, and run the same command again.")


def private_address() -> FetchError:
    remedy = (
        "ask the user to start the MCP server with --allow-private"
        if current_guard().public_only
        else "a public site may not lead there, so to crawl that address, give it as the start URL"
    )
    return FetchError(Outcome.OUT_OF_SCOPE, "it is a private or loopback address", remedy)


def too_large() -> FetchError:
    return FetchError(Outcome.TOO_LARGE, "over the size limit", "start from a smaller one")


def status_error(status: int) -> FetchError:
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    detail = f"HTTP {status}{phrase}"
    if is_client_error(status) and status not in _WORTH_RETRYING:
        remedy = REFUSES_SCRIPTS if status in REFUSALS else "check the address"
        return FetchError(Outcome.HTTP_ERROR, detail, remedy, status=status)
    return FetchError.transient(detail, status=status)
