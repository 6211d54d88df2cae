"""Resolving a URL, and reading its parts.

Parsing follows the WHATWG URL standard, as browsers do, through Ada.
"""

import ipaddress
import re
import string
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from ada_url import join_url

from sitecrawl.web.ip_addresses import is_private

WEB_SCHEMES = ("http://", "https://")

# Most URLs hold nothing that parsing or normalizing could change, which matters at a million of them.
_PLAIN_URL = re.compile(r"(https?://[a-z0-9.:-]++)(?:/(?!\.)[\w.~-]*+)++", re.ASCII)
# After a scheme, or as USER:PASSWORD at the start of a word.
_LOGIN = re.compile(r"""(?<=://)[^\s/:@]*(?::\S*)?@|(?<![^\s'"(])[\w.%+-]+:(?!//)\S*@""")
_ESCAPE_OR_UNSAFE = re.compile(r"%([0-9A-Fa-f]{2})|[^\w.~/:@!$&()*+,;=?-]", re.ASCII)
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "_.~-")
PAGE_EXTENSION = re.compile(r"\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|md)$", re.IGNORECASE)


def absolute(reference: str, base: str | None = None) -> str | None:
    """Resolve `reference` as a browser would, whatever its scheme. None if it is no URL."""
    try:
        return join_url(base or reference, reference)
    except ValueError:
        return None


def resolve(reference: str, base: str | None = None) -> str | None:
    """The web address that `reference` leads to, without fragment or credentials. None if there is none."""
    if (plain := _PLAIN_URL.fullmatch(reference)) and _is_normal_origin(plain[1]):
        return reference
    url = absolute(reference, base)
    if url is None or not url.startswith(WEB_SCHEMES):
        return None
    url = url.partition("#")[0]
    return _without_credentials(url) if "@" in url else url


def is_plain(url: str) -> bool:
    """Whether it has no query, fragment, escape or other sign that could be spelt in a second way."""
    return _PLAIN_URL.fullmatch(url) is not None


def has_web_scheme(text: str) -> bool:
    """Whether `text` starts with http:// or https://, in upper or lower case."""
    return text[: len("https://")].lower().startswith(WEB_SCHEMES)


def _without_credentials(url: str) -> str:
    origin, target = split_origin(url)
    scheme, _, authority = origin.partition("://")
    return f"{scheme}://{authority.rpartition('@')[2]}{target}"


@lru_cache(maxsize=1024)
def _is_normal_origin(origin: str) -> bool:
    """Whether parsing would leave it as it is."""
    return absolute(origin) == f"{origin}/"


def route_in(fragment: str) -> str:
    """The route of a single-page app: `#/guide` for the fragment `/guide?id=setup`. Empty for a plain anchor."""
    route = fragment.partition("?")[0]
    if not route.startswith(("/", "!/")) or not route.strip("!/"):
        return ""
    escaped = absolute(f"https://host/#{route}") or ""
    return "#" + escaped.partition("#")[2]


def without_login(text: str) -> str:
    """Remove USER:PASSWORD@ from each URL in `text`, even where the password has characters that a URL forbids."""
    return _LOGIN.sub("", text)


def split_origin(url: str) -> tuple[str, str]:
    """`https://a.example/b?c` gives `https://a.example` and `/b?c`. Takes a resolved URL."""
    cut = url.index("/", len("https://"))
    return url[:cut], url[cut:]


def origin_of(url: str) -> str:
    return split_origin(url)[0]


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def path_of(url: str) -> str:
    return split_origin(url)[1].partition("?")[0]


def site_of(url: str) -> str:
    """Host and port. `www` and the bare host, http and https, are one site."""
    return origin_of(url).partition("://")[2].removeprefix("www.")


def normalize_escapes(text: str) -> str:
    """One spelling for each character of a path or query (RFC 3986, section 6.2.2)."""
    return _ESCAPE_OR_UNSAFE.sub(_normal_escape, text)


def _normal_escape(match: re.Match[str]) -> str:
    if match[1] is None:
        return "".join(f"%{byte:02X}" for byte in match[0].encode())
    character = chr(int(match[1], 16))
    return character if character in _UNRESERVED else match[0].upper()


def folder_of(url: str) -> str:
    """`/docs/`, `/docs` and `/docs/intro.html` all give `/docs`; the root gives an empty string."""
    path = path_of(url)
    return (path.rpartition("/")[0] if PAGE_EXTENSION.search(path) else path).rstrip("/")


def segments_of(url: str) -> list[str]:
    """The decoded segments of the path, without a page's extension or a final `index`."""
    return list(_segments_of(url))


@lru_cache(maxsize=1024)
def _segments_of(url: str) -> tuple[str, ...]:
    parts = [unquote(part) for part in PAGE_EXTENSION.sub("", path_of(url)).split("/") if part.strip("#!")]
    return tuple(parts[:-1] if parts and parts[-1] == "index" else parts)


def is_above(url: str, other: str) -> bool:
    """Whether `url` is on another site, or is a folder that holds `other`."""
    segments = segments_of(url)
    return site_of(url) != site_of(other) or segments_of(other)[: len(segments)] == segments


def is_loopback(url: str) -> bool:
    return _is_loopback_origin(origin_of(url))


@lru_cache(maxsize=1024)
def _is_loopback_origin(origin: str) -> bool:
    host = (urlsplit(origin).hostname or "").rstrip(".")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_public(url: str) -> bool:
    """Whether the host, judged by its name alone, is on the open internet."""
    host = host_of(url).rstrip(".")
    try:
        return not is_private(host)
    except ValueError:
        return "." in host and not host.endswith((".localhost", ".local", ".internal", ".lan", ".home.arpa"))
