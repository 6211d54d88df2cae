"""Every private name of Scrapy and Twisted that we use. pyproject.toml holds both to the releases that were tested.

| Name | Why there is no public way |
|---|---|
| The handler's `_pool` | Twisted would send a request again at once after a dropped connection, without the delay. |
| `_factory`, the `_Lenient` classes, `_parser`, `ParseError` | Twisted refuses headers that browsers read. |
| `_contextFactory`, `_get_creator_context` | Scrapy has no setting for root certificates. |

These are public by name, but not documented: the scraper's `itemproc`, `slot`, `enqueue_scrape` and
`start_itemproc_async`; and the `config`, `browser` and `browser_provider` of scrapy-playwright's handler.
"""

import re
from pathlib import Path
from typing import Any

from scrapy.core.downloader.contextfactory import _get_creator_context
from scrapy.core.downloader.handlers import http11
from twisted.web._newclient import ParseError
from twisted.web.client import BrowserLikePolicyForHTTPS

from sitecrawl.network import root_files

__all__ = ["ParseError", "never_resend", "read_headers_as_browsers_do", "trust_our_roots"]

# Chromium's limit for all of a response's headers.
MAX_HEADER_BYTES = 256 * 1024
_TOKEN = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_CONTENT_LENGTH = re.compile(rb"\d+(?:\s*,\s*\d+)*")


def never_resend(handler: http11.HTTP11DownloadHandler) -> None:
    handler._pool.retryAutomatically = False


def read_headers_as_browsers_do(handler: http11.HTTP11DownloadHandler) -> None:
    handler._pool._factory = _ClientFactory


def trust_our_roots(handler: http11.HTTP11DownloadHandler, ca_file: Path | None) -> None:
    policy: Any = _PolicyWithRoots(handler._contextFactory, ca_file)
    handler._contextFactory = policy


def is_valid_header(name: bytes, value: bytes) -> bool:
    if name == b"content-length":
        return _CONTENT_LENGTH.fullmatch(value) is not None
    if name == b"transfer-encoding":
        return bool(value) and not value.lower().startswith(b"identity")
    return _TOKEN.fullmatch(name) is not None


class _Parser(http11._LenientHTTPClientParser):
    MAX_LENGTH = MAX_HEADER_BYTES

    def headerReceived(self, name: bytes, value: bytes) -> None:  # noqa: N802
        """A header that is not valid is skipped. Without a valid length, the body ends with the connection."""
        name = name.strip().lower()
        if is_valid_header(name, value):
            super().headerReceived(name, value)  # type: ignore[no-untyped-call]

    def lineLengthExceeded(self, line: bytes) -> None:  # noqa: N802
        raise ParseError(f"a header line is longer than {MAX_HEADER_BYTES // 1024} KiB", b"")  # type: ignore[no-untyped-call]


class _Protocol(http11._LenientHTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        response = super().request(request)
        # Twisted names its parser's class in the method above, so Scrapy replaces it in this way too.
        self._parser.__class__ = _Parser
        return response


class _ClientFactory(http11._LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> _Protocol:  # noqa: N802
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]


class _PolicyWithRoots(BrowserLikePolicyForHTTPS):
    """Wraps Scrapy's policy. Loading the roots is slow, so it is done once for a host."""

    def __init__(self, policy: Any, ca_file: Path | None) -> None:
        self._policy = policy
        self._files = root_files(ca_file)
        self._creators: dict[bytes, Any] = {}

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:  # noqa: N802
        if hostname not in self._creators:
            creator = self._policy.creatorForNetloc(hostname, port)
            for path in self._files:
                _get_creator_context(creator).load_verify_locations(path)
            self._creators[hostname] = creator
        return self._creators[hostname]
