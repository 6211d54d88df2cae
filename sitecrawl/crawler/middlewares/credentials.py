"""Adds the user's headers, login and cookies, for the start origin only."""

import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from w3lib.http import basic_auth_header

from sitecrawl.crawler.option_settings import options_in
from sitecrawl.options import FetchOptions
from sitecrawl.options.access import read_cookies
from sitecrawl.web.scope import is_within
from sitecrawl.web.urls import host_of, origin_of


class CredentialsMiddleware:
    """Applies --header, --auth and --cookie-file."""

    def __init__(self, options: FetchOptions) -> None:
        origin = origin_of(options.start_url)
        self._origins = {origin, origin.replace("http://", "https://")}
        self._headers = {name: value.strip() for name, _, value in (line.partition(":") for line in options.header)}
        if options.auth:
            user, _, password = options.auth.partition(":")
            self._headers["Authorization"] = basic_auth_header(user, password, "utf-8").decode()
        host = f".{host_of(options.url)}"
        self._cookies = [
            cookie
            for cookie in (read_cookies(options.cookie_file) if options.cookie_file else ())
            if host.endswith(f".{cookie.domain.lstrip('.')}") and not 0 < (cookie.expires or 0) < time.time()
        ]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_in(crawler.settings)
        if not options or not (options.header or options.auth or options.cookie_file) or "://" not in options.url:
            raise NotConfigured
        return cls(options)

    def process_request(self, request: Request) -> None:
        if origin_of(request.url) not in self._origins:
            return
        # What the server has set since then is newer than what we were given.
        sent = (request.headers.get("Cookie") or b"").decode("latin-1")
        request.headers.update(self._headers)
        given = [
            f"{cookie.name}={cookie.value or ''}" for cookie in self._cookies if is_within(request.url, cookie.path)
        ]
        given += [value for name, value in self._headers.items() if name.lower() == "cookie"]
        pairs = (pair.strip() for text in (*given, sent) for pair in text.split(";") if pair.strip())
        if cookies := {pair.partition("=")[0]: pair for pair in pairs}:
            request.headers["Cookie"] = "; ".join(cookies.values())
