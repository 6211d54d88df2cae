"""What a page says about itself."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.markdown.blocks import Paragraph
from sitecrawl.models import Page
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.text import one_line, shorten

_ROBOTS_WORDS = re.compile(r"noindex|nofollow|none|unavailable_after|noai", re.IGNORECASE)
_MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
_PUBLISHED = ("article:published_time", "datepublished", "dcterms.created", "dc.date", "date")
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8})*")
_OPENINGS = 3
_LONGEST_OPENING = 300


def read_metadata(tree: LexborHTMLParser, page: Page) -> None:
    tags = [(_name_of(meta.attributes), one_line(meta.attrs.sget("content"))) for meta in tree.css("meta[content]")]
    named = {name: content for name, content in reversed(tags) if content}
    things = list(_linked_data(tree))
    page.robots_tags = [(name, content) for name, content in tags if _ROBOTS_WORDS.search(content)]
    page.description = named.get("description") or named.get("og:description", "")
    page.site_name = named.get("og:site_name") or named.get("application-name") or _site_name(things)
    title = tree.css_first("title:not(svg *)")
    page.title = (one_line(title.text()) if title else "") or named.get("og:title", "")
    declared = (tree.root.attrs.sget("lang") or tree.root.attrs.sget("xml:lang")) if tree.root else ""
    language = _LANGUAGE.match(declared.strip() or named.get("content-language") or named.get("og:locale", ""))
    page.language = language[0].replace("_", "-") if language else None
    page.modified = _first_date([*map(named.get, _MODIFIED), *(thing.get("dateModified") for thing in things)])
    page.published = _first_date([*map(named.get, _PUBLISHED), *(thing.get("datePublished") for thing in things)])


def openings(paragraphs: Iterable[Paragraph]) -> list[str]:
    """The first paragraphs that are sentences: not a byline, a row of links or a label."""
    found: list[str] = []
    for paragraph in paragraphs:
        if paragraph.text.startswith("[^"):
            continue
        text = re.sub(r" ?\[\^\d+\](?: (?=\W))?", "", paragraph.text)
        linked = sum(len(piece.text) for piece in paragraph.pieces if any(map(str.isdigit, piece.marks)))
        is_long = len(text.split()) >= 5 or len(text.encode()) - len(text) >= 20
        is_sentence = re.search(r"[.!?:。！？][\"'”’)]?(?: |$)", text[len(text) // 3 :]) or len(text.split()) > 12
        if is_long and is_sentence and linked < 0.7 * len(text):
            found.append(shorten(text, _LONGEST_OPENING))
            if len(found) == _OPENINGS:
                break
    return found


def _name_of(attributes: dict[str, str | None]) -> str:
    names = (attributes.get(name) for name in ("name", "property", "itemprop", "http-equiv"))
    return next(filter(None, names), "").strip().lower()


def _linked_data(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    for script in tree.css("script[type='application/ld+json']"):
        try:
            data = json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in data if isinstance(data, list) else [data]:
            graph = thing.get("@graph") if isinstance(thing, dict) else None
            yield from (each for each in (graph if isinstance(graph, list) else [thing]) if isinstance(each, dict))


def _site_name(things: list[dict[str, Any]]) -> str:
    names = (thing.get("name") for thing in things if thing.get("@type") == "WebSite")
    return next((one_line(name) for name in names if isinstance(name, str)), "")


def _first_date(candidates: list[Any]) -> str | None:
    return next(filter(None, (normalize_date(text) for text in candidates if isinstance(text, str))), None)
