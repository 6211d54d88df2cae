"""What a site says about the use of its text by AI: Content-Signal, Content-Usage, TDMRep, RSL and robots tags."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.web.directives import addressed_to
from sitecrawl.web.robots import Robots, path_matches, product_token

_AI = ("ai-input", "ai-train")
# Content-Signal's names, then those of Content-Usage, with the names that earlier drafts of it used.
_PURPOSES = {
    "search": ("search",),
    "ai-input": ("ai-input",),
    "ai-train": ("ai-train",),
    **dict.fromkeys(("ai-use", "ai-output"), ("ai-input",)),
    **dict.fromkeys(("train-ai", "train-genai"), ("ai-train",)),
    **dict.fromkeys(("bots", "all"), ("search", *_AI)),
}
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_PREFERENCE = re.compile(r"([a-z-]+)\s*=\s*([^\s,;]*)")
_PREFERENCE_FIELDS = ("Content-Signal", "Content-Usage")

EVERY_PURPOSE = frozenset(("search", *_AI))
HEADERS = (*_PREFERENCE_FIELDS, "tdm-reservation")
TDM_FILE = "/.well-known/tdmrep.json"


class Signal(NamedTuple):
    """One statement about AI use: where it stands, and the purposes that it declines."""

    source: str
    declined: frozenset[str]


def robots_signals(robots: Robots, url: str) -> Iterator[Signal]:
    for field in _PREFERENCE_FIELDS:
        values = [value for name, value in robots.group if name == field.lower()]
        for value in _most_specific(values, url):
            yield Signal(f"robots.txt {field}: {value}", _declined(field, value.removeprefix(_path_in(value))))
    for address in robots.licenses:
        yield Signal(f"robots.txt License: {address}", frozenset())


def _most_specific(values: list[str], url: str) -> list[str]:
    """The values whose path is the longest that matches `url`. A value without a path matches every URL."""
    paths = {value: _path_in(value) for value in values}
    lengths = {value: len(path) for value, path in paths.items() if not path or path_matches(path, url)}
    longest = max(lengths.values(), default=0)
    return [value for value, length in lengths.items() if length == longest]


def _path_in(value: str) -> str:
    """The path that opens a value: `/blog/ ai-train=no` gives `/blog/`."""
    return value.split()[0] if value.startswith("/") else ""


def page_signals(headers: Iterable[tuple[str, str]], tags: Iterable[tuple[str, str]], agent: str) -> Iterator[Signal]:
    """From response headers and meta tags, as (name, value)."""
    token = product_token(agent)
    for name, value, where in [*((*pair, "") for pair in headers), *((*pair, "meta ") for pair in tags)]:
        if name in _PREFERENCE_FIELDS:
            yield Signal(f"{name}: {value}", _declined(name, value))
        elif name in ("X-Robots-Tag", "robots", token):
            directives = set(addressed_to(token, value))
            if ("noai", "") in directives:
                yield Signal(f"{where}{name}: {value}", frozenset(_AI))
            for rule in sorted(directives & {("nosnippet", ""), ("max-snippet", "0")}):
                yield Signal(f"{where}{name}: {':'.join(filter(None, rule))}", frozenset())


def declines_snippets(sources: Iterable[str]) -> bool:
    """Whether a page's recorded signals forbid a note or an excerpt."""
    return any(map(_is_a_snippet_rule, sources))


def _is_a_snippet_rule(source: str) -> bool:
    """`page_signals` records such a rule alone, without the other directives of its tag or header."""
    where, _, rule = source.partition(": ")
    return rule in ("nosnippet", "max-snippet:0") and where.startswith(("X-Robots-Tag", "meta "))


def tags_decline_snippets(tags: Iterable[tuple[str, str]]) -> bool:
    """For a page that is read alone, with no headers and no user agent."""
    return declines_snippets(signal.source for signal in page_signals([], tags, "sitecrawl"))


def asks_for_reference_only(sources: Iterable[str]) -> bool:
    """Whether a page's recorded signals hold `Content-Signal: use=reference`: excerpts and links, but no full text."""
    return any(_stated(source.partition("Content-Signal: ")[2]).get("use") == "reference" for source in sources)


def tdm_signal(
    rules: list[tuple[str, str]], url: str, headers: Iterable[tuple[str, str]], tags: Iterable[tuple[str, str]]
) -> Iterator[Signal]:
    """By TDMRep, a meta tag overrides a header, which overrides the first matching rule of the site's file."""
    stated = [("meta ", value) for name, value in tags if name == "tdm-reservation"]
    stated += [("", value) for name, value in headers if name == "tdm-reservation"]
    stated += [("tdmrep.json ", value) for location, value in rules if path_matches(location, url)]
    for where, value in stated:
        if value.strip() in ("0", "1"):
            yield Signal(f"{where}tdm-reservation: {value.strip()}", frozenset(_AI if "1" in value else ()))
            return


def tdm_rules(body: bytes) -> list[tuple[str, str]] | None:
    """(location, reservation) of each rule in a tdmrep.json. None if the file is not one."""
    try:
        if not isinstance(rules := json.loads(body), list):
            return None
        return [(str(rule["location"]), str(rule.get("tdm-reservation"))) for rule in rules if "location" in rule]
    except (ValueError, TypeError, RecursionError):
        return None


def _stated(preferences: str) -> dict[str, str]:
    return dict(_PREFERENCE.findall(preferences.lower()))


def _declined(field: str, preferences: str) -> frozenset[str]:
    """The last value of a name counts, and a name for one purpose overrides a name for all."""
    stated = _stated(preferences)
    if field == "Content-Signal" and stated.get("use") == "immediate":
        return EVERY_PURPOSE  # `use=immediate` allows no stored copy, for any purpose.
    answers = {name: _ANSWERS[value] for name, value in stated.items() if name in _PURPOSES and value in _ANSWERS}
    allowed: dict[str, bool] = {}
    # Later ones override earlier ones: broad names come first, and among equals a yes comes before a no.
    for name in sorted(answers, key=lambda name: (-len(_PURPOSES[name]), not answers[name])):
        allowed |= dict.fromkeys(_PURPOSES[name], answers[name])
    return frozenset(purpose for purpose, is_allowed in allowed.items() if not is_allowed)
