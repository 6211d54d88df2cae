"""Reads Netscape cookie files. http.cookiejar rejects files that curl accepts, and its errors quote secrets."""

import re
from pathlib import Path
from typing import NamedTuple

from sitecrawl.errors import UsageError
from sitecrawl.options.config import read_text

# An editor or a paste may have turned the tabs into spaces.
_LINE = re.compile(
    r"(?:\#HttpOnly_)? (?P<domain>\S+) \s+ (?P<subdomains>TRUE|FALSE) \s+ (?P<path>/.*?) \s+ (?P<secure>TRUE|FALSE)"
    r"(?:\s+ (?P<expires>-?\d{1,20})(?:\.\d+)? \s | \t\t) [ ]*"
    r"(?P<name>[^\x00-\x1f]*?(?=[ ]*\t) | [^\x00-\x20]*) \s* (?P<value>[^\x00-\x1f]*)",
    re.IGNORECASE | re.VERBOSE,
)


class Cookie(NamedTuple):
    """`domain` starts with a dot if the cookie is for its subdomains too. `expires` is 0 for a session's cookie."""

    domain: str
    path: str
    is_secure: bool
    expires: int
    pair: str

    def is_for(self, host: str) -> bool:
        return f".{host}".endswith(self.domain) if self.domain.startswith(".") else host == self.domain


def read_cookies(path: Path) -> list[Cookie]:
    """Raises UsageError."""
    cookies = []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if not line or (line.startswith("#") and not line.startswith("#HttpOnly_")):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise UsageError(
                f"Line {number} of {path} is not a cookie in the Netscape format; "
                "export the file from a browser as cookies.txt, or write it with curl -c."
            )
        cookies.append(_cookie(found))
    return cookies


def _cookie(line: re.Match[str]) -> Cookie:
    domain = line["domain"].lower()
    return Cookie(
        f".{domain.lstrip('.')}" if line["subdomains"].upper() == "TRUE" else domain,
        line["path"],
        line["secure"].upper() == "TRUE",
        max(0, int(line["expires"] or 0)),
        f"{line['name']}={line['value']}" if line["name"] else line["value"],
    )
