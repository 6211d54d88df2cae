"""When an article was published, by whom, and under which tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, ancestors, names_of, select, text_of
from sitecrawl.extract.facts.linked_data import ARTICLES, LinkedData
from sitecrawl.extract.teasers import teaser_links, title_link
from sitecrawl.models import Page, PageKind
from sitecrawl.rules.dates import date_in_path
from sitecrawl.text.plain import one_line
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.urls import resolve, site_of

_TIMES = (
    "time, [itemprop~=datePublished], [property$=':datePublished'], [property$=':dateCreated'], abbr.published,"
    ".dt-published, .post-date, .entry-date, .post__date, :is(span, p).date"
)
_AUTHORS = (
    "[itemprop~=author]:not(meta)",
    "a[rel~=author], [rel$=':author'], .p-author, .author.vcard, .author .fn",
    "[class*=author-name], [class*=author__name], [class*=authorName], .byline a[href*='/author']",
)
_AUTHOR_METAS = (
    "meta:is([name=author i], [property='article:author'], [name='dc.creator' i], [name=citation_author],"
    "[name=parsely-author])"
)
_TAGS = "a[rel~=tag], a.p-category, [itemprop=keywords] a, :is(.tags, .post-tags, .post-categories) a"
_CATEGORIES = (
    "a[rel~=category], :is(.post-categories, .taxonomy-category, .cat-links, .categories, .mw-normal-catlinks li) a,"
    "a.category"
)
_CATEGORY_LINKS = "a[href*='/categor']"
_CATEGORY_PAGE = re.compile(r"/categor(?:y|ies)/(?!index\.)[^/?#]")
_CHANGED = re.compile(r"updat|modif|edit|revis|chang|built|generat", re.IGNORECASE)
_BY = re.compile(r"^(?:(?:written|posted|published) )?(?:by|von|par|por|author):? ", re.IGNORECASE)
_LONGEST_NAME = 80
_MAX_NAMES = 30
_MAX_TIMES = 3
_MAX_CATEGORY_LINKS = 3


def read_byline(body: Node, heading: Node | None, page: Page, data: LinkedData) -> None:
    """Comments are out of `body` by now. What the head says comes before what the body shows."""
    tree, articles = body.parser, data.of_type(*ARTICLES)
    around = {node.mem_id for node in (heading, *ancestors(heading))} if heading else set()

    def own(selector: str) -> list[Node]:
        return [node for node in select(body, selector)[: 4 * _MAX_NAMES] if not _is_of_another_page(node, around)]

    def metas(selector: str) -> list[str]:
        return [node.attrs.sget("content") for node in tree.css(selector)]

    dated = _day_in(page.url)
    is_a_feed = heading is not None and _is_the_first_teaser(heading, body, page)
    page.published = page.published or (None if is_a_feed else _date_among(own(_TIMES))) or dated
    page.authors = (
        _names(
            name
            for thing in [*articles, *data.of_type("WebPage", "TechArticle")]
            for name in data.texts(thing, "author")
        )
        or next(filter(None, (_names(map(_name_in, own(selector))) for selector in _AUTHORS)), [])
        or _names(metas(_AUTHOR_METAS))
    )
    page.categories = _names(
        [
            *(name for thing in articles for name in data.texts(thing, "articleSection")),
            *metas("meta[property='article:section']"),
        ]
    ) or _names(map(text_of, own(_CATEGORIES)))
    keywords = (word for thing in articles for text in data.texts(thing, "keywords") for word in text.split(","))
    page.tags = _names([*keywords, *metas("meta[property='article:tag']")]) or _names(map(text_of, own(_TAGS)))
    is_marked = "article" in metas("meta[property='og:type']") or tree.css_first(
        "[itemtype$=Posting], .hentry, .h-entry, .post-date"
    )
    if page.published and (articles or is_marked or dated or page.authors or page.tags):
        page.kind = PageKind.ARTICLE.value
        page.categories = page.categories or _linked_categories(own(_CATEGORY_LINKS), page.url)


def _day_in(url: str) -> str | None:
    date = date_in_path(url)
    return normalize_date("-".join(date.parts)) if date and date.names_a_page and len(date.parts) == 3 else None


def _linked_categories(links: list[Node], url: str) -> list[str]:
    """A post's few links to its site's category pages, whatever their classes. More than a few are a menu."""
    targets = ((link, resolve(link.attrs.sget("href"), url) or "") for link in links)
    names = _names(text_of(link) for link, to in targets if _CATEGORY_PAGE.search(to) and site_of(to) == site_of(url))
    return names if len(names) <= _MAX_CATEGORY_LINKS else []


def _is_the_first_teaser(heading: Node, body: Node, page: Page) -> bool:
    """A list of posts may have no heading of its own, so that its first post's is taken for it."""
    if not title_link(heading) or text_of(heading) in page.title:
        return False
    return sum(title_link(each) is not None for each in select(body, heading.tag or "")) > 2


def _is_of_another_page(node: Node, around_heading: set[int]) -> bool:
    """It is in a sidebar or in a teaser."""
    for above in ancestors(node):
        if above.mem_id in around_heading:
            return False
        if above.tag in ("nav", "aside", "blockquote") or names_of(above) & {"sidebar", "widget", "related", "latest"}:
            return True
        if len(above.css("p")) < 4 and teaser_links(above):
            return True
    return False


def _date_among(times: list[Node]) -> str | None:
    """One that says that it is the date of publication; else the first of a few, unless it is that of a change."""
    named = [node for node in times if "publish" in _marks_of(node).lower() or "pubdate" in node.attrs]
    plain = [
        node
        for node in (times if len(times) <= _MAX_TIMES else [])
        if len(line := _line_around(node)) < 120 and not _CHANGED.search(f"{_marks_of(node)} {line}")
    ]
    return next(filter(None, (normalize_date(text) for node in [*named, *plain] for text in _spellings(node))), None)


def _line_around(time: Node) -> str:
    own = text_of(time)
    lines = (node for node in islice(ancestors(time), 2) if not any(child.tag in BLOCKS for child in node.iter()))
    return next((text for node in lines if (text := text_of(node)) != own), own)


def _marks_of(node: Node) -> str:
    return f"{node.attrs.sget('class')} {node.attrs.sget('itemprop')}"


def _spellings(time: Node) -> Iterator[str]:
    return filter(None, [*map(time.attrs.sget, ("datetime", "content", "title")), text_of(time)])


def _name_in(node: Node) -> str:
    name = node.css_first("[itemprop=name], .fn, .p-name") or node
    return name.attrs.sget("content") or text_of(name)


def _names(texts: Iterable[str]) -> list[str]:
    names = (_BY.sub("", one_line(text)).strip("#,; ") for text in texts)
    return [name for name in dict.fromkeys(names) if 0 < len(name) <= _LONGEST_NAME and "://" not in name][:_MAX_NAMES]
