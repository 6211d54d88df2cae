"""sitemap.xml, by sitemaps.org 0.9."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from xml.sax.saxutils import escape

from sitecrawl.publish.paths import host_folder, safe_folder
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.scope import Scope
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.translations import Translations
from sitecrawl.web.sitemaps.protocol import MAX_FILE_BYTES, MAX_URLS, NAMESPACE
from sitecrawl.web.urls import origin_of, split_origin

_OPENING = f'<?xml version="1.0" encoding="UTF-8"?>\n<{{}} xmlns="{NAMESPACE}"{{}}>\n'
_XHTML = ' xmlns:xhtml="http://www.w3.org/1999/xhtml"'
_ROOM_FOR_ENVELOPE = 200
# Browsers leave these in a path or query, but RFC 3986 and so the protocol's schema do not allow them.
_NOT_IN_A_URI = re.compile(r"[\[\]|^`{}\\]|%(?![0-9A-Fa-f]{2})")
_LANGUAGE_TAG = re.compile(r"[A-Za-z0-9_-]{2,35}")


def write_sitemaps(run: Run, files: StagedFiles, scope: Scope, base: str, *, has_other_hosts: bool) -> StagedFiles:
    """A sitemap may list only one origin, so each further host has its own."""
    is_home, translations = scope.holds_site_of, Translations(run)
    own = (entry for entry in run.sitemap_entries() if is_home(entry[0]))
    write_sitemap(files, own, base, translations=translations)
    if has_other_hosts:
        others = (entry for entry in run.sitemap_entries() if not is_home(entry[0]))
        for origin, listed in groupby(others, lambda entry: origin_of(entry[0])):
            write_sitemap(files, listed, f"{origin}/", safe_folder(host_folder(origin)), translations)
    return files


def write_sitemap(
    folder: StagedFiles,
    pages: Iterable[tuple[str, str | None]],
    base: str,
    under: str = "",
    translations: Translations | None = None,
) -> None:
    """Write each (URL, lastmod). Past the protocol's limits, sitemap.xml is an index of parts served at `base`."""
    rows = (_row("url", url, lastmod, translations.of(url) if translations else ()) for url, lastmod in pages)
    opening = _OPENING.format("urlset", _XHTML if translations and translations.exist else "")
    parts = _write_parts(folder, rows, opening, under)
    if len(parts) == 1:
        folder.rename(parts[0], f"{under}sitemap.xml")
    else:
        index = "".join(_row("sitemap", base + part.removeprefix(under), None) for part in parts)
        folder.write(f"{under}sitemap.xml", f"{_OPENING.format('sitemapindex', '')}{index}</sitemapindex>\n")


def _write_parts(folder: StagedFiles, rows: Iterator[str], opening: str, under: str) -> list[str]:
    """Fills one numbered file after another, and returns their names. There is at least one."""
    parts = []
    row = next(rows, None)
    for number in count(1):
        parts.append(f"{under}sitemap-{number}.xml")
        with folder.open(parts[-1]) as file:
            file.write(opening)
            size, urls = _ROOM_FOR_ENVELOPE, 0
            while row and urls < MAX_URLS and size + len(row) <= MAX_FILE_BYTES:
                size += file.write(row)
                urls += 1
                row = next(rows, None)
            file.write("</urlset>\n")
        if row is None:
            break
    return parts


def _row(tag: str, url: str, lastmod: str | None, alternates: Iterable[tuple[str, str]] = ()) -> str:
    parts = [f"<loc>{_escaped(url)}</loc>", f"<lastmod>{lastmod}</lastmod>" if lastmod else ""]
    for language, other in alternates:
        if _LANGUAGE_TAG.fullmatch(language):
            parts.append(f'<xhtml:link rel="alternate" hreflang="{language}" href="{_escaped(other)}"/>')
    return f"  <{tag}>{''.join(parts)}</{tag}>\n"


def _escaped(url: str) -> str:
    origin, target = split_origin(url)
    url = origin + _NOT_IN_A_URI.sub(lambda found: f"%{ord(found[0]):02X}", target)
    return escape(url, {"'": "&apos;", '"': "&quot;"})
