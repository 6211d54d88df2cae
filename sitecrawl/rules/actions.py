"""Links that act or cannot be a page, known without a request. When in doubt a link is a page."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from sitecrawl.models import Outcome, Verdict
from sitecrawl.rules.bot_checks import is_login_address
from sitecrawl.web.file_formats import FileFormat, format_of
from sitecrawl.web.urls import path_of, segments_of, site_of

LOG_IN, LOG_OUT = "log in", "log out"


class _Action(NamedTuple):
    name: str
    in_url: str
    """A whole segment of the path, or the value of a parameter like `action`."""
    label: str
    """The text of its control. It may also be a page's title, so it counts only with more evidence."""
    clear_label: str
    """A text that only a control has."""


_THIS = r"(?:this |the )?(?:page|article|post|item|entry|topic|comment|version|view)"
_ACTIONS = (
    _Action(
        LOG_OUT,
        r"(?:user)?(?:log|sign)[-_]?(?:out|off)",
        r"(?:log|sign) ?(?:out|off)|exit|leave",
        r"(?:log|sign)(?: me)?[ -]?(?:out|off)(?: [(\[].*| (?:of|from) \S+| \S+)?"
        r"|abmelden|ausloggen|(?:se )?déconne(?:xion|cter)|cerrar sesión",
    ),
    _Action("delete", r"delete|remove|destroy|trash", r"delete|remove|trash|x", rf"(?:delete|remove) {_THIS}"),
    _Action(
        "add to cart",
        r"add(?:[-_]?to[-_]?(?:cart|basket|bag|wishlist|compare))?|buy[-_]?now",
        r"add|buy(?: now)?",
        r"add to (?:my |your )?(?:cart|basket|bag|wish ?list|compare)(?: \W.*)?",
    ),
    _Action("edit", r"v?edit|editsection", r"edit|view source", rf"edit (?:{_THIS}|source|section)"),
    _Action("history", r"history|revisions", r"history|revisions", r"(?:view|page) history|old revisions"),
    _Action("page information", r"pageinfo", r"info", r"page information"),
    _Action("diff", r"diff", r"diff|compare", r"(?:show|view) (?:diff|changes)"),
    _Action("print", r"print(?:able|view)?", r"print", rf"print {_THIS}|(?:printable|printer.friendly) version"),
    _Action(
        "reply", r"reply|quote", r"reply|quote", r"(?:post (?:a )?|leave a )reply|(?:write|add) a (?:review|comment)"
    ),
    _Action("random page", r"random(?:[-_]?(?:page|article|post))?", r"surprise me", r"random (?:page|article|post)"),
)
_BY_URL, _BY_LABEL, _BY_CLEAR_LABEL = (
    re.compile("|".join(f"({action[column]})" for action in _ACTIONS), re.IGNORECASE) for column in (1, 2, 3)
)
_CHANGES = ("edit", "delete")
_COMMANDS = {"action", "do", "act", "op", "cmd", "task", "mode", "veaction"}
_SWITCHES = {"diff": "diff", "oldid": "history", "replytocom": "reply", "add-to-cart": "add to cart"}
_SWITCHES |= {"printable": "print", "print": "print", "add": "add to cart", "logout": LOG_OUT, "delete": "delete"}
# With another value, as in `print=harbour`, such a parameter may choose a page.
_IS_ON = re.compile(r"(?!0$)\w*\d\w*|true|yes|on|prev|next|cur|", re.IGNORECASE)
_COMMIT = re.compile(
    r"[/=](?:commits?|commitdiff|tree|blob|blame|(?:short)?log|diff|patch|plain|raw|refs|stats|compare|summary)\b"
    r".*\b[0-9a-f]{40}\b"
)
_A_TITLE = re.compile(r"\b(?:how|why|about|logging|signing)\b", re.IGNORECASE)
_RETURNS = re.compile(r"return_?(?:to|url)?|redirect_?(?:to|url)?|next|back(?:url)?|destination", re.IGNORECASE)
_WIKI_TOOL = re.compile(r"[/=]special:(?!mylanguage|allpages)(\w+)", re.IGNORECASE)
# A manual has pages called "delete" and "Sign out".
_MANUAL = re.compile(
    r"/(?:docs?|documentation|manual|guides?|api|reference|ref|cli|commands?|help|support|faq|kb|wiki|blog"
    r"|tutorials?|how-?to)/|\.html?$",
    re.IGNORECASE,
)
_ID = re.compile(r"(?!(?:19|20)\d\d$)\d+")
_FILE = re.compile(
    r"(?<!/api)(?<!/reference)(?<!/wiki)/[^/:]+\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|heic|mp[34]|m4[av]|og[gv]|wav"
    r"|flac|webm|mov|avi|mkv|zip|t?gz|bz2|xz|zst|tar|7z|rar|jar|whl|deb|rpm|dmg|exe|msi|iso|apk|woff2?|pdf|epub"
    r"|docx?|xlsx?|pptx?)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=10_000)
def file_type_of(url: str) -> str | None:
    """The extension of an image, a recording, an archive or the like. Wikis and code hosts have pages for files."""
    found = _FILE.search(unquote(path_of(url)))
    return found[1].lower() if found and "/blob/" not in url else None


@lru_cache(maxsize=10_000)
def action_in(url: str) -> str | None:
    """What the URL does, if it says so itself."""
    pairs = [(name.lower(), value) for name, value in parse_qsl(url.partition("?")[2], keep_blank_values=True)]
    if "pecial" in url and (tool := _WIKI_TOOL.search(unquote(url))):
        return _name(_BY_URL, tool[1]) or "a wiki's tool"
    if is_a_red_link(url):
        return None
    if _COMMIT.search(url):
        return "history"
    commands = [value for name, value in pairs if name in _COMMANDS]
    if name := next(filter(None, (_name(_BY_URL, command) for command in commands)), None):
        return name
    if name := next((_SWITCHES[name] for name, value in pairs if name in _SWITCHES and _IS_ON.fullmatch(value)), None):
        return name
    if any(_RETURNS.fullmatch(name) for name, _ in pairs):
        return LOG_IN if is_login_address(url) or "login" in commands else None
    return None


def is_a_red_link(url: str) -> bool:
    """A wiki's link to an article that did not exist when the link was cached. If it does now, this redirects."""
    return "redlink=1" in url and ":" not in unquote(url.partition("?")[2])


def refusal_of(url: str, labelled_as: str | None = None, formats: Container[FileFormat] = ()) -> Verdict | None:
    """`formats` are those besides HTML that give a page."""
    if (extension := file_type_of(url)) and format_of(url) not in formats:
        return Verdict(Outcome.NOT_HTML, f"a .{extension} file, by its URL")
    action = labelled_as or action_in(url)
    return Verdict(Outcome.EXCLUDED, f"an action ({action}), not a page; --allow-trap fetches it") if action else None


@lru_cache(maxsize=10_000)
def may_act(url: str, label: str) -> bool:
    """A quick test, for every link of every page."""
    return bool(_BY_CLEAR_LABEL.fullmatch(label) or _action_in_path(url))


def labelled_actions(page_url: str, labels: Mapping[str, str], links: list[str]) -> Iterator[tuple[str, str]]:
    """(URL, name) of the links that act, by their `labels`. `links` are all those of the page."""
    in_folder = defaultdict[str, list[str]](list)
    for url in links if labels else ():
        in_folder[url.partition("?")[0].rstrip("/").rpartition("/")[0]].append(url)
    for url, label in labels.items():
        siblings = in_folder[url.partition("?")[0].rstrip("/").rpartition("/")[0]]
        if site_of(url) == site_of(page_url) and url != page_url and (name := _judge(url, label, page_url, siblings)):
            yield url, name


def is_in_a_manual(url: str) -> bool:
    return "?" not in url and bool(_MANUAL.search(path_of(url)))


def _judge(url: str, label: str, page_url: str, siblings: list[str]) -> str | None:
    name, clear = _action_in_path(url), _name(_BY_CLEAR_LABEL, label)
    if LOG_OUT in (name, clear):
        is_an_article = (not clear and _A_TITLE.search(label)) or (not name and _is_a_slug(url))
        return None if is_an_article else LOG_OUT
    segments = segments_of(url)
    is_of_this_page = [each for each in segments if not _BY_URL.fullmatch(each)] == segments_of(page_url)
    beside = set(map(_action_in_path, siblings))
    if name in _CHANGES and None not in beside and any(map(_ID.fullmatch, segments[-2:-1])):
        return name
    if clear:
        is_a_page = not name and (_is_a_slug(url) or _words("".join(segments[-1:])) == _words(label))
        return None if is_a_page or (is_in_a_manual(url) and not is_of_this_page) else clear
    if not name or (label and _name(_BY_LABEL, label) != name) or is_in_a_manual(url):
        return None
    is_in_a_toolbar = None not in beside and (len(beside) > 1 or name in _CHANGES)
    # `/history/1914` is more likely an article than the revisions of a page.
    has_id = name != "history" and (any(map(_ID.fullmatch, segments[-2:])) or "id=" in url)
    leads_this_page = is_of_this_page and len(segments) > 1 and _BY_URL.fullmatch(segments[0])
    return name if has_id or is_in_a_toolbar or leads_this_page else None


def _action_in_path(url: str) -> str | None:
    """At its end or its start, or before an id."""
    segments = segments_of(url)
    places = [*segments[-1:], *segments[-2:-1], *segments[:1]]
    names = [_name(_BY_URL, segment) for segment in places]
    return next((name for number, name in enumerate(names) if name and (name != LOG_OUT or not number)), None)


def _is_a_slug(url: str) -> bool:
    return "?" not in url and len(_words("".join(segments_of(url)[-1:]))) > 2


def _words(text: str) -> list[str]:
    return re.split(r"[-_ ]", text.lower())


def _name(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.fullmatch(text)
    return _ACTIONS[found.lastindex - 1].name if found and found.lastindex else None
