"""What a page says about itself."""

import re

from sitecrawl.extract.facts.linked_data import LinkedData
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page
from sitecrawl.text.plain import one_line
from sitecrawl.web.dates import normalize_date

_ROBOTS_WORDS = re.compile(r"noindex|nofollow|none|unavailable_after|noai|nosnippet|max-snippet\s*:\s*0", re.IGNORECASE)
_MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
_PUBLISHED = (
    *("article:published_time", "datepublished", "dcterms.created", "dc.date", "date"),
    *("citation_publication_date", "citation_date", "parsely-pub-date"),
)
_TAGLINE = (
    ":is(p, div, span, h1, h2):is([class*=tagline], [class*=slogan], .site-description, .site-subtitle,"
    ".hero__subtitle, #site-description, #tagline), :is(header, .sidebar, .masthead, .jumbotron) > p.lead"
)
_LONGEST_TAGLINE = 300
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8})*")


def read_metadata(tree: Tree, page: Page) -> LinkedData:
    """Fills in `page` from its meta tags and JSON-LD. Returns the JSON-LD, for the steps that follow."""
    tags = [(_name_of(meta.attributes), one_line(meta.attrs.sget("content"))) for meta in tree.css("meta[content]")]
    named = {name: content for name, content in reversed(tags) if content}
    data = LinkedData(tree)
    page.robots_tags = [tag for tag in tags if _may_restrict_robots(*tag)]
    page.title = _title_of(tree) or named.get("og:title", "")
    page.description = named.get("description") or named.get("og:description", "")
    if named.get("og:description") != page.description:
        page.social_description = named.get("og:description", "")
    page.site_name = _site_name_in(named, data)
    page.tagline = _tagline_of(tree)
    page.language = _language_of(tree, named)
    page.modified = _first_date([*map(named.get, _MODIFIED), data.first(data.things, "dateModified")])
    page.published = _first_date([*map(named.get, _PUBLISHED), data.first(data.things, "datePublished")])
    return data


def _may_restrict_robots(name: str, content: str) -> bool:
    """Checks a meta tag of any name, since the name can be a crawler's: `<meta name="gptbot" content="noindex">`."""
    return name == "tdm-reservation" or _ROBOTS_WORDS.search(content) is not None


def _title_of(tree: Tree) -> str:
    title = tree.css_first("title:not(svg *)")
    return one_line(title.text()) if title else ""


def _site_name_in(named: dict[str, str], data: LinkedData) -> str:
    return named.get("og:site_name") or named.get("application-name") or data.first(data.of_type("WebSite"), "name")


def _tagline_of(tree: Tree) -> str:
    tagline = tree.css_first(_TAGLINE)
    if tagline is None:
        return ""
    for line_break in tagline.css("br"):
        line_break.insert_before(" ")
    return one_line(tagline.text())[:_LONGEST_TAGLINE]


def _language_of(tree: Tree, named: dict[str, str]) -> str | None:
    declared = ""
    if root := tree.root:
        declared = root.attrs.sget("lang") or root.attrs.sget("xml:lang")
    language = _LANGUAGE.match(declared.strip() or named.get("content-language") or named.get("og:locale", ""))
    return language[0].replace("_", "-") if language else None


def _name_of(attributes: dict[str, str | None]) -> str:
    names = (attributes.get(name) for name in ("name", "property", "itemprop", "http-equiv"))
    return next(filter(None, names), "").strip().lower()


def _first_date(candidates: list[str | None]) -> str | None:
    return next(filter(None, map(normalize_date, filter(None, candidates))), None)
