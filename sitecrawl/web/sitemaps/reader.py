"""One sitemap file, whatever its format. The format is told from the body, never from the name or content type."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from sitecrawl.models import Sitemap, SitemapEntry
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.encodings import split_lines
from sitecrawl.web.llms_txt import base_url_in
from sitecrawl.web.sitemaps.bodies import gunzip, text_of
from sitecrawl.web.sitemaps.protocol import CHANGE_FREQUENCIES
from sitecrawl.web.sitemaps.records import PlainEntry, Record, RecordScanner
from sitecrawl.web.urls import WEB_SCHEMES, has_web_scheme, resolve

XML_ROOT = re.compile(r"<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed|rdf)[\s>/]", re.IGNORECASE)

_HTML_PAGE = re.compile(r"<(?:!doctype\s+html|html|body)[\s>]", re.IGNORECASE)
_PHP_NOTICES = ("Notice:", "Warning:", "Deprecated:", "Strict Standards:")
_LISTED_LINK = re.compile(r"\s*[-*+]\s*\[.*?\]\(<?([^\s<>]+?)>?(?:\s+\"[^\"]*\")?\)(?::|\s|$)")
_URL_COLUMNS = {"url", "loc", "address"}
# What a broken template prints ("None", "undefined", "{{ url }}") would resolve as a relative URL too.
_RELATIVE_URL = re.compile(r"(?=.*[/.?])[^\s{}<>]+")
_PIECE = 2**18
_MAX_LINE_LENGTH = 2**16
_MAX_HEADER_LENGTH = 1000
_NOTICE_STARTS_WITHIN = 200
_FEED_DATES = ("updated", "modified", "pubdate", "date", "published", "issued")


def read_sitemap(body: bytes, url: str | None) -> Sitemap:
    """Read `body`, which came from `url` (None for a local file). Raises SitemapLimitError."""
    reader = _Reader(url)
    text = text_of(gunzip(body, reader.sitemap.repairs))
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    start = text[:_PIECE]
    if root := XML_ROOT.search(start):
        if not _is_quoted_in_a_page(root):
            reader.read_xml(pieces)
    elif _is_plain_text(start):
        reader.read_lines(_lines(pieces))
    return reader.sitemap


def _is_quoted_in_a_page(root: re.Match[str]) -> bool:
    """Whether an HTML page only shows a sitemap. A real one may also follow HTML, if a script printed an error."""
    page = _HTML_PAGE.search(root.string, 0, root.start())
    if page is None:
        return False
    between = root.string[page.end() : root.start()]
    return not (_has_php_notice(between) or "</html>" in between.lower() or "<?xml" in between.lower())


def _is_plain_text(start: str) -> bool:
    """True if the file does not start with markup, or only with that of a PHP error notice."""
    if not start.lstrip().startswith("<"):
        return True
    return _has_php_notice(start[:_NOTICE_STARTS_WITHIN]) and not _HTML_PAGE.search(start)


def _has_php_notice(html: str) -> bool:
    text = html.replace("</b>", "")
    return any(notice in text for notice in _PHP_NOTICES)


class _Reader:
    def __init__(self, base: str | None) -> None:
        self.sitemap = Sitemap()
        self._base = base
        self._declared_base: str | None = None
        self._delimiter: str | None = None
        self._repairs = self.sitemap.repairs
        self._hints: dict[tuple[str | None, str | None], tuple[str | None, float | None]] = {}

    def read_xml(self, pieces: Iterable[str]) -> None:
        scanner = RecordScanner(self._repairs)
        for record in scanner.scan(pieces):
            if not isinstance(record, Record):
                self._add(self.sitemap.entries, record)
            elif record.name in ("url", "sitemap"):
                self._add_listed(record)
            else:
                self._add_feed_item(record)
        self.sitemap.kind = "feed" if scanner.root in ("rss", "feed", "rdf") else scanner.root

    def read_lines(self, lines: Iterable[str]) -> None:
        """Read a plain list of URLs, a table with a column of URLs, or the link lists of an llms.txt."""
        sitemap, other_lines = self.sitemap, 0
        for line in lines:
            if link := _LISTED_LINK.match(line):
                sitemap.kind = "llms.txt"
                self._add_markdown_link(link[1])
            elif sitemap.kind is None and self._read_header(line):
                continue
            elif sitemap.kind != "llms.txt" and (url := _url_in(line, self._delimiter)):
                sitemap.kind = "text"
                self._add(sitemap.entries, (url, None, None, None))
            elif not line.startswith("#"):
                other_lines += 1
        if sitemap.kind == "text" and other_lines:
            self._repairs["a line that is not a URL was skipped"] += other_lines

    def _read_header(self, line: str) -> bool:
        """Take note of an llms.txt's `Base URL:` line or a table's header row. False for any other line."""
        if base := base_url_in(line):
            self._declared_base = base
            return True
        if delimiter := _delimiter_of_header(line[:_MAX_HEADER_LENGTH]):
            self._delimiter = delimiter
            return True
        return False

    def _add_markdown_link(self, target: str) -> None:
        is_index = target.rpartition("/")[2] == "llms.txt"
        location = target.replace("&amp;", "&")
        if self._declared_base:
            location = resolve(location, self._declared_base) or location
        self._add(self.sitemap.children if is_index else self.sitemap.entries, (location, None, None, None))

    def _add_listed(self, record: Record) -> None:
        """Add a `url` or `sitemap` element. Of a repeated field other than `loc`, the first counts."""
        texts = {item.name: item.text for item in reversed(record.fields) if not item.foreign}
        lastmod, changefreq, priority = texts.get("lastmod"), texts.get("changefreq"), texts.get("priority")
        alternates = tuple(self._alternates(record))
        into = self.sitemap.children if record.name == "sitemap" else self.sitemap.entries
        for location in self._locations(record):
            self._add(into, (location, lastmod, changefreq, priority), alternates)

    def _locations(self, record: Record) -> list[str]:
        locations = [item.text for item in record.fields if item.name == "loc" and not item.foreign]
        if not locations and has_web_scheme(record.text.strip()):
            self._repairs["a URL stands outside loc"] += 1
            return [record.text]
        if not locations:
            self._repairs["an entry has no loc"] += 1
        elif len(locations) > 1:
            self._repairs["an entry has several loc; all were kept"] += 1
        return locations

    def _alternates(self, record: Record) -> Iterator[tuple[str, str]]:
        for item in record.fields:
            if item.name != "link":
                continue
            language, reference = item.attributes.get("hreflang"), item.attributes.get("href")
            if language and reference and (url := resolve(reference, self._base)):
                yield language.strip(), url

    def _add_feed_item(self, record: Record) -> None:
        link = next(filter(str.strip, _feed_links(record)), None)
        if link is None:
            self._repairs["a feed item has no link"] += 1
            return
        texts = {item.name: item.text for item in record.fields}
        date = next((texts[name] for name in _FEED_DATES if name in texts), None)
        self._add(self.sitemap.entries, (link, date, None, None))

    def _add(self, into: list[SitemapEntry], texts: PlainEntry, alternates: tuple[tuple[str, str], ...] = ()) -> None:
        location, lastmod, changefreq, priority = texts
        if url := self._url(location.strip()):
            hints = self._hints.get((changefreq, priority)) or self._read_hints(changefreq, priority)
            into.append(SitemapEntry(url, self._date(lastmod), hints[0], hints[1], alternates))

    def _read_hints(self, changefreq: str | None, priority: str | None) -> tuple[str | None, float | None]:
        """Parses changefreq and priority. Valid pairs are cached; invalid ones are not, so that each is counted."""
        repairs = self._repairs.total()
        hints = self._frequency(changefreq), self._priority(priority)
        if repairs == self._repairs.total():
            self._hints[changefreq, priority] = hints
        return hints

    def _url(self, location: str) -> str | None:
        if location.startswith(WEB_SCHEMES) or has_web_scheme(location):
            url = resolve(location)
        else:
            url = resolve(location, self._base) if self._base and _RELATIVE_URL.fullmatch(location) else None
            if url:
                self._repairs["a relative URL was resolved against the sitemap's address"] += 1
        if url is None:
            self._repairs["an entry that is not a web URL was skipped"] += 1
        return url

    def _date(self, text: str | None) -> str | None:
        date = normalize_date(text) if text else None
        if date is None and text and text.strip():
            self._repairs["an unreadable or ambiguous date was dropped, and its URL kept"] += 1
        return date

    def _frequency(self, text: str | None) -> str | None:
        if not text or text in CHANGE_FREQUENCIES:
            return text or None
        if (word := text.strip().lower()) in CHANGE_FREQUENCIES:
            return word
        self._repairs["an unknown changefreq was dropped"] += 1
        return None

    def _priority(self, text: str | None) -> float | None:
        if not text:
            return None
        try:
            if 0 <= (priority := float(text.replace(",", "."))) <= 1:
                return priority
        except ValueError:
            pass
        self._repairs["a priority that is not a number from 0 to 1 was dropped"] += 1
        return None


def _feed_links(record: Record) -> Iterator[str]:
    """What may be a feed item's address, best first: its own links, those of another namespace, then its guid."""
    for item in sorted(record.fields, key=lambda item: item.foreign):
        if item.name == "link" and item.attributes.get("rel", "alternate") == "alternate":
            yield item.attributes.get("href") or item.text
    for item in record.fields:
        if item.name == "guid" and item.attributes.get("ispermalink") != "false" and has_web_scheme(item.text.strip()):
            yield item.text


def _delimiter_of_header(line: str) -> str | None:
    """The delimiter of a table, if `line` is a header row that names a column of URLs."""
    delimiter = next((character for character in line if character in ",;\t"), None)
    if delimiter and any(cell.strip(' "') in _URL_COLUMNS for cell in line.lower().split(delimiter)):
        return delimiter
    return None


def _url_in(line: str, delimiter: str | None) -> str | None:
    if delimiter:
        cells = next(csv.reader([line], delimiter=delimiter))
    else:
        cells = [re.split(r"\t|\s#\s", line, maxsplit=1)[0].strip('"')]
    return next((cell for cell in cells if has_web_scheme(cell.strip())), None)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """The lines that are not blank, trimmed."""
    rest = ""
    for piece in chain(pieces, ["\n"]):
        *lines, rest = split_lines(rest[:_MAX_LINE_LENGTH] + piece)
        yield from filter(None, (line.strip("\ufeff\u200b\x1a").strip() for line in lines))
