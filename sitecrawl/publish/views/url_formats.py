"""A listing as text, JSON, JSON Lines or CSV, written as it is read."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from sitecrawl.models import ListedUrl
from sitecrawl.options import UrlsOptions
from sitecrawl.publish.views.url_markdown import markdown_lines
from sitecrawl.snapshot.listing import Listing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_listing(listing: Listing, options: UrlsOptions, out: TextIO) -> None:
    extras = _extra_columns(options)
    match options.format:
        case "text":
            out.writelines(_text(listing, [name for name in extras if name != "detail"]))
        case "json":
            out.writelines(_json(listing, extras))
        case "jsonl":
            out.writelines(f"{record}\n" for record in _json_records(listing, extras))
        case "csv":
            _write_csv(listing, extras, out)
        case "markdown":
            out.writelines(markdown_lines(listing, options))


def group_counts(listing: Listing) -> dict[str, int]:
    counts = Counter(row.group for row in listing) if listing.grouping.names else Counter()
    return {name: counts[name] for name in listing.grouping.names}


def _extra_columns(options: UrlsOptions) -> list[str]:
    extras = []
    if options.check:
        extras += ["status", "detail"]
    if options.excerpt:
        extras.append("excerpt")
    if options.group:
        extras.append("group")
    return extras


def _text(listing: Listing, extras: list[str]) -> Iterator[str]:
    if not extras:
        return (f"{url}\n" for url in listing.urls())
    return ("\t".join([row.url, *(str(getattr(row, name) or "-") for name in extras)]) + "\n" for row in listing)


def _json(listing: Listing, extras: list[str]) -> Iterator[str]:
    about: dict[str, Any] = {
        name: getattr(listing, name) for name in ("site", "source", "sitemaps", "warnings", "latency_ms")
    }
    if listing.grouping.names:
        about["groups"] = group_counts(listing)
    yield json.dumps(about, indent=2).removesuffix("\n}") + ',\n  "urls": ['
    for number, record in enumerate(_json_records(listing, extras)):
        yield f"{',' if number else ''}\n    {record}"
    yield "\n  ]\n}\n"


def _json_records(rows: Iterable[ListedUrl], extras: list[str]) -> Iterator[str]:
    for row in rows:
        record: dict[str, Any] = {
            "url": row.url,
            "lastmod": row.lastmod,
            "changefreq": row.changefreq,
            "priority": row.priority,
        }
        if row.alternates:
            record["alternates"] = [{"hreflang": language, "url": url} for language, url in row.alternates]
        for name in extras:
            record[name] = getattr(row, name)
        yield json.dumps(record)


def _write_csv(listing: Listing, extras: list[str], out: TextIO) -> None:
    columns = ["url", "lastmod", "changefreq", "priority", *extras]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    for row in listing:
        writer.writerow(_inert(getattr(row, name)) for name in columns)


def _inert(cell: object) -> object:
    """Prefixes a quote to a cell like "=SUM(...)", which a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
