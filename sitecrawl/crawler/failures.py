"""Why a request got no usable answer, in a user's words."""

import re
from http import HTTPStatus

from scrapy import exceptions
from twisted.internet.error import ConnectError

from sitecrawl.crawler.resolver import guard
from sitecrawl.errors import CrawlError
from sitecrawl.models import Outcome, Verdict

REFUSES_SCRIPTS = (
    "the server refuses scripts like this one, so ask its owner for access, or log in with --auth or --header"
)
TRY_AGAIN = "try again later"

_CHECK_THE_SERVER = "check the address, and that the server is running"
_NETWORK_FAILURES: list[tuple[type[Exception], str, str]] = [
    (exceptions.CannotResolveHostError, "no such host", "check the spelling of the address, and your network"),
    (exceptions.DownloadConnectionRefusedError, "connection refused", _CHECK_THE_SERVER),
    (exceptions.DownloadTimeoutError, "timed out", f"{TRY_AGAIN}, or raise --timeout"),
    (exceptions.ResponseDataLossError, "the answer was cut short", TRY_AGAIN),
    (exceptions.DownloadFailedError, "the connection was dropped", TRY_AGAIN),
    (ConnectError, "cannot connect", _CHECK_THE_SERVER),
]
_BAD_CERTIFICATE = re.compile(r"certificate|VerificationError", re.IGNORECASE)
_NOT_TLS = re.compile(r"wrong version number|record layer failure|packet length too long|unknown protocol")


class FetchError(exceptions.IgnoreRequest):
    """One URL has no usable answer. The crawl goes on without it."""

    def __init__(self, outcome: Outcome, detail: str, remedy: str) -> None:
        super().__init__(detail)
        self.verdict = Verdict(outcome, detail)
        self.remedy = remedy

    @classmethod
    def failed(cls, detail: str, remedy: str = TRY_AGAIN) -> "FetchError":
        return cls(Outcome.FAILED, detail, remedy)

    @property
    def is_transient(self) -> bool:
        return self.remedy.startswith(TRY_AGAIN) or self.remedy == _CHECK_THE_SERVER

    def fatal(self, url: str) -> CrawlError:
        """For a URL that the work cannot do without."""
        return CrawlError(f"Cannot read {url} ({self}); {self.remedy}.")


class HostRefusesError(CrawlError, exceptions.IgnoreRequest):
    """A host wants no more requests, so the crawl ends."""


def as_fetch_error(error: BaseException) -> FetchError:
    if isinstance(error, FetchError):
        return error
    text = f"{error} {error.__cause__!r}"
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in text:
        return too_large()
    if _BAD_CERTIFICATE.search(text) and isinstance(error, exceptions.DownloadFailedError):
        remedy = "mend the certificate, or name the authority that signed it with --ca-file"
        return FetchError(Outcome.FAILED, "its TLS certificate is untrusted, expired or for another name", remedy)
    if isinstance(error, exceptions.CannotResolveHostError) and any(host in text for host in guard.refused_hosts):
        return inward_error()
    if _NOT_TLS.search(text):
        return FetchError(Outcome.FAILED, "it does not speak TLS", "write the address with http://")
    for kind, detail, remedy in _NETWORK_FAILURES:
        if isinstance(error, kind):
            return FetchError(Outcome.FAILED, detail, remedy)
    return FetchError(Outcome.FAILED, f"unreadable answer: {error or type(error).__name__}", TRY_AGAIN)


def inward_error() -> FetchError:
    remedy = "start from that address itself (for the MCP server, start it with --allow-private)"
    return FetchError(Outcome.OUT_OF_SCOPE, "it is a private or loopback address", remedy)


def too_large() -> FetchError:
    return FetchError(Outcome.TOO_LARGE, "over the size limit", "start from a smaller one")


def status_error(status: int) -> FetchError:
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    detail = f"HTTP {status}{phrase}"
    if status in (401, 403, 406, 451):
        return FetchError(Outcome.HTTP_ERROR, detail, REFUSES_SCRIPTS)
    if 400 <= status < 500 and status not in (408, 429):
        return FetchError(Outcome.HTTP_ERROR, detail, "check the address")
    return FetchError(Outcome.FAILED, detail, TRY_AGAIN)
