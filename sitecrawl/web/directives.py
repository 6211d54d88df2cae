"""Page-level robots directives: X-Robots-Tag headers and robots meta tags."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from sitecrawl.web.dates import parse_date
from sitecrawl.web.robots import product_token

# Any other word before a colon names an agent.
_TAKES_A_VALUE = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_PREFIX = re.compile(r"\s*([a-z][\w./-]*)\s*:(.*)", re.DOTALL)
_DIRECTIVE = re.compile(r"(unavailable_after)\s*:(.*)|([^\s:]+)(?:\s*:\s*(\S*))?", re.DOTALL)
# A date may hold commas of its own: "Fri, 25 Jun 2027", "June 25, 2027".
_SEPARATOR = re.compile(r"[,;](?!\s*\d)")


@dataclass(frozen=True)
class Directives:
    """Each field is the header or tag that set it, or None."""

    noindex: str | None = None
    nofollow: str | None = None


def read_directives(
    headers: Iterable[str], tags: Iterable[tuple[str, str]], user_agent: str, now: datetime
) -> Directives:
    """Merge every X-Robots-Tag value and every (name, content) meta tag. The strictest wins."""
    token = product_token(user_agent)
    sources = [(f"X-Robots-Tag: {value}", value) for value in headers]
    sources += [(f"meta {name}: {content}", content) for name, content in tags if name in ("robots", token)]
    noindex = nofollow = None
    for source, text in sources:
        for name, value in addressed_to(token, text):
            if _forbids_indexing(name, value, now):
                noindex = noindex or source
            if name in ("nofollow", "none"):
                nofollow = nofollow or source
    return Directives(noindex, nofollow)


def addressed_to(token: str, text: str) -> Iterator[tuple[str, str]]:
    """The (directive, value) pairs meant for us. What follows `otherbot:` is not, up to the next agent's name."""
    ours = True
    for part in _SEPARATOR.split(text.lower()):
        prefix = _PREFIX.match(part)
        if prefix and prefix[1] not in _TAKES_A_VALUE:
            ours, part = product_token(prefix[1]) in (token, "robots"), prefix[2]
        if not ours:
            continue
        for dated, date, name, value in _DIRECTIVE.findall(part):
            yield dated or name, date or value


def _forbids_indexing(directive: str, value: str, now: datetime) -> bool:
    if directive == "unavailable_after":
        moment = parse_date(value.upper())
        return moment is not None and moment <= now
    return directive in ("noindex", "none")
