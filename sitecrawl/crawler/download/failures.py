"""Turns the exceptions of Scrapy, Twisted and OpenSSL into FetchErrors."""

from collections.abc import Iterator
from traceback import walk_tb

from OpenSSL import SSL
from scrapy import exceptions
from service_identity import CertificateError, VerificationError
from twisted.internet.error import ConnectError
from twisted.python.failure import Failure

from sitecrawl.crawler.download.internals import ParseError
from sitecrawl.crawler.download.resolver import current_guard
from sitecrawl.crawler.errors import TRY_AGAIN, FetchError, UnreachableError, bug_in, private_address, too_large
from sitecrawl.crawler.signals import logger
from sitecrawl.errors import CrawlError
from sitecrawl.models import Outcome
from sitecrawl.web.urls import host_of

_HOOKS = (
    "process_request",
    "process_response",
    "process_exception",
    "parse",
    "process_spider_input",
    "process_spider_output",
    "process_spider_output_async",
    "get_processed_item",
    "get_processed_request",
)
# The names that OpenSSL gives its errors.
_BAD_CERTIFICATE = {"certificate verify failed"}
_NOT_TLS = {"wrong version number", "record layer failure", "packet length too long", "unknown protocol"}


def as_fetch_error(error: BaseException, url: str) -> FetchError:
    """Translates what a download handler or a downloader middleware raised for `url`.

    Raises CrawlError for a bug in a user's middleware: it would fail every page, and no retry would help.
    """
    match error:
        case CrawlError():
            raise error
        case FetchError():
            return error
        case exceptions.DownloadCancelledError():
            return too_large()
        # HttpCompressionMiddleware raises this for a body that unpacks past DOWNLOAD_MAXSIZE.
        case exceptions.IgnoreRequest() if isinstance(error.__cause__, ValueError):
            return too_large()
        case exceptions.IgnoreRequest():
            return FetchError(Outcome.DROPPED, str(error) or "by a downloader middleware", "check your middlewares")
        case exceptions.CannotResolveHostError() if current_guard().has_refused(host_of(url)):
            return private_address()
        case _ if is_from_a_users_middleware(error):
            logger.error("A middleware raised an error for %s", url, exc_info=error)
            raise bug_in("A middleware", error) from error
        case _:
            return _tls_error(error) or _network_error(error)


def is_from_a_users_middleware(error: BaseException) -> bool:
    """Judged by the traceback, since the error's type can be the same as a network error's."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    if any(frame.f_code.co_name == "download_request" for frame in frames):
        return False
    modules = [frame.f_globals["__name__"] for frame in frames if frame.f_code.co_name in _HOOKS]
    hooks = [module for module in modules if not module.startswith("scrapy.core.")]
    if not hooks:
        # Scrapy could not call the hook, or refused what it returned.
        return isinstance(error, TypeError)
    return not hooks[-1].startswith(("scrapy.", "sitecrawl."))


def _tls_error(error: BaseException) -> FetchError | None:
    causes = list(_causes(error))
    # pyOpenSSL gives a list of (library, function, reason).
    stacks = [cause.args[0] for cause in causes if type(cause) is SSL.Error and cause.args]
    reasons = {entry[-1] for stack in stacks for entry in stack}
    if reasons & _BAD_CERTIFICATE or any(isinstance(cause, CertificateError | VerificationError) for cause in causes):
        remedy = "mend the certificate, or name the authority that signed it with --ca-file"
        return FetchError(Outcome.FAILED, "its TLS certificate is untrusted, expired or for another name", remedy)
    if reasons & _NOT_TLS:
        return FetchError(Outcome.FAILED, "it does not speak TLS", "write the address with http://")
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Twisted keeps the errors behind one of its own in a list of Failures."""
    if error is not None:
        yield error
        for reason in getattr(error, "reasons", ()):
            yield from _causes(reason.value if isinstance(reason, Failure) else reason)
        yield from _causes(error.__cause__)


def _network_error(error: BaseException) -> FetchError:
    match error:
        case exceptions.CannotResolveHostError():
            return FetchError(Outcome.FAILED, "no such host", "check the spelling of the address, and your network")
        case exceptions.DownloadConnectionRefusedError():
            return UnreachableError("connection refused")
        case exceptions.DownloadTimeoutError():
            return FetchError.transient("timed out", f"{TRY_AGAIN}, or raise --timeout")
        case exceptions.ResponseDataLossError():
            return FetchError.transient("the answer was cut short")
        case exceptions.DownloadFailedError():
            return _invalid_http(error) or FetchError.transient("the connection was dropped")
        case ConnectError():
            return UnreachableError("cannot connect")
        case _:
            logger.error("A download raised an unexpected error", exc_info=error)
            return FetchError.transient(f"unreadable answer: {error or type(error).__name__}")


def _invalid_http(error: BaseException) -> FetchError | None:
    for cause in _causes(error):
        if isinstance(cause, ParseError | ValueError | KeyError):
            why = cause.args[0] if cause.args else type(cause).__name__
            return FetchError.transient(f"its answer is not valid HTTP: {why}", "check the address and its port")
    return None
