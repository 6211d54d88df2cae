"""Adds the user's headers, login and cookies, for the start origin only."""

import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from w3lib.http import basic_auth_header

from sitecrawl.crawler.option_settings import options_in
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.options import FetchOptions
from sitecrawl.options.cookie_file import Cookie, read_cookies
from sitecrawl.scope import is_within
from sitecrawl.web.headers import cookie_pairs
from sitecrawl.web.urls import host_of, is_loopback, origin_of


class CredentialsMiddleware:
    """Applies --header, --auth and --cookie-file."""

    def __init__(self, crawler: Crawler, options: FetchOptions) -> None:
        self._crawler = crawler
        origin = origin_of(options.start_url)
        self._origins = {origin, origin.replace("http://", "https://")}
        self._headers = {name: value.strip() for name, _, value in (line.partition(":") for line in options.header)}
        if options.auth:
            user, _, password = options.auth.partition(":")
            self._headers["Authorization"] = basic_auth_header(user, password, "utf-8").decode()
        self._host = host_of(options.url)
        in_file = read_cookies(options.cookie_file) if options.cookie_file else []
        current = (cookie for cookie in in_file if cookie.is_for(self._host) and not _has_expired(cookie))
        # Of two cookies with one name the later is sent, so sort the longer path last.
        self._cookies = sorted(current, key=lambda cookie: len(cookie.path))
        self._may_warn = bool(options.cookie_file)
        self._is_loopback = is_loopback(options.url)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_in(crawler.settings)
        if not options or not (options.header or options.auth or options.cookie_file) or "://" not in options.url:
            raise NotConfigured
        return cls(crawler, options)

    def process_request(self, request: Request) -> None:
        if origin_of(request.url) not in self._origins:
            return
        # CookiesMiddleware has put the server's renewals in the header. They are newer than the user's, so they win.
        sent = (request.headers.get("Cookie") or b"").decode("latin-1")
        request.headers.update(self._headers)
        given = [cookie.pair for cookie in self._sendable(request.url) if is_within(request.url, cookie.path)]
        given += [value for name, value in self._headers.items() if name.lower() == "cookie"]
        if cookies := cookie_pairs(";".join([*given, sent])):
            request.headers["Cookie"] = "; ".join(cookies.values())

    def _sendable(self, url: str) -> list[Cookie]:
        """A secure cookie goes only over https, or to this machine, as in a browser."""
        is_secure = url.startswith("https:") or self._is_loopback
        cookies = [cookie for cookie in self._cookies if is_secure or not cookie.is_secure]
        if self._may_warn and not cookies:
            self._may_warn = False
            message = (
                "The cookie file's cookies are not sent over http; start from the https:// address"
                if self._cookies
                else f"The cookie file has no unexpired cookie for {self._host}; log in there, and export it again"
            )
            warn(self._crawler, Notice(message, urgent=True))
        return cookies


def _has_expired(cookie: Cookie) -> bool:
    """A session cookie has the time 0."""
    return 0 < cookie.expires < time.time()
