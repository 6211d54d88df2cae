"""robots.txt (RFC 9309).

Protego matches the paths, but we choose the group: Protego would apply `User-agent: site` to `sitecrawl`.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self
from urllib.parse import quote

from protego import Protego

from sitecrawl.web.encodings import decode_utf8, split_lines
from sitecrawl.web.urls import has_web_scheme

MAX_BYTES = 500 * 1024

_LONGEST_AGENT = 500
_LINE = re.compile(r"\s*(user[- ]agent|crawl[- ]delay|request[- ]rate|[a-z][a-z-]*)(?:\s*:|\s)(.*)", re.IGNORECASE)
_HTML_STARTS = (b"<!doctype", b"<html", b"<head", b"<title", b"<body", b"<h1")
_SPELLINGS = {
    "useragent": "user-agent",
    "sitemaps": "sitemap",
    "site-map": "sitemap",
    **dict.fromkeys(("dissallow", "dissalow", "disalow", "diasllow", "disallaw"), "disallow"),
}
# RFC 9309 lets only Allow and Disallow end a run of User-agent lines. An owner who writes a Crawl-delay
# for `*` and then bans one bot does not mean to ban everyone, so the other lines of a group end it too.
_GROUP_FIELDS = {"allow", "disallow", "crawl-delay", "request-rate", "content-signal", "content-usage"}
_SECONDS = re.compile(r"(\d*[.,]?\d+(?:e\d{1,2})?)\s*(?:s|secs?|seconds?)?", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s;)]*|[^\s;(]+@[^\s;)]+")
# A crawler's user agent may start with `Mozilla`, like a browser's. Its own name then stands in one of these places,
# the most reliable first: after `compatible;`, before a version, or outside the parentheses.
_OWN_NAMES = (r"compatible\s*[;,]\s*([\w-]+)", r"([\w-]+)/v?\d", r"(?<=\s)([a-z][\w-]*)(?![^(]*\))")
_BROWSER_PRODUCTS = {
    *("mozilla", "applewebkit", "khtml", "gecko", "trident", "like", "version", "mobile", "build", "ubuntu"),
    *("chrome", "headlesschrome", "chromium", "crios", "safari", "firefox", "fxios", "opr", "samsungbrowser"),
    *("msie", "edg", "edge", "edga", "edgios"),
}


def product_token(user_agent: str) -> str:
    """The name that robots rules know an agent by.

    `sitecrawl/1.0 (+url)` gives `sitecrawl`, and `Mozilla/5.0 (compatible; ExampleBot/0.1)` gives `examplebot`.
    """
    text = user_agent.strip().lower()
    first = re.split(r"[^a-z0-9_-]", text, maxsplit=1)[0]
    if first != "mozilla":
        return first
    text = _ADDRESS.sub("", text[:_LONGEST_AGENT])
    names = (name for pattern in _OWN_NAMES for name in re.findall(pattern, text))
    return next((name for name in names if name not in _BROWSER_PRODUCTS), first)


def path_matches(pattern: str, url: str) -> bool:
    """Whether a path pattern of robots.txt, with its `*` and `$`, matches `url`."""
    return not _only_rule(pattern).can_fetch(url, "*")


def is_robots_txt(body: bytes) -> bool:
    """True also for an empty file or one of only comments. False for a page or an error message."""
    if all(map(_is_blank_or_comment, body.split(b"\n"))):
        return True
    if body.lstrip().lower().startswith(_HTML_STARTS):
        return False
    return any(_is_a_record(name, value) for name, value in _lines(body))


def _is_blank_or_comment(line: bytes) -> bool:
    return not line.removeprefix(BOM_UTF8).partition(b"#")[0].strip()


def _is_a_record(name: str, value: str) -> bool:
    return name in ("user-agent", "sitemap") or _is_a_license(name, value)


def _is_a_license(name: str, value: str) -> bool:
    return name == "license" and has_web_scheme(value)


@lru_cache(maxsize=16_384)
def _only_rule(pattern: str) -> Protego:
    return _protego(("disallow", pattern))


@dataclass(frozen=True)
class Robots:
    """What one robots.txt asks of one agent. With no arguments, it asks nothing."""

    group: tuple[tuple[str, str], ...] = ()
    sitemaps: tuple[str, ...] = ()
    licenses: tuple[str, ...] = ()
    """The URLs of its RSL `License:` lines, which hold for every agent."""

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> Self:
        lines = list(_lines(body))
        sitemaps = dict.fromkeys(value for name, value in lines if name == "sitemap" and value)
        licenses = dict.fromkeys(value for name, value in lines if _is_a_license(name, value))
        return cls(_group_for(product_token(user_agent), lines), tuple(sitemaps), tuple(licenses))

    def forbids(self, url: str) -> str | None:
        """The line that disallows `url`, or None if it may be fetched."""
        if self._rules.can_fetch(url, "*"):
            return None
        paths = [value for name, value in self.group if name == "disallow" and value and path_matches(value, url)]
        return f"Disallow: {max(paths, key=len)}"

    @cached_property
    def delay(self) -> float:
        """Seconds between requests: the longest that any Crawl-delay or Request-rate line asks for."""
        asked = [0.0]
        for name, value in self.group:
            if name == "crawl-delay" and (seconds := _SECONDS.fullmatch(value)):
                asked.append(float(seconds[1].replace(",", ".")))
            elif name == "request-rate" and (rate := _protego((name, value)).request_rate("*")):
                asked.append(rate.seconds / rate.requests)
        return max(asked)

    @cached_property
    def _rules(self) -> Protego:
        return _protego(*self.group)


def _lines(body: bytes) -> Iterator[tuple[str, str]]:
    if len(body) > MAX_BYTES:
        # The last, partial line is dropped, since half a path would be another rule.
        body = body[: max(body.rfind(end, 0, MAX_BYTES + 1) for end in (b"\n", b"\r")) + 1]
    text = decode_utf8(body).lstrip("\ufffd")  # Some files begin with half a byte-order mark.
    for raw in split_lines(text):
        if line := _LINE.match(raw.partition("#")[0]):
            name = line[1].lower().replace(" ", "-")
            yield _SPELLINGS.get(name, name), line[2].strip()


def _group_for(token: str, lines: list[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """The lines of every group that names `token`, or else of every `*` group."""
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: set[str] = set()
    in_heading = False
    for name, value in lines:
        if name == "user-agent":
            if not in_heading:
                agents = set()
            in_heading = True
            agent = "*" if value.split()[:1] == ["*"] else product_token(value)
            if agent and agent in (token, "*"):
                agents.add(agent)
                groups.setdefault(agent, [])
        elif name in _GROUP_FIELDS:
            in_heading = False
            for agent in agents:
                groups[agent].append((name, value))
    return tuple(groups.get(token, groups.get("*", [])))


def _protego(*lines: tuple[str, str]) -> Protego:
    return Protego.parse("User-agent: *\n" + "".join(f"{name}: {_one_line(value)}\n" for name, value in lines))


def _one_line(value: str) -> str:
    """Percent-encodes white space other than " ". Protego would end the line at U+2028 and the like."""
    if value.isprintable():
        return value
    return "".join(quote(character, safe=" ") if character.isspace() else character for character in value)
