"""The options that several commands share, and how a wrong one is explained."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sitecrawl.errors import UsageError
from sitecrawl.options.access import Certificates, CookieFile, Headers, Login, Proxy
from sitecrawl.options.values import Hosts, Patterns, Routes, Seconds, UserAgent, WebAddress
from sitecrawl.rules.url_secrets import tokens_in, without_pairs
from sitecrawl.scope import Filters, Scope
from sitecrawl.version import __version__
from sitecrawl.web.urls import without_login


@dataclass(frozen=True)
class Flag:
    """How an option appears on the command line."""

    panel: str
    metavar: str | None = None
    aliases: tuple[str, ...] = ()
    off: str | None = None
    """An extra flag that sets the option to False, such as --no-js."""
    variable: str | None = None
    """An environment variable that may hold the value. Such an option is a secret: never stored or shown."""


PANELS = (
    "Main options",
    "Fleet",
    "Scope",
    "Politeness and network",
    "Private sites",
    "Content",
    "Browser",
    "Files",
    "Repeat runs",
    "Language model",
    "Display",
)
MAIN, FLEET, SCOPE, CONDUCT, ACCESS, CONTENT, BROWSER, FILES, REPEAT, MODEL, DISPLAY = PANELS

MISSING_URL = "The URL is missing; give one, like example.com (for Scrapy: -a url=example.com)."

_LOGIN_IN_URL = re.compile(r"\s*(https?://|(?!\w+://))([^/@:]*:[^/]*)@", re.IGNORECASE)
_OPPOSITES = dict.fromkeys(("false", "f", "0", "no", "n", "off"), True)
_OPPOSITES |= dict.fromkeys(("true", "t", "1", "yes", "y", "on"), False)


class Options(BaseModel):
    """What every command takes."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    quiet: Annotated[bool, Flag(DISPLAY, aliases=("-q", "--silent"))] = False
    """Print nothing but errors."""
    verbose: Annotated[int, Field(ge=0), Flag(DISPLAY, aliases=("-v",))] = 0
    """-v shows phases, -vv each page, -vvv each HTTP request and Scrapy's log."""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Build from values named like the fields or like their flags. Raises UsageError."""
        from_environment = {name: os.environ.get(variable) or None for name, variable in cls.secrets().items()}
        return cls.validated(cls.by_field(from_environment) | cls.by_field(given))

    @classmethod
    def secrets(cls) -> dict[str, str]:
        return {name: flag.variable for name, flag in cls.flags().items() if flag.variable}

    @classmethod
    def by_field(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return dict(cls._field_and_value(name, value) for name, value in given.items() if value is not None)

    @classmethod
    def validated(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UsageError(_explain(error, cls.flags())) from None

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        fields = cls.model_fields.items()
        return {name: flag for name, info in fields for flag in info.metadata if isinstance(flag, Flag)}

    @classmethod
    def _field_and_value(cls, given: str, value: object) -> tuple[str, object]:
        names = {name: name for name in cls.model_fields}
        names |= {
            alias[2:].replace("-", "_"): name
            for name, flag in cls.flags().items()
            for alias in flag.aliases
            if alias.startswith("--")
        }
        name = given.replace("-", "_")
        if name in names:
            return names[name], value
        if (negated := name.removeprefix("no_")) in names:
            return names[negated], _OPPOSITES.get(str(value).lower(), value)
        remedy = f"{match}?" if (match := nearest(name, names)) else "--help lists them."
        raise UsageError(f"There is no option {without_login(given)!r}; {remedy}")


def nearest(name: str, known: Iterable[str]) -> str | None:
    return next((f"did you mean {match}" for match in difflib.get_close_matches(name, list(known), n=1)), None)


class FetchOptions(Options):
    """What every command that uses the network takes."""

    url: WebAddress
    delay: Annotated[Seconds | None, Field(ge=0), Flag(MAIN, "SECONDS")] = None
    """Pause between requests, like 2 or 250ms. A longer Crawl-delay wins. Default: 1, or 0 on loopback."""
    concurrency: Annotated[int, Field(ge=1, le=1000), Flag(CONDUCT, "N")] = 8
    """Requests at a time, where the delay is 0."""
    timeout: Annotated[Seconds, Field(gt=0), Flag(CONDUCT, "SECONDS")] = 30
    """Time allowed for a whole response. The pause before a request does not count."""
    user_agent: Annotated[UserAgent, Flag(CONDUCT, "TEXT")] = f"sitecrawl/{__version__}"
    """The User-Agent header. The crawler's name in it picks the robots.txt group."""
    robots: Annotated[bool, Flag(CONDUCT)] = True
    """Obey robots.txt. Switch it off only for a site of your own."""
    robots_unreachable: Annotated[Literal["stop", "allow"], Flag(CONDUCT)] = "stop"
    """What to do when robots.txt answers 5xx or 429, or not at all."""
    header: Annotated[Headers, Flag(ACCESS, "'NAME: VALUE'", ("-H",), variable="SITECRAWL_HEADER")] = []
    """Send this header to the start URL's origin. Repeatable."""
    auth: Annotated[Login | None, Field(repr=False), Flag(ACCESS, "USER:PASSWORD", variable="SITECRAWL_AUTH")] = None
    """Basic authentication, for the start URL's origin."""
    cookie_file: Annotated[CookieFile | None, Flag(ACCESS, "FILE")] = None
    """Send the start URL's origin its cookies from this Netscape cookie file."""
    cookies: Annotated[bool, Flag(ACCESS)] = False
    """Send back every cookie that the site sets. Without it, only those that it needs."""
    proxy: Annotated[Proxy | None, Field(repr=False), Flag(ACCESS, "URL", variable="SITECRAWL_PROXY")] = None
    """An HTTP proxy. Default: http_proxy, https_proxy or all_proxy, except for the hosts in no_proxy."""
    ca_file: Annotated[Certificates | None, Flag(ACCESS, "FILE")] = None
    """Also trust the certificate authorities in this PEM file."""
    insecure: Annotated[bool, Flag(ACCESS)] = False
    """Do not verify TLS certificates."""

    public_only: bool = False
    """Refuse loopback and private addresses, the start URL's too."""
    secret_query: Annotated[str, Field(repr=False, exclude=True)] = ""
    """The start URL's query as it was given, if it holds a token. `url` then lacks the token."""

    @model_validator(mode="before")
    @classmethod
    def _take_login_from_url(cls, given: Any) -> Any:
        login = _LOGIN_IN_URL.match(str(given.get("url")))
        if login is None:
            return given
        scheme, rest = login[1], login.string[login.end() :]
        return {"auth": unquote(login[2]), **given, "url": scheme + rest}

    @model_validator(mode="before")
    @classmethod
    def _take_token_from_url(cls, given: Any) -> Any:
        url = str(given.get("url"))
        query = url.partition("#")[0].partition("?")[2].strip()
        tokens = tokens_in(query)
        return given | {"url": without_pairs(url, tokens), "secret_query": query} if tokens else given

    @property
    def start_url(self) -> str:
        return self.url

    @property
    def has_credentials(self) -> bool:
        return bool(self.header or self.auth or self.cookie_file or self.secret_query)

    @property
    def source_folder(self) -> Path | None:
        """The build folder that is read in place of a server. Only a crawl can have one."""
        return None


class WalkOptions(FetchOptions):
    """What every command that follows links takes."""

    route: Annotated[Routes, Flag(MAIN, "PATH", ("--path-prefix",))] = []
    """Stay within this path, like /docs, in place of the start URL's folder. Repeatable."""
    include: Annotated[Patterns, Flag(SCOPE, "REGEX")] = []
    """Keep only URLs that match, and those within a --route. Repeatable."""
    exclude: Annotated[Patterns, Flag(MAIN, "REGEX")] = []
    """Leave out URLs that match. Repeatable."""
    max_pages: Annotated[int, Field(ge=0), Flag(MAIN, "N")] = 50_000
    """Keep this many pages at most, shallowest first. 0 is no limit."""
    max_depth: Annotated[int, Field(ge=0), Flag(SCOPE, "N", ("--depth",))] = 0
    """Go this many links from the start page at most. 0 is no limit."""
    allow_host: Annotated[Hosts, Flag(SCOPE, "HOST")] = []
    """Follow links to this host too, like api.example.com or *.example.com. Repeatable."""
    allow_trap: Annotated[Patterns, Flag(SCOPE, "REGEX")] = []
    """Never take URLs that match for a trap (an endless series, like a calendar). Repeatable."""

    @property
    def only_sitemap_pages(self) -> bool:
        """Whether links are left unfollowed."""
        return False

    @property
    def filters(self) -> Filters:
        return Filters(self.route, self.include, self.exclude, self.allow_host)

    def scope(self, home: str | None) -> Scope:
        """`home` is the start URL after its redirects, once that is known."""
        return Scope.of(self.start_url, home or self.start_url, self.filters)


def _explain(error: ValidationError, flags: Mapping[str, Flag]) -> str:
    first = error.errors()[0]
    name = str(first["loc"][0])
    if first["type"] == "missing" and len(first["loc"]) > 1:
        return f"An entry of {name} has no {first['loc'][-1]}; add one."
    if first["type"] == "missing":
        return MISSING_URL
    reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    is_secret = name in flags and flags[name].variable
    shown = "that value" if is_secret else _quoted(first["input"])
    return f"Cannot use {shown} as {_spelled_for_a_user(name, flags)}: {reason}."


def _quoted(value: object) -> str:
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    return without_login(repr(value))


def _spelled_for_a_user(field: str, flags: Mapping[str, Flag]) -> str:
    if field == "url":
        return "the URL"
    return f"--{field.replace('_', '-')}" if field in flags else field
