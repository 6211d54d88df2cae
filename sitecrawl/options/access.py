"""The options for logging in to a private site. Their secrets never reach any output, log or snapshot."""

import re
import ssl
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sitecrawl.models import at_home
from sitecrawl.network import proxy_url
from sitecrawl.options.cookie_file import read_cookies
from sitecrawl.web.urls import absolute

_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+:[\t -~]*", re.ASCII)


def _lines(value: object) -> object:
    return [line for line in value.splitlines() if line.strip()] if isinstance(value, str) else value


def _header(text: str) -> str:
    if not _HEADER.fullmatch(text):
        raise ValueError("it is not a header; write it like 'Authorization: Bearer TOKEN'")
    return text


def _login(text: str) -> str:
    if ":" not in text:
        raise ValueError("it has no password; write it as USER:PASSWORD")
    return text


def _proxy(text: str) -> str:
    address = proxy_url(text)
    if not re.fullmatch(r"http://(?:\S*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?/?", address):
        raise ValueError(
            "it is not an HTTP proxy (SOCKS and https:// are not supported); write it like http://host:3128"
        )
    if absolute(address) is None:
        raise ValueError("its host or port is not valid; write it like http://host:3128")
    return address


def _cookie_file(path: Path) -> Path:
    read_cookies(at_home(path))
    return at_home(path)


def _certificates(path: Path) -> Path:
    try:
        ssl.create_default_context(cafile=at_home(path))
    except OSError:
        raise ValueError("it is not a file of PEM certificates; check the path") from None
    return at_home(path)


Headers = Annotated[list[Annotated[str, AfterValidator(_header)]], BeforeValidator(_lines), Field(repr=False)]
Login = Annotated[str, AfterValidator(_login)]
Proxy = Annotated[str, AfterValidator(_proxy)]
CookieFile = Annotated[Path, AfterValidator(_cookie_file)]
Certificates = Annotated[Path, AfterValidator(_certificates)]
