"""The options that get a crawl into a private site. Their secrets reach no output, log or snapshot."""

import re
from http.cookiejar import LoadError, MozillaCookieJar
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sitecrawl.models import at_home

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
    address = text if "://" in text else f"http://{text}"
    if not re.fullmatch(r"http://(?:\S*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?/?", address):
        raise ValueError("it is not an HTTP proxy; write it like http://host:3128")
    return address


def read_cookies(path: Path) -> MozillaCookieJar:
    jar = MozillaCookieJar()
    try:
        jar.load(str(path), ignore_discard=True, ignore_expires=True)
    except (LoadError, UnicodeError):
        raise ValueError("it is not a Netscape cookie file; export one from a browser, or use curl -c") from None
    except OSError as error:
        raise ValueError(f"{error.strerror}; check the path") from None
    return jar


def _cookie_file(path: Path) -> Path:
    read_cookies(at_home(path))
    return at_home(path)


def _certificates(path: Path) -> Path:
    if not at_home(path).is_file() or b"-----BEGIN" not in at_home(path).read_bytes():
        raise ValueError("it is not a file of PEM certificates; check the path")
    return at_home(path)


Headers = Annotated[list[Annotated[str, AfterValidator(_header)]], BeforeValidator(_lines), Field(repr=False)]
Login = Annotated[str, AfterValidator(_login)]
Proxy = Annotated[str, AfterValidator(_proxy)]
CookieFile = Annotated[Path, AfterValidator(_cookie_file)]
Certificates = Annotated[Path, AfterValidator(_certificates)]
