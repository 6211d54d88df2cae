"""Checks a sitemap against the protocol at sitemaps.org."""

import re
from datetime import datetime, timedelta
from urllib.parse import unquote
from xml.parsers import expat

from sitecrawl.web.checks.report import MAX_QUOTED_URL, MAX_QUOTED_VALUE, Finding, Report
from sitecrawl.web.dates import parse_date
from sitecrawl.web.sitemaps.protocol import CHANGE_FREQUENCIES, MAX_FILE_BYTES, MAX_URL_LENGTH, MAX_URLS, NAMESPACE
from sitecrawl.web.urls import origin_of, path_of, resolve, site_of

_CHILDREN = {
    "urlset": ("url",),
    "sitemapindex": ("sitemap",),
    "url": ("loc", "lastmod", "changefreq", "priority"),
    "sitemap": ("loc", "lastmod"),
}
_W3C_DATE = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?)?)?")
_PRIORITY = re.compile(r"0?\.\d+|0\.?|1(?:\.0*)?")
_BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
# Expat reports a bare & only where the name after it ends.
_BYTES_SEARCHED_BEFORE_AN_ERROR = 40


def may_list(sitemap: str, url: str) -> bool:
    """Whether `url` is in the sitemap's own folder or below it."""
    folder = unquote(path_of(sitemap).rpartition("/")[0])
    return site_of(url) == site_of(sitemap) and f"{unquote(path_of(url))}/".startswith(f"{folder}/")


class _DeclaresEntitiesError(Exception):
    pass


class SitemapChecker:
    """Adds the faults of an XML or text sitemap to a report."""

    def __init__(self, report: Report, url: str | None, now: datetime) -> None:
        self._report = report
        self._url = self._host_url = url
        self._tomorrow = now + timedelta(days=1)
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._namespace = ""
        # Name and line of each open element. Extensions, which we do not judge, have no name.
        self._open: list[tuple[str | None, int]] = []
        self._fields: list[str] = []
        self._text: list[str] = []
        self._count = 0
        self._is_feed = False

    def check_xml(self, body: bytes) -> None:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text.append, self._refuse_entities
        try:
            parser.Parse(body, True)
        except expat.ExpatError as error:
            self._report_broken_xml(error, body)
        except _DeclaresEntitiesError:
            self._report.error(parser.CurrentLineNumber, "it declares entities, which crawlers do not expand")
        except (LookupError, ValueError):
            self._report.error(1, "it declares an encoding other than UTF-8")
        else:
            self._check_size(len(body))

    def check_lines(self, lines: list[str], size: int) -> None:
        for number, line in enumerate(lines, 1):
            if line.strip():
                self._check_location(line.strip(), number, self._report.links)
        self._check_size(size)

    def _report_broken_xml(self, error: expat.ExpatError, body: bytes) -> None:
        message = f"broken XML at column {error.offset + 1}: {expat.ErrorString(error.code)}"
        at = self._parser.ErrorByteIndex
        if _BARE_AMPERSAND.search(body[max(0, at - _BYTES_SEARCHED_BEFORE_AN_ERROR) : at + 1]):
            message += "; write & as &amp;"
        self._report.error(error.lineno, message)

    def _refuse_entities(self, *declaration: object) -> None:
        raise _DeclaresEntitiesError

    def _start(self, qualified: str, attributes: object) -> None:
        namespace, _, name = qualified.rpartition(" ")
        line = self._parser.CurrentLineNumber
        parent = self._open[-1][0] if self._open else None
        is_ours = parent is not None and namespace == self._namespace
        if not self._open:
            is_ours = self._check_root(namespace, name, line)
        elif is_ours and name not in _CHILDREN.get(parent or "", ()):
            self._report.error(line, f"<{name}> does not belong in <{parent}>")
            is_ours = False
        self._open.append((name if is_ours else None, line))
        self._text.clear()

    def _check_root(self, namespace: str, name: str, line: int) -> bool:
        self._namespace, self._is_feed = namespace, name in ("rss", "feed")
        is_sitemap = name in ("urlset", "sitemapindex")
        if not is_sitemap and not self._is_feed:
            self._report.error(line, f"the root is <{name}>, not <urlset> or <sitemapindex>")
        elif is_sitemap and namespace != NAMESPACE:
            self._report.error(line, f"the namespace must be {NAMESPACE}, not {namespace or 'missing'}")
        return is_sitemap

    def _end(self, qualified: str) -> None:
        name, line = self._open.pop()
        if name in ("url", "sitemap"):
            if "loc" not in self._fields:
                self._report.error(line, f"<{name}> has no <loc>")
            self._fields.clear()
        elif name in _CHILDREN["url"]:
            if name in self._fields:
                self._report.error(line, f"<{name}> is repeated")
            self._fields.append(name)
            self._check_field(name, "".join(self._text).strip(), line)

    def _check_field(self, name: str, value: str, line: int) -> None:
        if name == "loc":
            is_in_an_index = self._open[-1][0] == "sitemap"
            self._check_location(value, line, self._report.children if is_in_an_index else self._report.links)
        elif name == "lastmod":
            self._check_lastmod(value, line)
        elif name == "changefreq" and value not in CHANGE_FREQUENCIES:
            allowed = ", ".join(CHANGE_FREQUENCIES)
            self._report.error(line, f"changefreq {value[:MAX_QUOTED_VALUE]!r} is not one of {allowed}")
        elif name == "priority" and not _PRIORITY.fullmatch(value):
            self._report.error(line, f"priority {value[:MAX_QUOTED_VALUE]!r} is not a number from 0 to 1")

    def _check_lastmod(self, value: str, line: int) -> None:
        moment = parse_date(value) if _W3C_DATE.fullmatch(value) else None
        if moment is None:
            examples = "2026-03-01 or 2026-03-01T09:30:00Z"
            self._report.error(line, f"lastmod {value[:MAX_QUOTED_VALUE]!r} is not a real W3C date, like {examples}")
        elif moment > self._tomorrow:
            self._report.warning(line, f"lastmod {value} is in the future")

    def _check_location(self, value: str, line: int, listed: dict[str, int]) -> None:
        self._count += 1
        if self._count == MAX_URLS + 1:
            self._report.error(line, f"more than {MAX_URLS:,} URLs; split the file and list the parts in an index")
        if (url := resolve(value)) is None or "://" not in value:
            self._report.error(line, f"{value[:MAX_QUOTED_URL]!r} is not a full http or https URL")
            return
        if len(value) > MAX_URL_LENGTH:
            self._report.error(line, f"the URL is over {MAX_URL_LENGTH:,} characters")
        elif " " in value or not (value.isascii() and value.isprintable()):
            self._report.warning(line, f"the URL should be percent-encoded, as {url}")
        self._check_place(url, line, is_a_page=listed is self._report.links)
        if url in listed:
            self._report.warning(line, f"{url} is listed on line {listed[url]} too")
        listed.setdefault(url, line)

    def _check_place(self, url: str, line: int, *, is_a_page: bool) -> None:
        """An index may list sitemaps anywhere on its host. A local file's host is that of its first URL."""
        home = self._host_url = self._host_url or url
        if site_of(url) != site_of(home):
            self._misplaced(url, line, f"is on another host than {site_of(home)}")
        elif self._url and is_a_page and not may_list(self._url, url):
            self._misplaced(url, line, f"is outside the sitemap's folder, {path_of(home).rpartition('/')[0]}/")
        if site_of(url) == site_of(home) and origin_of(url) != origin_of(home):
            self._report.warning(line, f"{url} differs from {origin_of(home)} in its scheme or www")

    def _misplaced(self, url: str, line: int, fault: str) -> None:
        remedy = f"; move the sitemap, or name it in {origin_of(url)}/robots.txt" if self._url else ""
        finding = Finding(line, "error", f"{url} {fault}{remedy}")
        self._report.findings.append(finding)
        self._report.misplaced[finding] = url

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            self._report.error(1, f"the file is {size / 2**20:.0f} MB unpacked, and the limit is 50 MB")
        if not self._count and not self._is_feed:
            self._report.error(1, "it lists no URL")
