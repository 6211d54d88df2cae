"""Crawling and listing from a program. Each call runs in a process of its own, so there can be any number of them."""

import asyncio
from os import PathLike
from typing import Any

from sitecrawl.api.child import arun_in_child, run_in_child
from sitecrawl.api.snapshots import Snapshot
from sitecrawl.errors import UsageError
from sitecrawl.events import Listener
from sitecrawl.models import UrlList
from sitecrawl.options import CrawlOptions, UrlsOptions
from sitecrawl.snapshot.lastmod_history import only_changed
from sitecrawl.storage.reading import local_copy


def crawl(url: str | PathLike[str], *, progress: Listener | None = None, **options: Any) -> Snapshot:
    """Crawl a site and write its files. `options` are the command's, with underscores: `max_pages=500`.

    `progress` is given each Phase, Progress, PageRead and Notice. An exception from it, or Ctrl-C, stops the crawl,
    which the same call then resumes. Raises SitecrawlError.
    """
    parsed = _crawl_options(url, options)
    summary = run_in_child(parsed, progress, emits_pages=progress is not None)
    return Snapshot(local_copy(parsed.folder), summary)


async def acrawl(url: str | PathLike[str], *, progress: Listener | None = None, **options: Any) -> Snapshot:
    """`crawl`, awaited. Cancelling it stops the crawl."""
    parsed = _crawl_options(url, options)
    summary = await arun_in_child(parsed, progress, emits_pages=progress is not None)
    return Snapshot(await asyncio.to_thread(local_copy, parsed.folder), summary)


def urls(url: str | PathLike[str], *, progress: Listener | None = None, **options: Any) -> UrlList:
    """List a site's URLs, from its sitemaps if it has any. `options` are those of `sitecrawl urls`."""
    parsed = _urls_options(url, options)
    return only_changed(run_in_child(parsed, progress), parsed)


async def aurls(url: str | PathLike[str], *, progress: Listener | None = None, **options: Any) -> UrlList:
    """`urls`, awaited. Cancelling it stops the requests."""
    parsed = _urls_options(url, options)
    return await asyncio.to_thread(only_changed, await arun_in_child(parsed, progress), parsed)


def _crawl_options(url: str | PathLike[str], options: dict[str, Any]) -> CrawlOptions:
    """Unlike the command, the API reads no sitecrawl.toml unless `config` names one."""
    return CrawlOptions.parse({"config": False, **options, "url": url})


def _urls_options(url: str | PathLike[str], options: dict[str, Any]) -> UrlsOptions:
    parsed = UrlsOptions.parse({**options, "url": url})
    if unusable := sorted(parsed.model_fields_set & {"output", "format", "heading_depth"}):
        raise UsageError(f"{unusable[0]} is only for the command; leave it out, and write what this returns.")
    return parsed
