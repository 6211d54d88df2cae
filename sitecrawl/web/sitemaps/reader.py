"""One sitemap file, whatever its format. The format is told from the body, never from the name or content type."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from sitecrawl.models import Sitemap, SitemapEntry
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.llms_txt import base_url_in
from sitecrawl.web.sitemaps.bodies import gunzip, text_of
from sitecrawl.web.sitemaps.protocol import CHANGE_FREQUENCIES
from sitecrawl.web.sitemaps.records import PlainEntry, Record, RecordScanner
from sitecrawl.web.urls import resolve

_XML_ROOT = re.compile(r"<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed|rdf)[\s>/]", re.IGNORECASE)
_HTML_PAGE = re.compile(r"<(?:!doctype\s+html|html|body)[\s>]", re.IGNORECASE)
_ERROR_NOTICE = re.compile(r"\b(?:Notice|Warning|Deprecated|Strict Standards)(?:</b>)?:")
_LISTED_LINK = re.compile(r"\s*[-*+]\s*\[.*?\]\(<?([^\s<>]+?)>?(?:\s+\"[^\"]*\")?\)(?::|\s|$)")
_TABLE_HEADER = re.compile(r'(?=.*?([,;\t]))(?:[^,;\t]*[,;\t])*? *"?(?:url|loc|address)"? *(?:[,;\t]|$)', re.IGNORECASE)
_WEB_URL = re.compile(r"https?://", re.IGNORECASE)
# What a broken template prints ("None", "undefined", "{{ url }}") would resolve as a relative URL too.
_RELATIVE_URL = re.compile(r"(?=.*[/.?])[^\s{}<>]+")
_PIECE = 2**18
_FEED_DATES = ("updated", "modified", "pubdate", "date", "published", "issued")


def read_sitemap(body: bytes, url: str | None) -> Sitemap:
    """Read `body`, which came from `url` (None for a local file). Raises SitemapLimitError."""
    reader = _Reader(url)
    text = text_of(gunzip(body, reader.sitemap.repairs))
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    first = next(pieces, "")
    if root := _XML_ROOT.search(first):
        # A page may quote a sitemap; an error notice may come before a real one.
        page = _HTML_PAGE.search(first, 0, root.start())
        before = first[page.end() : root.start()] if page else ""
        if not page or _ERROR_NOTICE.search(before) or re.search(r"</html>|<\?xml", before, re.IGNORECASE):
            reader.read_xml(chain([first], pieces))
    elif not first.lstrip().startswith("<") or (_ERROR_NOTICE.search(first[:200]) and not _HTML_PAGE.search(first)):
        reader.read_lines(_lines(chain([first], pieces)))
    return reader.sitemap


class _Reader:
    def __init__(self, base: str | None) -> None:
        self.sitemap = Sitemap()
        self._base = base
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
        """A URL a line, a table with a column of them, or the link lists of an llms.txt."""
        kind, other_lines = None, 0
        delimiter = declared_base = None
        for line in filter(None, (line.strip("\ufeff\u200b\x1a").strip() for line in lines)):
            if link := _LISTED_LINK.match(line):
                kind = "llms.txt"
                is_index = link[1].rpartition("/")[2] == "llms.txt"
                into = self.sitemap.children if is_index else self.sitemap.entries
                location = link[1].replace("&amp;", "&")
                self._add(into, ((declared_base and resolve(location, declared_base)) or location, None, None, None))
            elif kind is None and (base := base_url_in(line)):
                declared_base = base
            elif kind is None and (header := _TABLE_HEADER.match(line[:1000])):
                delimiter = header[1]
            elif kind != "llms.txt" and (url := _url_in(line, delimiter)):
                kind = "text"
                self._add(self.sitemap.entries, (url, None, None, None))
            elif not line.startswith("#"):
                other_lines += 1
        if kind == "text" and other_lines:
            self._repairs["a line that is not a URL was skipped"] += other_lines
        self.sitemap.kind = kind

    def _add_listed(self, record: Record) -> None:
        texts = {item.name: item.text for item in reversed(record.fields) if not item.foreign}
        locations = [item.text for item in record.fields if item.name == "loc" and not item.foreign]
        if not locations and _WEB_URL.match(record.text.strip()):
            locations = [record.text]
            self._repairs["a URL stands outside loc"] += 1
        elif len(locations) != 1:
            self._repairs["an entry has several loc; all were kept" if locations else "an entry has no loc"] += 1
        alternates = tuple(
            (item.attributes["hreflang"].strip(), url)
            for item in record.fields
            if item.name == "link" and item.attributes.get("hreflang") and item.attributes.get("href")
            if (url := resolve(item.attributes["href"], self._base))
        )
        into = self.sitemap.children if record.name == "sitemap" else self.sitemap.entries
        for location in locations:
            self._add(
                into, (location, texts.get("lastmod"), texts.get("changefreq"), texts.get("priority")), alternates
            )

    def _add_feed_item(self, record: Record) -> None:
        links = [
            item.attributes.get("href") or item.text
            for item in sorted(record.fields, key=lambda item: item.foreign)
            if item.name == "link" and item.attributes.get("rel", "alternate") == "alternate"
        ]
        links += [
            item.text
            for item in record.fields
            if item.name == "guid" and item.attributes.get("ispermalink") != "false"
            if _WEB_URL.match(item.text.strip())
        ]
        texts = {item.name: item.text for item in record.fields}
        date = next((texts[name] for name in _FEED_DATES if name in texts), None)
        if link := next((link for link in links if link.strip()), None):
            self._add(self.sitemap.entries, (link, date, None, None))
        else:
            self._repairs["a feed item has no link"] += 1

    def _add(self, into: list[SitemapEntry], texts: PlainEntry, alternates: tuple[tuple[str, str], ...] = ()) -> None:
        location, lastmod, changefreq, priority = texts
        if url := self._url(location.strip()):
            hints = self._hints.get((changefreq, priority)) or self._read_hints(changefreq, priority)
            into.append(SitemapEntry(url, self._date(lastmod), hints[0], hints[1], alternates))

    def _read_hints(self, changefreq: str | None, priority: str | None) -> tuple[str | None, float | None]:
        """A file repeats a few pairs. Those that needed no repair are remembered."""
        repairs = self._repairs.total()
        hints = self._frequency(changefreq), self._priority(priority)
        if repairs == self._repairs.total():
            self._hints[changefreq, priority] = hints
        return hints

    def _url(self, location: str) -> str | None:
        if location.startswith(("https://", "http://")) or _WEB_URL.match(location):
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


def _url_in(line: str, delimiter: str | None) -> str | None:
    if delimiter:
        cells = next(csv.reader([line], delimiter=delimiter))
    else:
        cells = [re.split(r"\t|\s#\s", line, maxsplit=1)[0].strip('"')]
    return next((cell for cell in cells if _WEB_URL.match(cell.strip())), None)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = re.split(r"[\r\n]+", rest[: 2**16] + piece)
        yield from lines
    yield rest
