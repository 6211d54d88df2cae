"""The entries of an XML sitemap or feed, found without asking the XML to be well formed.

No real XML parser is involved, so nothing that a document declares is ever expanded or fetched.
"""

import re
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from html.entities import html5

from sitecrawl.web.sitemaps.bodies import XML_CUT_SHORT

_RECORD_NAMES = {"url", "sitemap", "item", "entry"}
_ROOT_NAMES = {"urlset", "sitemapindex", "rss", "feed", "rdf"}
_MAX_TOKEN = 2**20
_MAX_FIELD_LENGTH = 2**16
_MAX_NESTING = 32
_SURROGATES = range(0xD800, 0xE000)
# How a comment and a CDATA section start. Only these may hold a `<`.
_SECTION_OPENERS = ("<!-", "<![")
_TOKEN = re.compile(
    r"""<(?P<closing>/?)(?P<name>[A-Za-z_][\w.:-]*+)(?P<attributes>[^<>]*+)>
      | (?P<text>[^<]++)
      | <!\[CDATA\[(?P<cdata>.*?)\]\]> | <!--.*?--> | <\?[^<>]*+> | <!(?!--|\[CDATA\[)[^<>]*+>""",
    re.VERBOSE | re.DOTALL,
)
# Nearly every entry has just this shape, and is then read in one step.
_PLAIN_ENTRY = re.compile(
    r"""\s*+<url>\s*+<loc>([^<]++)</loc>\s*+(?:<lastmod>([^<&]*+)</lastmod>\s*+)?
        (?:<changefreq>([^<&]*+)</changefreq>\s*+)?(?:<priority>([^<&]*+)</priority>\s*+)?</url>""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_AMPERSAND = re.compile(r"&(?:#(\d{1,7});|#[xX]([0-9a-fA-F]{1,6});|(\w{1,32});)?")
_XML_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}

PlainEntry = tuple[str, str | None, str | None, str | None]
"""The text of loc, lastmod, changefreq and priority."""


@dataclass(slots=True)
class Field:
    """A child element of a record."""

    name: str
    foreign: bool
    """Whether its namespace prefix differs from its record's, as `image:loc` in a `url`."""
    attributes: dict[str, str]
    text: str = ""


@dataclass(slots=True)
class Record:
    """A `url`, `sitemap`, `item` or `entry` element."""

    name: str
    prefix: str
    fields: list[Field] = field(default_factory=list)
    text: str = ""
    """What stands outside any field."""


class RecordScanner:
    """Finds the records in a stream of text, and counts the repairs that it made."""

    def __init__(self, repairs: Counter[str]) -> None:
        self.root: str | None = None
        self._repairs = repairs
        self._record: Record | None = None
        self._open: list[str] = []
        self._junk = self._ended = False

    def scan(self, pieces: Iterable[str]) -> Iterator[Record | PlainEntry]:
        rest = ""
        for piece in pieces:
            text = rest + piece
            rest = text[(yield from self._scan(text, is_last=False)) :]
        yield from self._scan(rest, is_last=True)
        if self.root and not self._ended:
            self._repairs[XML_CUT_SHORT] += 1
            yield from self._close_record(cut=True)

    def _scan(self, text: str, is_last: bool) -> Generator[Record | PlainEntry, None, int]:
        """Read all the whole tokens of `text`, and return where the rest begins."""
        at = 0
        unclosed: set[str] = set()
        while at < len(text):
            if self._record is None and self.root == "urlset" and (plain := _PLAIN_ENTRY.match(text, at)):
                at = plain.end()
                yield self._unescape(plain[1]), plain[2], plain[3], plain[4]
                continue
            opener = text[at : at + 3]
            token = None if opener in unclosed else _TOKEN.match(text, at)
            if not is_last and _may_go_on_in_next_piece(token, text, at):
                break
            if token:
                at = token.end()
                yield from self._take(token)
            else:
                if opener in _SECTION_OPENERS:
                    unclosed.add(opener)  # Or each later opener would search to the end of the text again.
                self._take_text("<")
                at += 1
        return at

    def _take(self, token: re.Match[str]) -> Iterator[Record]:
        if token["name"]:
            prefix, _, name = token["name"].lower().rpartition(":")
            yield from self._end(prefix, name) if token["closing"] else self._start(prefix, name, token["attributes"])
        elif token["text"]:
            self._take_text(self._unescape(token["text"]) if self._reads_text() else token["text"])
        elif token["cdata"]:
            self._take_text(token["cdata"])
        elif token[0].startswith("<!ENTITY"):
            self._repairs["it declares entities, which are never expanded"] += 1

    def _start(self, prefix: str, name: str, attributes: str) -> Iterator[Record]:
        is_empty = attributes.endswith("/")
        if self.root is None:
            self._start_root(name, is_empty)
        elif name in _RECORD_NAMES and self._starts_record(prefix, name):
            yield from self._close_record()
            self._record = None if is_empty else Record(name, prefix)
        elif self._record:
            if not self._open:
                self._record.fields.append(Field(name, prefix != self._record.prefix, self._attributes(attributes)))
            if not is_empty and len(self._open) < _MAX_NESTING:
                self._open.append(name)

    def _attributes(self, text: str) -> dict[str, str]:
        # A value has double quotes, single quotes or none, so at most one of its three groups is set.
        written = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(text)}
        return {name: self._unescape(value) for name, value in written.items()}

    def _start_root(self, name: str, is_empty: bool) -> None:
        if name not in _ROOT_NAMES:
            self._junk = True
            return
        self.root, self._ended = name, is_empty
        if self._junk:
            self._repairs["text before the XML was skipped"] += 1

    def _starts_record(self, prefix: str, name: str) -> bool:
        if self._record:
            return (prefix, name) == (self._record.prefix, self._record.name)
        # A feed's logo has a `url` too.
        return (name in ("url", "sitemap")) == (self.root in ("urlset", "sitemapindex"))

    def _end(self, prefix: str, name: str) -> Iterator[Record]:
        if name in self._open:
            del self._open[self._open.index(name) :]
        elif self._record and (prefix, name) == (self._record.prefix, self._record.name):
            yield from self._close_record()
        elif name == self.root:
            self._ended = True
            yield from self._close_record()

    def _close_record(self, cut: bool = False) -> Iterator[Record]:
        if self._record:
            if cut and self._open:
                self._record.fields.pop()  # The field was cut off, and half a URL would be a wrong one.
            if self._record.fields or not cut:
                yield self._record
        self._record = None
        self._open.clear()

    def _reads_text(self) -> bool:
        return self._record is not None and len(self._open) <= 1

    def _take_text(self, text: str) -> None:
        if self._record and self._reads_text():
            holder = self._record.fields[-1] if self._open else self._record
            if len(holder.text) < _MAX_FIELD_LENGTH:
                holder.text += text
        elif self.root is None and text.strip("\ufeff \t\r\n]>"):
            self._junk = True

    def _unescape(self, text: str) -> str:
        return _AMPERSAND.sub(self._entity, text) if "&" in text else text

    def _entity(self, found: re.Match[str]) -> str:
        """Only a name that ends in a semicolon is an entity, so `&copy=2` stays a parameter."""
        decimal, hexadecimal, name = found.groups()
        if name in _XML_ENTITIES:
            return _XML_ENTITIES[name]
        if decimal or hexadecimal:
            code = int(decimal) if decimal else int(hexadecimal, 16)
            return chr(code) if code <= sys.maxunicode and code not in _SURROGATES else "\ufffd"
        self._repairs["it uses an entity that XML lacks" if name else "a bare & was read as text"] += 1
        return html5.get(f"{name};", found[0])


def _may_go_on_in_next_piece(token: re.Match[str] | None, text: str, at: int) -> bool:
    """Whether the end of `text` may have cut off what starts at `at`. `token` is what matched there, if anything."""
    if len(text) - at >= _MAX_TOKEN:
        return False
    if token:
        return token.end() == len(text) and bool(token["text"])
    return text.startswith(_SECTION_OPENERS, at) or text.find("<", at + 1) < 0
