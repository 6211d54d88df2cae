"""The kinds of value that options take. Each error message continues "Cannot use X as --flag:"."""

import json
import os
import re
import shutil
import sys
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from sitecrawl.models import DocumentKind, Location, at_home, is_written_as_path, location_of
from sitecrawl.rules.url_keys import without_tracking
from sitecrawl.scope.groups import PRESETS
from sitecrawl.text.plain import one_line
from sitecrawl.web.dates import ISO_DAY, normalize_date
from sitecrawl.web.robots import product_token
from sitecrawl.web.sitemaps import SitemapLimitError, read_sitemap
from sitecrawl.web.urls import WEB_SCHEMES, absolute, origin_of, path_of, resolve, site_of

_SITEMAP_EXTENSIONS = (".xml", ".gz", ".txt", ".rss", ".atom", ".csv")
_MISTYPED_SCHEME = re.compile(r"https?(:/?[^/]|//)")
_NOT_IN_AN_ORIGIN = re.compile(r"[^\w.:/\[\]-]")
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def web_address(text: str) -> str:
    text = text.strip()
    url = resolve(text if "://" in text else f"https://{text}")
    if url is None or is_written_as_path(text) or _MISTYPED_SCHEME.match(text) or _has_an_impossible_host(url):
        remedy = "give the login with --auth" if "@" in text else "give one like https://example.com/docs"
        raise ValueError(f"it is not a web address; {remedy}")
    return without_tracking(url)


def _has_an_impossible_host(url: str) -> bool:
    return bool(_NOT_IN_AN_ORIGIN.search(origin_of(url)))


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if found := re.fullmatch(r"(-?\d*\.?\d+)\s*(ms|s|m|h)?", value.strip()):
        return float(found[1]) * _SECONDS_IN[found[2] or "s"]
    raise ValueError("it is not a length of time; write it like 2, 0.5, 250ms or 2s")


def _as_list(value: object) -> object:
    """A spider argument is one string, so several values come as a JSON list."""
    if not isinstance(value, str):
        return value
    is_a_json_list = value.startswith("[") and value[1:].lstrip().startswith('"')
    try:
        return json.loads(value) if is_a_json_list else [value]
    except ValueError:
        return [value]


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error}); use .* for any text, \\ before a symbol") from None
    return text


def _selector(text: str) -> str:
    try:
        LexborHTMLParser("").css(text)
    except SelectolaxError:
        raise ValueError("it is not a CSS selector; give one like main or div.content") from None
    return text


def _program(text: str) -> str:
    if path := shutil.which(str(at_home(text))):  # On Windows, Python 3.11 needs a str here.
        return path
    raise ValueError("there is no such program; give the path of Chromium, Chrome or Edge")


def _host(text: str) -> str:
    name = text.removeprefix("*.")
    url = resolve(name if "://" in name else f"https://{name}")
    if url is None or path_of(url) != "/":
        raise ValueError("it is not a host; give one like api.example.com")
    return text.removesuffix(name) + site_of(url)


def _route(text: str) -> str:
    url = resolve(text if "://" in text else "/" + text.lstrip("/"), "https://example.com")
    if url is None:
        raise ValueError("it is not a path; give one like /docs")
    return path_of(url)


def _user_agent(text: str) -> str:
    if not product_token(text) or not (text.isascii() and text.isprintable()):
        raise ValueError("it must be plain ASCII and start with a name, like mybot/1.0")
    return text


def _is_meant_as_path(text: str) -> bool:
    """True for `dist/sitemap.xml`. False for `example.com/sitemap.xml`, and for an intranet's `wiki/start`."""
    if is_written_as_path(text):
        return True
    first, *rest = text.replace("\\", "/").split("/")
    starts_with_a_host = "." in first or ":" in first or first == "localhost"
    if not rest or starts_with_a_host:
        return False
    return _is_a_sitemap_file_name(rest[-1]) or at_home(first).is_dir()


def _is_a_sitemap_file_name(text: str) -> bool:
    return "/" not in text and text.lower().endswith(_SITEMAP_EXTENSIONS)


def _address_or_path(text: str) -> str:
    if "://" not in text and (path := at_home(text)).exists() and text:
        return str(path)
    if _is_meant_as_path(text) or _is_a_sitemap_file_name(text):
        raise ValueError("there is no such file; check the path, or write a web address with https://")
    return web_address(text)


def is_storage_url(text: str) -> bool:
    """Whether `text` has a scheme other than http or https, like s3://."""
    scheme, separator, _ = text.strip().lower().partition("://")
    return bool(separator) and scheme.replace("_", "").isalnum() and scheme not in ("http", "https")


def _address_path_or_storage(text: str) -> str:
    return text if is_storage_url(text) else _address_or_path(text)


def _address_or_folder(text: str) -> str:
    path = at_home(text) if text and "://" not in text else None
    # `example.com` means the host, even if a folder of that name exists.
    if path and path.is_dir() and (is_written_as_path(text) or "." not in path.parts[0]):
        return str(path.resolve())
    if path and _is_meant_as_path(text):
        raise ValueError("it is not a web address, and there is no such folder; give one like https://example.com/docs")
    return web_address(text)


def _output_folder(value: object) -> Location:
    if str(value).startswith(WEB_SCHEMES):
        raise ValueError("it is a web address; give a folder, or storage like s3://bucket/path")
    try:
        os.fsencode(place := location_of(value))
    except UnicodeError:
        raise ValueError("this locale cannot spell that file name; set PYTHONUTF8=1, or choose another") from None
    return place


def _base_url(text: str) -> str:
    return web_address(text).partition("?")[0].rstrip("/") + "/"


def _web_link(text: str) -> str:
    if resolve(text) is None:
        raise ValueError("it is not a web address; start it with https://")
    return absolute(text) or text


def _text(text: str) -> str:
    if not one_line(text):
        raise ValueError("it is empty; write something, or leave it out")
    return one_line(text)


def _date(text: str) -> str:
    if date := normalize_date(text):
        return date
    raise ValueError("it is not a date, or could be two; write it like 2026-03-01")


def _run_name(value: object) -> int | str:
    text = str(value).strip()
    if text.isdecimal():
        return int(text)
    if re.fullmatch(r"\d+-[0-9a-f]{8}", text):
        return text
    if ISO_DAY.fullmatch(text):
        return date.fromisoformat(text).isoformat()
    raise ValueError(
        "it is not a run's number or id, or a date like 2026-05-31; `sitecrawl changes DIR --runs` lists them"
    )


def _group(text: str) -> str:
    name, equals, pattern = text.partition("=")
    if text not in PRESETS and not (name and equals and _pattern(pattern)):
        raise ValueError(f"write it as NAME=REGEX, or name a preset: {', '.join(PRESETS)}")
    return text


def _listed_urls(value: object) -> object:
    """Each value is a URL, a file that lists URLs, or `-` for standard input."""
    sources = _as_list(value)
    if not isinstance(sources, list | tuple):
        return sources
    urls = []
    for source in map(str, sources):
        if "://" in source:
            urls.append(web_address(source))
        else:
            urls += _read_list(source)
    return urls


def _read_list(name: str) -> list[str]:
    try:
        listed = read_sitemap(sys.stdin.buffer.read() if name == "-" else at_home(name).read_bytes(), None)
    except (OSError, SitemapLimitError) as error:
        raise ValueError(f"{getattr(error, 'strerror', error)}; check the file") from None
    if not listed.entries:
        raise ValueError("it lists no page; write one URL a line, each starting with https:// or http://")
    for repair, count in listed.repairs.items():
        print(f"Warning: In {name}, {repair} ({count:,}).", file=sys.stderr)
    return [entry.url for entry in listed.entries]


WebAddress = Annotated[str, AfterValidator(web_address)]
AddressOrPath = Annotated[str, BeforeValidator(str), AfterValidator(_address_or_path)]
AddressPathOrStorage = Annotated[str, BeforeValidator(str), AfterValidator(_address_path_or_storage)]
AddressOrFolder = Annotated[str, BeforeValidator(str), AfterValidator(_address_or_folder)]
OutputFolder = Annotated[Location, PlainValidator(_output_folder)]
RunName = Annotated[int | str, PlainValidator(_run_name)]
BaseUrl = Annotated[str, AfterValidator(_base_url)]
WebLink = Annotated[str, AfterValidator(_web_link)]
Text = Annotated[str, AfterValidator(_text)]
UserAgent = Annotated[str, AfterValidator(_user_agent)]
Date = Annotated[str, BeforeValidator(str), AfterValidator(_date)]
Groups = Annotated[list[Annotated[str, AfterValidator(_group)]], BeforeValidator(_as_list)]
ListedUrls = Annotated[list[str], BeforeValidator(_listed_urls)]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(allow_inf_nan=False)]
Patterns = Annotated[list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_as_list)]
Program = Annotated[str, BeforeValidator(str), AfterValidator(_program)]
Selector = Annotated[str, AfterValidator(_selector)]
Selectors = Annotated[list[Selector], BeforeValidator(_as_list)]
DocumentKinds = Annotated[list[DocumentKind], BeforeValidator(_as_list)]
Hosts = Annotated[list[Annotated[str, AfterValidator(_host)]], BeforeValidator(_as_list)]
Routes = Annotated[list[Annotated[str, AfterValidator(_route)]], BeforeValidator(_as_list)]
