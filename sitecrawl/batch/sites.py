"""sites.toml, or a plain list of URLs."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from sitecrawl.errors import UsageError
from sitecrawl.models import Location, SiteResult, at_home, location_of
from sitecrawl.options import BatchOptions, CrawlOptions
from sitecrawl.options.config import read_text, read_toml, with_paths_from
from sitecrawl.options.crawl import folder_name
from sitecrawl.publish.paths import slug
from sitecrawl.web.urls import folder_of, site_of, without_login

_VARIABLE = re.compile(r"\$[A-Z_][A-Z0-9_]*")
_PLAIN_FOLDER = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*/?")
_EXAMPLE = 'a [[sites]] table with a line like url = "example.com" for each'


@dataclass(frozen=True)
class Site:
    """One site of a batch. It holds only plain values, so that JSON can carry it to a worker."""

    url: str
    folder: str
    """The name of the site's folder within the batch's output folder."""
    hosts: list[str]
    values: dict[str, Any]

    def options(self, output: Location) -> CrawlOptions:
        """A secret written as $NAME is read from the environment here, where the crawl runs. Raises UsageError."""
        secrets = CrawlOptions.secrets()
        # SITECRAWL_AUTH and SITECRAWL_HEADER are not read, since they would be sent to every site.
        values: dict[str, Any] = {name: os.environ.get(secrets[name]) or None for name in ("proxy", "webhook")}
        values |= {name: _expanded(value) if name in secrets else value for name, value in self.values.items()}
        return CrawlOptions.validated(values | {"output": f"{output}/{self.folder}"})


@dataclass(frozen=True)
class Batch:
    """The sites of a batch, and the folder that holds their folders."""

    output: Location
    sites: list[Site]
    refused: list[SiteResult]
    """The invalid entries, as failed results. They do not stop the other sites."""

    def __len__(self) -> int:
        return len(self.sites) + len(self.refused)


def read_batch(options: BatchOptions) -> Batch:
    """Raises UsageError."""
    path = at_home(options.file)
    defaults, entries = _read_file(path)
    with _naming(path):
        defaults = _values_of(defaults, path.parent)
        stated = CrawlOptions.validated(_without_variables(defaults) | {"url": "example.com"}).output
    batch = Batch(options.output or stated or location_of("output"), sites=[], refused=[])
    taken: dict[str, str] = {}
    flags = options.for_every_site()
    for number, entry in enumerate(entries, 1):
        try:
            with _naming(path):
                site = _site(path.parent, defaults, entry, flags)
                if other := taken.get(site.folder.casefold()):
                    raise UsageError(f'{other} has the folder {site.folder} already; give this one output = "NAME".')
        except UsageError as error:
            url = str(entry.get("url") or f"Site {number}")
            batch.refused.append(SiteResult(without_login(url), error=without_login(str(error))))
        else:
            taken[site.folder.casefold()] = site.url
            batch.sites.append(site)
    if not batch.sites:
        raise UsageError(batch.refused[0].error)
    return batch


def _read_file(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The defaults, and a table for each site."""
    defaults, entries = _read_tables(path) if path.suffix.lower() == ".toml" else ({}, _read_list(path))
    if not entries:
        raise UsageError(f"{path} lists no site; write {_EXAMPLE if path.suffix == '.toml' else 'one URL a line'}.")
    return defaults, entries


def _read_list(path: Path) -> list[dict[str, Any]]:
    lines = (re.sub(r"(?:^|\s)#.*", "", line).strip() for line in read_text(path).splitlines())
    return [{"url": line} for line in dict.fromkeys(lines) if line]


def _read_tables(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    top = read_toml(path)
    defaults, entries = top.pop("defaults", {}), top.pop("sites", None) or top.pop("site", [])
    if not isinstance(defaults, dict) or not isinstance(entries, list):
        raise UsageError(f"{path} is not laid out as a batch; write one [defaults] table, and {_EXAMPLE} site.")
    return top | defaults, [entry if isinstance(entry, dict) else {"url": entry} for entry in entries]


def _values_of(table: dict[str, Any], beside: Path) -> dict[str, Any]:
    """A table's options, on top of those in the file that its `config` names. That file's `output` is ignored."""
    values = with_paths_from(beside, CrawlOptions.by_field(table))
    if not (config := values.pop("config", None)):
        return values
    path = beside / at_home(str(config))
    stated = with_paths_from(path.parent, CrawlOptions.by_field(read_toml(path)))
    return {name: value for name, value in stated.items() if name not in ("output", "config")} | values


def _site(beside: Path, defaults: dict[str, Any], entry: dict[str, Any], flags: dict[str, Any]) -> Site:
    values = defaults | _values_of(entry, beside) | flags
    values.pop("output", None)
    options = CrawlOptions.validated(_without_variables(values))
    folder = entry.get("output")
    if folder is None:
        folder = _default_folder(options)
    elif not _PLAIN_FOLDER.fullmatch(str(folder)):
        raise UsageError(f"Cannot use {folder!r} as a site's output; give a plain name, for a folder in the batch's.")
    hosts = [] if options.source_folder else [site_of(options.url)]
    hosts += [host for host in options.allow_host if not host.startswith("*")]
    if options.urls:
        values["urls"] = options.urls  # The URLs themselves, since a worker cannot read our file of them.
    return Site(options.url, str(PurePosixPath(str(folder))), hosts, values)


def _default_folder(options: CrawlOptions) -> str:
    """`example.com_docs` for example.com/docs. A build folder without --base-url uses the folder's own name."""
    has_no_address = options.source_folder and not options.base_url
    name = slug(Path(options.url).name) if has_no_address else folder_name(options.start_url)
    path = "" if options.route else folder_of(options.start_url)
    return f"{name}_{slug(path)}" if path else name


def _has_variable(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_has_variable, value))
    return isinstance(value, str) and bool(_VARIABLE.fullmatch(value))


def _without_variables(values: dict[str, Any]) -> dict[str, Any]:
    secrets = CrawlOptions.secrets()
    return {name: value for name, value in values.items() if not (name in secrets and _has_variable(value))}


def _expanded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_expanded, value))
    if not _has_variable(value):
        return value
    if not os.environ.get(value[1:]):
        raise UsageError(f"The variable {value[1:]} is not set; set it where the site is crawled.")
    return os.environ[value[1:]]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"In {path}: {error}") from None
