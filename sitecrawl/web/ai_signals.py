"""What a site says about the use of its text by AI: noai, Content-Signal, Content-Usage and tdm-reservation."""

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

HEADERS = ("Content-Signal", "Content-Usage", "tdm-reservation")
TDM_FILE = "/.well-known/tdmrep.json"


class Signal(NamedTuple):
    """One statement about AI use: where it stands, and the purposes that it declines."""

    source: str
    declined: frozenset[str]


def robots_signals(robots: Robots, url: str) -> Iterator[Signal]:
    """Of each field's lines, those with the longest matching path count."""
    for field in HEADERS[:2]:
        values = [value for name, value in robots.group if name == field.lower()]
        paths = {value: value.split()[0] if value.startswith("/") else "" for value in values}
        matching = {value: len(path) for value, path in paths.items() if not path or path_matches(path, url)}
        for value, length in matching.items():
            if length == max(matching.values()):
                yield Signal(f"robots.txt {field}: {value}", _declined(value[length:]))


def page_signals(headers: Iterable[tuple[str, str]], tags: Iterable[tuple[str, str]], agent: str) -> Iterator[Signal]:
    """From response headers and meta tags, as (name, value)."""
    token = product_token(agent)
    for name, value, where in [*((*pair, "") for pair in headers), *((*pair, "meta ") for pair in tags)]:
        if name in HEADERS[:2]:
            yield Signal(f"{name}: {value}", _declined(value))
        elif name in ("X-Robots-Tag", "robots", token) and ("noai", "") in addressed_to(token, value):
            yield Signal(f"{where}{name}: {value}", frozenset(_AI))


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
    """(location, reservation) of each rule in a tdmrep.json. None if it is none."""
    try:
        if not isinstance(rules := json.loads(body), list):
            return None
        return [(str(rule["location"]), str(rule.get("tdm-reservation"))) for rule in rules if "location" in rule]
    except (ValueError, TypeError, RecursionError):
        return None


def _declined(preferences: str) -> frozenset[str]:
    """The last value of a name counts, and a name for one purpose overrides a name for all."""
    stated = dict(_PREFERENCE.findall(preferences.lower()))
    allowed: dict[str, bool] = {}
    for name in sorted(stated, key=lambda name: (-len(_PURPOSES.get(name, ())), _ANSWERS.get(stated[name]) is False)):
        if stated[name] in _ANSWERS:
            allowed |= dict.fromkeys(_PURPOSES.get(name, ()), _ANSWERS[stated[name]])
    return frozenset(purpose for purpose, is_allowed in allowed.items() if not is_allowed)
