"""Sends back only the cookies that a site refuses pages without, so that our visits never change what it shows."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import NamedTuple, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from selectolax.lexbor import LexborHTMLParser

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.option_settings import options_in
from sitecrawl.events import Notice
from sitecrawl.rules.url_keys import url_key
from sitecrawl.web.compression import GZIP_MAGIC, DamagedError, unpack
from sitecrawl.web.headers import cookie_pairs
from sitecrawl.web.statuses import NOT_AUTHORIZED, TEMPORARY_REDIRECTS, is_error
from sitecrawl.web.urls import origin_of, path_of, resolve, segments_of

Names = frozenset[str]

# Laravel's and IIS's statuses for a session that has ended.
_PAGE_EXPIRED, _LOGIN_TIMEOUT = 419, 440
_REFUSALS = (HTTPStatus.BAD_REQUEST, *NOT_AUTHORIZED, HTTPStatus.PRECONDITION_FAILED, _PAGE_EXPIRED, _LOGIN_TIMEOUT)
_REDIRECT_FOR_COOKIES = re.compile(
    r"cookie|consent|session|denied|log[-_]?in|sign[-_]?in|^(?:\w+://[^/]+)?/(?:\?|$)", re.IGNORECASE
)
_ASKS_FOR_COOKIES = re.compile(
    rb"(?:enable|allow|requires?|needs?) cookies|cookies (?:are|must be) (?:required|disabled|enabled)", re.IGNORECASE
)
_MAX_BYTES_OF_A_REFUSAL = 200_000
_WORDS_IN_A_REFUSAL = 100
# Cookies go to a whole folder once this many of its pages needed them. One page may be just a language switch, whose
# cookie would change the others.
_PAGES_FOR_A_FOLDER = 2
_EVERYWHERE = "*"
_SENT_BACK = "The site refuses requests without its cookie, so it is sent back; nothing needs doing"


@dataclass
class _Jars:
    """The cookies of one origin."""

    own: CookieJar = field(default_factory=CookieJar)
    """Always sent: the site's renewals of the user's cookies, or with --cookies every cookie that the site sets."""
    withheld: CookieJar = field(default_factory=CookieJar)
    needed: dict[str, Names] = field(default_factory=dict)
    """The names of the withheld cookies that are sent after all, by the first folder of the path."""
    lifted: dict[tuple[str, Names], set[str]] = field(default_factory=dict)
    """For each top folder and set of cookie names, the URLs that were refused until those cookies were sent."""
    setters: set[str] = field(default_factory=set)
    """The URLs, without their query, that set a cookie and redirect."""
    refused_anyway: set[tuple[int, str, Names]] = field(default_factory=set)
    """The (status, top folder, cookie names) of trials that were still refused, so that none is repeated."""


class Trial(NamedTuple):
    """A retry of a refused request. To find the fewest cookies needed, all are sent first, then each is left out."""

    sent: Names
    doubtful: tuple[str, ...]
    """The cookies that no retry has left out yet."""
    best: tuple[Names, Response] | None = None
    """The fewest cookies that the site has accepted so far, and its response to them."""


class CookiesMiddleware:
    """Withholds the site's cookies, except for renewals of the user's own. --cookies sends back all."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._keeps_all = bool((options := options_in(crawler.settings)) and options.cookies)
        self._jars = defaultdict[str, _Jars](_Jars)
        crawler.signals.connect(self._send_what_folders_need, signals.batch_fetched)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if request.meta.get(meta.DONT_MERGE_COOKIES):
            return
        jars = self._jars[origin_of(request.url)]
        for name, value in _cookies_given_to(request):
            jars.own.extract_cookies(Response(request.url, headers={"Set-Cookie": f"{name}={value}; Path=/"}), request)
        cookies = _cookies_for(request, jars.own)
        if wanted := _withheld_to_send(request, jars):
            cookies |= {name: pair for name, pair in _cookies_for(request, jars.withheld).items() if name in wanted}
        request.headers.pop("Cookie", None)
        if cookies:
            request.headers["Cookie"] = "; ".join(cookies.values())

    def process_response(self, request: Request, response: Response) -> Response | Request:
        if request.meta.get(meta.DONT_MERGE_COOKIES):
            return response
        jars = self._jars[origin_of(request.url)]
        self._store(request, response, jars)
        is_refused = len(jars.withheld) > 0 and _may_want_cookies(request, response, jars)
        if trial := request.meta.pop(meta.COOKIE_TRIAL, None):
            return self._after_trial(request, response, trial, is_refused=is_refused)
        return _first_trial(request, response, jars) if is_refused else response

    def _store(self, request: Request, response: Response, jars: _Jars) -> None:
        if "Set-Cookie" not in response.headers:
            return
        is_a_redirect = "Location" in response.headers or "Refresh" in response.headers
        if is_a_redirect:
            jars.setters.add(_address_of(request.url))
        # A redirect renews none of the user's cookies: it may be a language switch, which would change every page.
        renewable: set[str] = set()
        if not is_a_redirect:
            renewable = _cookies_in(request).keys() - _withheld_to_send(request, jars)
        for cookie in jars.own.make_cookies(response, request):
            jar = jars.own if self._keeps_all or cookie.name in renewable else jars.withheld
            jar.set_cookie_if_ok(cookie, request)

    def _after_trial(
        self, request: Request, response: Response, trial: Trial, *, is_refused: bool
    ) -> Response | Request:
        jars, folder = self._jars[origin_of(request.url)], _top_folder(request.url)
        best = trial.best if is_refused or is_error(response.status) else (trial.sent, response)
        if best is None:
            jars.refused_anyway.add((response.status, folder, trial.sent))
            return response
        names, answer = best
        if trial.doubtful and len(names) > 1:
            return _with_trial(request, Trial(names - {trial.doubtful[0]}, trial.doubtful[1:], best))
        url = request.meta.get(meta.FRONTIER_URL)
        if url and url.wave.depth:
            jars.lifted.setdefault((folder, names), set()).add(url.key)
        else:  # What the start page or robots.txt needs, the whole site is taken to need.
            self._send_from_now_on(names, origin_of(request.url), _EVERYWHERE)
        return answer

    def _send_what_folders_need(self) -> None:
        """Runs only between batches, so that the order of the responses does not change which cookies are sent."""
        for origin, jars in self._jars.items():
            for (folder, names), urls in jars.lifted.items():
                if len(urls) >= _PAGES_FOR_A_FOLDER:
                    self._send_from_now_on(names, origin, folder)

    def _send_from_now_on(self, names: Names, origin: str, folder: str) -> None:
        needed = self._jars[origin].needed
        known = needed.get(folder, Names())
        needed[folder] = known | names
        for name in sorted(names - known):
            signals.warn(self._crawler, Notice(_SENT_BACK, f"{name} of {origin}"))


def _first_trial(request: Request, response: Response, jars: _Jars) -> Response | Request:
    sent = _cookies_in(request)
    names = Names(name for name, pair in _cookies_for(request, jars.withheld).items() if sent.get(name) != pair)
    if not names or (response.status, _top_folder(request.url), names) in jars.refused_anyway:
        return response
    return _with_trial(request, Trial(names, tuple(sorted(names))))


def _with_trial(request: Request, trial: Trial) -> Request:
    return request.replace(meta=request.meta | {meta.COOKIE_TRIAL: trial}, dont_filter=True)


def _withheld_to_send(request: Request, jars: _Jars) -> Names:
    trial: Trial | None = request.meta.get(meta.COOKIE_TRIAL)
    names = trial.sent if trial else Names()
    if not jars.needed:
        return names
    return names.union(jars.needed.get(_EVERYWHERE, ()), jars.needed.get(_top_folder(request.url), ()))


def _may_want_cookies(request: Request, response: Response, jars: _Jars) -> bool:
    """Whether the response is a refusal that sending a cookie might cure."""
    if "Location" in response.headers:
        return _redirects_for_cookies(request, response, jars)
    if response.status == HTTPStatus.OK:
        return _only_asks_for_cookies(response.body)
    return response.status in _REFUSALS


def _redirects_for_cookies(request: Request, response: Response, jars: _Jars) -> bool:
    location = header(response, "Location")
    target = resolve(location, request.url) or request.url
    sets_a_cookie = "Set-Cookie" in response.headers
    if url_key(target) == url_key(request.url):
        is_a_move = origin_of(target) != origin_of(request.url)  # Such as from http to https, or to `www`.
        return sets_a_cookie and not is_a_move
    if response.status not in TEMPORARY_REDIRECTS:
        return False
    if _address_of(target) in jars.setters and _address_of(target) != _address_of(request.url):
        return True
    # Neither is a refusal: a language switch sets a cookie as it redirects, and `/` often just leads to a start page.
    if sets_a_cookie or not segments_of(request.url):
        return False
    return bool(_REDIRECT_FOR_COOKIES.search(location))


def _only_asks_for_cookies(body: bytes) -> bool:
    if body.startswith(GZIP_MAGIC):
        with suppress(DamagedError):
            body = unpack(body, "gzip", _MAX_BYTES_OF_A_REFUSAL)
    if len(body) > _MAX_BYTES_OF_A_REFUSAL or not _ASKS_FOR_COOKIES.search(body):
        return False
    tree = LexborHTMLParser(body)
    tree.strip_tags(["script", "style", "noscript", "nav", "header", "footer"])
    text = tree.text(separator=" ").encode()
    return len(text.split()) < _WORDS_IN_A_REFUSAL and bool(_ASKS_FOR_COOKIES.search(text))


def _top_folder(url: str) -> str:
    first, slash, _ = path_of(url)[1:].partition("/")
    return first if slash else ""


def _address_of(url: str) -> str:
    return url.partition("?")[0]


def _cookies_for(request: Request, jar: CookieJar) -> dict[str, str]:
    if not len(jar):
        return {}
    jar.add_cookie_header(blank := Request(request.url))
    return _cookies_in(blank)


def _cookies_in(request: Request) -> dict[str, str]:
    return cookie_pairs((request.headers.get("Cookie") or b"").decode(errors="replace"))


def _cookies_given_to(request: Request) -> list[tuple[object, object]]:
    """Those that a subclass of the spider has put in `Request(cookies=...)`."""
    given = request.cookies
    if isinstance(given, dict):
        return list(given.items())
    return [(cookie["name"], cookie["value"]) for cookie in given]
