"""Keeps our secrets out of the URLs that the rest of the crawl sees, and so out of the snapshot and the files."""

import re
from collections.abc import Iterator
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.option_settings import options_in, preview_map_in
from sitecrawl.crawler.state import CrawlState
from sitecrawl.options import FetchOptions
from sitecrawl.rules.url_keys import url_key
from sitecrawl.rules.url_secrets import looks_random, remove_pairs, tokens_in, without_pairs
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.site_memory import save_token_urls, token_urls
from sitecrawl.web.headers import cookie_pairs
from sitecrawl.web.urls import resolve, site_of

_HEADERS_WITH_URLS = ("Location", "Refresh", "Link")


class UrlSecretsMiddleware:
    """Takes the start URL's token, the user's login and the site's session id out of the links in each answer.

    The token is put back into the request for each URL that had it.
    """

    def __init__(self, crawler: Crawler, options: FetchOptions) -> None:
        self._start_url, self._start_query = options.start_url, options.secret_query
        self._tokens = tokens_in(options.secret_query)
        self._preview_map = preview_map_in(crawler.settings)
        self._with_token: set[str] = set()
        self._run: Run | None = None
        crawler.signals.connect(self._recall, signals.run_started)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_in(crawler.settings)
        if options is None or "://" not in options.url:
            raise NotConfigured
        return cls(crawler, options)

    def process_request(self, request: Request) -> Request | None:
        if not self._tokens or meta.PUBLIC_URL in request.meta:
            return None
        # A site may trade the token for a cookie and redirect to the same URL without it. Adding it again would loop.
        is_sent_back = meta.EARLIER_SPELLINGS in request.meta and url_key(request.url) not in self._with_token
        if is_sent_back or (url := self.with_token(request.url)) == request.url:
            return None
        return request.replace(url=url, meta=request.meta | {meta.PUBLIC_URL: request.url}, dont_filter=True)

    def process_response(self, request: Request, response: Response) -> Response:
        url = request.meta.get(meta.PUBLIC_URL, request.url)
        secrets = list(_secret_patterns(request, response))
        if not (secrets or self._tokens):
            return response
        headers = response.headers.copy()
        for name in _HEADERS_WITH_URLS:
            if values := headers.getlist(name):
                headers.setlist(name, [self.without_token(remove_pairs(each, secrets)[0], url) for each in values])
        body = response.body
        if not body.startswith(b"%PDF-"):  # Removing bytes would break a PDF's offsets.
            body = self.without_token(remove_pairs(body, secrets)[0], url)
        public = response.replace(url=url, headers=headers, body=body)
        if url != request.url:
            public.request = request.replace(url=url)
            del public.request.meta[meta.PUBLIC_URL]
        return public

    def with_token(self, url: str) -> str:
        address, mark, route = url.partition("#")
        if not self._tokens:
            return url
        if address == self._start_url.partition("#")[0]:
            return f"{address.partition('?')[0]}?{self._start_query}{mark}{route}"
        if url_key(address) in self._with_token:
            separator = "&" if "?" in address else "?"
            return f"{address}{separator}{'&'.join(self._tokens)}{mark}{route}"
        return url

    def without_token(self, text: bytes, base: str) -> bytes:
        """Removes the token from the links in `text`, and records which had it, so that their requests get it back."""
        text, references = remove_pairs(text, map(re.escape, self._tokens))
        keys = set()
        for reference in references:
            written = reference.decode(errors="replace").replace("&amp;", "&")
            url = resolve(written, base)
            if url and site_of(url := self._preview_map.to_public(url)) == site_of(self._start_url):
                keys.add(url_key(without_pairs(url, self._tokens)))
        if self._run and keys - self._with_token:
            save_token_urls(self._run, keys - self._with_token)
        self._with_token |= keys
        return text

    def _recall(self, state: CrawlState) -> None:
        if self._tokens:
            self._run = state.run
            self._with_token |= token_urls(state.run)


def _secret_patterns(request: Request, response: Response) -> Iterator[str]:
    """Regexes for the query pairs that repeat a cookie or a login. Links can lose those: headers carry them."""
    login = (request.headers.get("Authorization") or b"").decode("latin-1").rpartition(" ")[2]
    if looks_random(login) and _mentions(response, login):
        yield rf"[\w.-]+={re.escape(login)}"
    sent = request.headers.getlist("Cookie")
    received = [line.partition(b";")[0] for line in response.headers.getlist("Set-Cookie")]
    for name, pair in cookie_pairs(b";".join([*sent, *received]).decode("latin-1")).items():
        value = pair.partition("=")[2]
        if looks_random(value) and _mentions(response, value):
            # A session id is removed under any parameter name. Any other cookie only under its own name: its value may
            # be a product's id, which other links need.
            is_a_session = "sess" in name.lower() or name.lower().endswith("sid")
            names = r"[\w.-]+" if is_a_session else re.escape(name)
            yield f"{names}={re.escape(value)}"


def _mentions(response: Response, value: str) -> bool:
    return value.encode("latin-1") in response.body or value in header(response, "Location")
