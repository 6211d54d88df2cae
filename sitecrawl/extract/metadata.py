"""What a page says about itself."""

import re

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.linked_data import LinkedData
from sitecrawl.extract.markdown.blocks import Block, Heading, Paragraph
from sitecrawl.extract.markdown.inline import has_link
from sitecrawl.models import Page
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.text import one_line, shorten

_ROBOTS_WORDS = re.compile(r"noindex|nofollow|none|unavailable_after|noai", re.IGNORECASE)
_MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
_PUBLISHED = (
    *("article:published_time", "datepublished", "dcterms.created", "dc.date", "date"),
    *("citation_publication_date", "citation_date", "parsely-pub-date"),
)
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8})*")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?: |$)|[。！？]")
_INTRODUCTION = re.compile(r"intro|overview|description|summary|abstract|about|what is", re.IGNORECASE)
_MANY_SECTIONS = 5
_TOPICS = 8
_OPENINGS = 3
_LONGEST_OPENING = 300


def read_metadata(tree: LexborHTMLParser, page: Page) -> LinkedData:
    """From the head. Returns the page's JSON-LD, for the steps that follow."""
    tags = [(_name_of(meta.attributes), one_line(meta.attrs.sget("content"))) for meta in tree.css("meta[content]")]
    named = {name: content for name, content in reversed(tags) if content}
    data = LinkedData(tree)
    page.robots_tags = [
        (name, content) for name, content in tags if _ROBOTS_WORDS.search(content) or name == "tdm-reservation"
    ]
    page.description = named.get("description") or named.get("og:description", "")
    page.site_name = (
        named.get("og:site_name") or named.get("application-name") or data.first(data.of_type("WebSite"), "name")
    )
    title = tree.css_first("title:not(svg *)")
    page.title = (one_line(title.text()) if title else "") or named.get("og:title", "")
    declared = (tree.root.attrs.sget("lang") or tree.root.attrs.sget("xml:lang")) if tree.root else ""
    language = _LANGUAGE.match(declared.strip() or named.get("content-language") or named.get("og:locale", ""))
    page.language = language[0].replace("_", "-") if language else None
    page.modified = _first_date([*map(named.get, _MODIFIED), data.first(data.things, "dateModified")])
    page.published = _first_date([*map(named.get, _PUBLISHED), data.first(data.things, "datePublished")])
    return data


def openings(blocks: list[Block], heading: str) -> list[str]:
    """The first paragraphs that are sentences: not a byline, a row of links or a label."""
    sections = sum(isinstance(block, Heading) and block.level == 2 for block in blocks)
    found: list[str] = []
    is_about_the_page = True
    for block in blocks:
        if isinstance(block, Heading) and block.level > 1:
            # On a page of many parts, the first paragraph of one part describes only that part.
            is_about_the_page = sections < _MANY_SECTIONS or bool(_INTRODUCTION.search(block.content.text))
        elif isinstance(block, Paragraph) and is_about_the_page and (text := _as_opening(block, heading)):
            found.append(shorten(text, _LONGEST_OPENING))
            if len(found) == _OPENINGS:
                break
    return found


def topics(blocks: list[Block]) -> list[str]:
    headings = [block for block in blocks if isinstance(block, Heading) and block.level > 1]
    top = min((heading.level for heading in headings), default=0)
    return [shorten(heading.content.text, 80) for heading in headings if heading.level == top][:_TOPICS]


def _as_opening(paragraph: Paragraph, heading: str) -> str | None:
    text = paragraph.text
    # A manual page opens with its name and its purpose.
    if heading and text.startswith(f"{heading} — "):
        purpose = text.removeprefix(f"{heading} — ")
        return purpose[0].upper() + purpose[1:]
    linked = sum(len(span.text) for span in paragraph.spans if has_link(span.marks))
    if text.startswith("[^") or linked >= 0.7 * len(text):
        return None
    text = re.sub(r" ?\[\^\d+\](?: (?=\W))?", "", text)
    if text.endswith(":"):
        whole, stop, lead_in = text.rpartition(". ")
        text = f"{whole}." if stop else f"{lead_in[:-1]}." if len(lead_in.split()) > 7 else ""
    words = len(text.split()) + (len(text.encode()) - len(text)) // 4 * (" " not in text[:20])
    return text if words > 12 or (words > 3 and _SENTENCE_END.search(text, len(text) // 3)) else None


def _name_of(attributes: dict[str, str | None]) -> str:
    names = (attributes.get(name) for name in ("name", "property", "itemprop", "http-equiv"))
    return next(filter(None, names), "").strip().lower()


def _first_date(candidates: list[str | None]) -> str | None:
    return next(filter(None, map(normalize_date, filter(None, candidates))), None)
