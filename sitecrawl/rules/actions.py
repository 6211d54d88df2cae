"""The few links that are skipped without a request. A word in a path or a label is not enough for that."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from sitecrawl.models import Verdict
from sitecrawl.rules import words
from sitecrawl.rules.skips import Skip
from sitecrawl.switches import is_on
from sitecrawl.web.urls import split_origin

# These are the names that programs use, and so are English on any site.
_TAKES_A_COMMAND = {"action", "do", "act", "op", "cmd", "task", "mode", "veaction"}
_COMMAND = re.compile(
    r"(?:log|sign)[-_]?(?:in|out|off)|delete|remove|trash|add(?:[-_]?to[-_]?\w+)?|v?edit|editsection|history|_?revisions?"
    r"|pageinfo|diff|print(?:able|view)?|reply|quote",
    re.IGNORECASE,
)
_IS_A_COMMAND = {"oldid", "diff", "replytocom", "add-to-cart", "printable", "logout"}
_SWITCHED_ON = {"", "true", "yes", "on", "prev", "next", "cur"}
_WIKI_TOOL = re.compile(r"[/=]special:(?!mylanguage|allpages)\w", re.IGNORECASE)
_VIEW_OF_A_COMMIT = re.compile(
    r"[/=](?:commits?|commitdiff|tree|blob|blame|(?:short)?log|diff|patch|plain|raw|refs|stats|compare|summary)\b"
    r".*\b[0-9a-f]{40}\b"
)
# Gitea's and Forgejo's addresses, after the owner and the repository; GitLab's; and a comparison on any of them.
_TOOL_OF_A_REPOSITORY = re.compile(
    r"(?:/[^/?]+){2}/(?:(?:blame|commits|raw|rss)/(?:branch|tag)/|_(?:edit|new|delete|upload|diffpatch)/"
    r"|-/(?:blame|commits|raw)/|compare/[^/?]+\.\.[^/?])"
)
_MAX_WORDS_ON_A_CONTROL = 5


@lru_cache(maxsize=10_000)
def refusal_of(url: str) -> Verdict | None:
    if is_on(Skip.SPECIAL_PAGE.rule) and (page := _special_page(url)):
        return Skip.SPECIAL_PAGE.verdict(page)
    if is_on(Skip.COMMAND.rule) and (command := _command_in(url)):
        return Skip.COMMAND.verdict(command)
    return None


@lru_cache(maxsize=10_000)
def harm_in_address(url: str) -> str | None:
    """What a request might do to the account of a user who is logged in."""
    return harm_in(unquote(split_origin(url)[1]))


@lru_cache(maxsize=10_000)
def harm_in_label(label: str) -> str | None:
    return harm_in(label) if len(label.split()) <= _MAX_WORDS_ON_A_CONTROL else None


def harm_in(text: str) -> str | None:
    if words.LOGS_OUT.search(text):
        return "log out"
    return "delete something" if words.DELETES.search(text) else None


def _special_page(url: str) -> str | None:
    # The first test spares most URLs the decoding, whether they spell it Special or special.
    if "pecial" in url and _WIKI_TOOL.search(unquote(url)):
        return "a wiki's special page"
    if _VIEW_OF_A_COMMIT.search(url):
        return "a code host's view of one commit"
    return "a code host's tool for a repository" if _TOOL_OF_A_REPOSITORY.search(split_origin(url)[1]) else None


def _command_in(url: str) -> str | None:
    if "?" not in url or _is_a_red_link(url):
        return None
    for name, value in parse_qsl(url.partition("?")[2], keep_blank_values=True):
        if name.lower() in _TAKES_A_COMMAND and _COMMAND.fullmatch(value):
            return f"{name}={value}"
        if name.lower() in _IS_A_COMMAND and _is_a_switch_or_an_id(value):
            return f"{name}="
    return None


def _is_a_switch_or_an_id(value: str) -> bool:
    """`diff=prev` and `diff=4711` are commands, but `diff=easy` may choose a page, and `printable=0` is off."""
    is_an_id = value.replace("_", "").isalnum() and any(map(str.isdecimal, value))
    return value.lower() in _SWITCHED_ON or (is_an_id and value != "0")


def _is_a_red_link(url: str) -> bool:
    """A wiki's edit link to a missing article. It is followed, since it redirects if the article exists by now."""
    return "redlink=1" in url and ":" not in unquote(url.partition("?")[2])
