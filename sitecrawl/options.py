"""Every option, declared once. Flags, spider arguments and the reference page all come from these models."""

import difflib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sitecrawl.errors import UsageError
from sitecrawl.version import __version__
from sitecrawl.web.robots import product_token
from sitecrawl.web.scope import Filters
from sitecrawl.web.urls import origin_of, path_of, resolve, without_tracking


@dataclass(frozen=True)
class Flag:
    """How an option appears on the command line."""

    panel: str
    metavar: str | None = None
    aliases: tuple[str, ...] = ()


def web_address(text: str) -> str:
    text = text.strip()
    url = resolve(text if "://" in text else f"https://{text}")
    is_path = text.startswith(("/", ".", "~"))
    if url is None or is_path or re.search(r"[^\w.:/\[\]-]", origin_of(url)) or re.match(r"https?(:/?[^/]|//)", text):
        raise ValueError("it is not a web address; give one like https://example.com/docs")
    return without_tracking(url)


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if found := re.fullmatch(r"(-?\d*\.?\d+)\s*(ms|s|m|h)?", value.strip()):
        return float(found[1]) * {"ms": 0.001, "m": 60, "h": 3600}.get(found[2], 1)
    raise ValueError("it is not a length of time; write it like 2, 0.5, 250ms or 2s")


def _as_list(value: object) -> object:
    """A spider argument is one string, so several values come as a JSON list."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value) if re.match(r'\[\s*"', value) else [value]
    except ValueError:
        return [value]


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error}); use .* for any text, \\ before a symbol") from None
    return text


def _route(text: str) -> str:
    url = resolve(text if "://" in text else "/" + text.lstrip("/"), "https://example.com")
    if url is None:
        raise ValueError("it is not a path; give one like /docs")
    return path_of(url)


def _user_agent(text: str) -> str:
    if not product_token(text) or not (text.isascii() and text.isprintable()):
        raise ValueError("it must be plain ASCII and start with a name, like mybot/1.0")
    return text


Seconds = Annotated[float, BeforeValidator(_seconds), Field(allow_inf_nan=False)]
Patterns = Annotated[list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_as_list)]
Routes = Annotated[list[Annotated[str, AfterValidator(_route)]], BeforeValidator(_as_list)]

PANELS = ("Main options", "Scope", "Politeness and network", "Files", "Display")
MAIN, SCOPE, CONDUCT, FILES, DISPLAY = PANELS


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
        values = dict(cls._field_and_value(name, value) for name, value in given.items() if value is not None)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UsageError(_explain(error)) from None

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
        if name.startswith("no_") and name[3:] in names:
            return names[name[3:]], str(value).lower() in ("false", "0", "no", "off")
        nearest = difflib.get_close_matches(name, names, n=1)
        remedy = f"did you mean {nearest[0]}?" if nearest else "see sitecrawl crawl --help for the options."
        raise UsageError(f"There is no option {given!r}; {remedy}")


class FetchOptions(Options):
    """What every command that uses the network takes."""

    delay: Annotated[Seconds | None, Field(ge=0), Flag(MAIN, "SECONDS")] = None
    """Pause between requests, like 2 or 250ms. A longer Crawl-delay wins. Default: 1, or 0 on loopback."""
    concurrency: Annotated[int, Field(ge=1, le=1000), Flag(CONDUCT, "N")] = 8
    """Requests at a time, where the delay is 0."""
    timeout: Annotated[Seconds, Field(gt=0), Flag(CONDUCT, "SECONDS")] = 30
    """Time allowed for a whole response. Waiting for our turn does not count."""
    user_agent: Annotated[str, AfterValidator(_user_agent), Flag(CONDUCT, "TEXT")] = f"sitecrawl/{__version__}"
    """The User-Agent header. Its first word picks the robots.txt group."""
    robots: Annotated[bool, Flag(CONDUCT)] = True
    """Obey robots.txt. Switch it off only for a site of your own."""
    robots_unreachable: Annotated[Literal["stop", "allow"], Flag(CONDUCT)] = "stop"
    """What to do when robots.txt answers 5xx or 429, or not at all."""


class WalkOptions(FetchOptions):
    """What every command that follows links takes."""

    url: Annotated[str, AfterValidator(web_address)]
    route: Annotated[Routes, Flag(MAIN, "PATH", ("--path-prefix",))] = []
    """Take this path and what is under it, in place of the start URL's folder. Repeatable."""
    include: Annotated[Patterns, Flag(SCOPE, "REGEX")] = []
    """Take only URLs that match, or that a --route takes. Repeatable."""
    exclude: Annotated[Patterns, Flag(MAIN, "REGEX")] = []
    """Leave out URLs that match. Repeatable."""
    max_pages: Annotated[int, Field(ge=0), Flag(MAIN, "N")] = 50_000
    """Keep this many pages at most, shallowest first. 0 is no limit."""
    max_depth: Annotated[int, Field(ge=0), Flag(SCOPE, "N", ("--depth",))] = 0
    """Go this many links from the start page at most. 0 is no limit."""

    @property
    def filters(self) -> Filters:
        return Filters(self.route, self.include, self.exclude)


class CrawlOptions(WalkOptions):
    output: Annotated[Path | None, Flag(MAIN, "DIR", ("-o",))] = None
    """Where the files go. Default: output/<host>."""
    seed: Annotated[Literal["both", "sitemap", "links"], Flag(SCOPE)] = "both"
    """Find pages in the sitemaps, by following links, or both."""
    full: Annotated[bool, Flag(FILES)] = True
    """Write llms-full.txt."""

    def lasting(self) -> dict[str, Any]:
        """The options that decide what a run holds. The others may change while it is unfinished."""
        return self.model_dump(mode="json", exclude={"quiet", "verbose", "delay", "concurrency", "timeout", "output"})

    @property
    def folder(self) -> Path:
        host = origin_of(self.url).partition("://")[2]
        return (self.output or Path("output", re.sub(r"[^\w.-]+", "_", host).strip("_"))).expanduser()


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name = str(first["loc"][0])
    if first["type"] == "missing":
        return f"The {name} is missing; give one, like -a url=https://example.com."
    reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    subject = "the URL" if name == "url" else f"--{name.replace('_', '-')}"
    return f"Cannot use {first['input']!r} as {subject}: {reason}."
