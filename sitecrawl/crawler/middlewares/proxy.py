"""Chooses each request's proxy, keeps it from private hosts, and names the proxy when that is what fails."""

import re
from http import HTTPStatus
from typing import Self

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, IgnoreRequest, NotConfigured
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.download.failures import as_fetch_error
from sitecrawl.crawler.download.resolver import current_guard, proxies_for
from sitecrawl.crawler.errors import FetchError, ProxyError, UnreachableError, private_address
from sitecrawl.crawler.fetch import retry_or_raise
from sitecrawl.crawler.option_settings import options_in, preview_map_in, site_on_disk_in
from sitecrawl.network import environment_proxies, proxy_for
from sitecrawl.options import FetchOptions
from sitecrawl.web.statuses import is_server_error
from sitecrawl.web.urls import absolute, site_of, without_login

_CHECK_THE_PROXY = "check --proxy, or else http_proxy, https_proxy and all_proxy"
# Scrapy gives the proxy's answer only in the text of its error.
_TUNNEL_STATUS = re.compile(r"'status': (\d+)")


class ProxyMiddleware:
    """Behind a proxy we never learn a host's address, so private hosts are recognized by their names."""

    def __init__(self, crawler: Crawler, options: FetchOptions) -> None:
        self._crawler = crawler
        self._given = options.proxy
        self._from_environment = environment_proxies() if crawler.settings.getbool("HTTPPROXY_ENABLED") else {}
        self._preview_map = preview_map_in(crawler.settings)
        self._site_on_disk = site_on_disk_in(crawler.settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_in(crawler.settings)
        if options is None or not proxies_for(options):
            raise NotConfigured
        return cls(crawler, options)

    def process_request(self, request: Request) -> None:
        if not current_guard().allows_url(request.url):
            raise private_address()
        if site_of(request.url) == self._site_on_disk or (meta.PROXY in request.meta and not self._given):
            return
        url = self._preview_map.to_preview(request.url)
        proxy = self._given or proxy_for(url, self._from_environment)
        if proxy:
            _check_usable(proxy, url)
        request.meta[meta.PROXY] = proxy

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED and (proxy := request.meta.get(meta.PROXY)):
            raise _refusal(_name(proxy), response.status)
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not (proxy := request.meta.get(meta.PROXY)) or isinstance(exception, IgnoreRequest):
            return None
        return retry_or_raise(self._crawler, request, _failure(_name(proxy), exception, request.url))


def _check_usable(proxy: str, url: str) -> None:
    """Raises ProxyError."""
    if absolute(proxy) is None:
        raise ProxyError(f"the proxy {_name(proxy)} has no valid host or port", _CHECK_THE_PROXY)
    # Scrapy cannot tunnel TLS inside TLS, so an https:// proxy works only for http:// URLs.
    schemes = ("http://", "https://") if url.lower().startswith("http://") else ("http://",)
    if not proxy.lower().startswith(schemes):
        remedy = "name an http:// proxy with --proxy, or add the site's host to no_proxy"
        raise ProxyError(f"the environment's proxy {_name(proxy)} is not an HTTP proxy", remedy)


def _name(proxy: str) -> str:
    return without_login(proxy).rstrip("/")


def _failure(proxy: str, exception: Exception, url: str) -> FetchError:
    if isinstance(exception, TunnelError):
        if status := _TUNNEL_STATUS.search(str(exception)):
            return _refusal(proxy, int(status[1]))
        return ProxyError(f"the proxy {proxy} does not speak HTTP", _CHECK_THE_PROXY, is_transient=True)
    error = as_fetch_error(exception, url)
    # We resolve and connect to only the proxy, so a DNS or connection error is the proxy's, not the site's.
    if isinstance(exception, CannotResolveHostError) or isinstance(error, UnreachableError):
        return ProxyError(f"cannot reach the proxy {proxy}: {error}", _CHECK_THE_PROXY, is_transient=True)
    if error.is_transient:
        return UnreachableError(f"{error}, through the proxy {proxy}", f"{_CHECK_THE_PROXY}; or {error.remedy}")
    return error


def _refusal(proxy: str, status: int) -> FetchError:
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        remedy = "give it in the proxy's address, as in SITECRAWL_PROXY=http://USER:PASSWORD@host:3128"
        return ProxyError(f"the proxy {proxy} wants a valid login: HTTP 407", remedy)
    if is_server_error(status):
        return UnreachableError(
            f"the proxy {proxy} cannot reach it: HTTP {status}", "check the site's address, and that it is up"
        )
    remedy = "ask who runs the proxy, or add the site's host to no_proxy"
    return ProxyError(f"the proxy {proxy} refuses to connect to it: HTTP {status}", remedy)
