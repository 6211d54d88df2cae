"""When two spellings of a URL name one page: tracking and session parameters do not count.

Snapshots store these keys, so a change to them needs a migration.
"""

import re
from collections.abc import Callable
from itertools import filterfalse

from sitecrawl.web.urls import WEB_SCHEMES, is_plain, normalize_escapes, site_of, split_origin

_TRACKING_NAMES = {
    *("gclid", "dclid", "gbraid", "wbraid", "srsltid", "_ga", "_gl"),  # Google
    *("fbclid", "igshid", "msclkid", "yclid", "twclid", "ttclid"),  # Other advertising networks
    *("mc_cid", "mc_eid", "mkt_tok"),  # Mailchimp and Marketo
    *("_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp"),  # HubSpot
}
_SESSION_NAMES = {"phpsessid", "jsessionid", "cfid", "cftoken", "oscsid", "zenid"}
# These names also number stories and conference sessions, so they count only with a long token as their value.
_AMBIGUOUS_SESSION_NAMES = {"sid", "sessid", "sess_id", "sessionid", "session_id", "session"}
_MIN_SESSION_TOKEN_LENGTH = 20
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
# ASP.NET without cookies: /(S(id))/ or /(X(1)A(id)S(id))/. One with F(...) is the user's login, and is needed.
_SESSION_FOLDER = re.compile(r"/\((?:[SAX]\([\w-]+\))+\)(?=/)")


def url_key(url: str) -> str:
    """Equal for all spellings of one resolved URL. It is never requested or published."""
    if is_plain(url):
        return url.partition("://")[2].removeprefix("www.")
    # A session's folder stays, since stored keys may have one. A URL loses it before it is queued.
    plain = _without_parameters(url, _is_tracking_or_session)
    path, _, query = normalize_escapes(split_origin(plain)[1]).partition("?")
    if query:
        # The sort is stable: the order of a repeated parameter's values can matter.
        query = "&".join(sorted(filter(None, query.split("&")), key=lambda pair: pair.partition("=")[0]))
    return f"{site_of(url)}{path}?{query}" if query else site_of(url) + path


def without_tracking(url: str) -> str:
    """Drop tracking parameters and session ids, leaving the rest as written."""
    return _without_parameters(_without_session_folder(url), _is_tracking_or_session)


def without_session(url: str) -> str:
    """Drop only session ids. The URL may have a fragment, and any scheme."""
    url = _without_session_folder(url)
    address, mark, fragment = url.partition("#")
    if "=" not in address or not url.startswith(WEB_SCHEMES):
        return url
    return _without_parameters(address, _is_session) + mark + fragment


def _without_session_folder(url: str) -> str:
    return _SESSION_FOLDER.sub("", url) if "/(" in url else url


def _without_parameters(url: str, is_unwanted: Callable[[str], bool]) -> str:
    """`is_unwanted` judges each `name=value` of the query. A session id in the path always goes."""
    address, _, query = url.partition("?")
    if ";" in address:
        origin, path = split_origin(address)
        address = origin + _PATH_SESSION.sub("", path)
    kept = "&".join(filterfalse(is_unwanted, query.split("&"))) if query else ""
    return f"{address}?{kept}" if kept else address


def _is_tracking_or_session(pair: str) -> bool:
    name = pair.partition("=")[0].lower()
    return name in _TRACKING_NAMES or (name.startswith("utm_") and name.isidentifier()) or _is_session(pair)


def _is_session(pair: str) -> bool:
    name, _, value = pair.lower().partition("=")
    if name in _AMBIGUOUS_SESSION_NAMES:
        return len(value) >= _MIN_SESSION_TOKEN_LENGTH and value.replace("-", "").replace("_", "").isalnum()
    return name in _SESSION_NAMES or (name.startswith("aspsessionid") and name.isidentifier())
