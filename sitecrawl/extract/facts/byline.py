"""When an article was published, by whom, and under which tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import ancestors, has_a_block_child, names_of, select, text_of, words_in
from sitecrawl.extract.facts.linked_data import ARTICLES, LinkedData
from sitecrawl.extract.teasers import teaser_links, title_link
from sitecrawl.models import Page, PageKind
from sitecrawl.rules import words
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
_TAGS = "a[rel~=tag], a.p-category, [itemprop=keywords] a, :is(.tags, .post-tags, .post-categories):not(body) a"
_CATEGORIES = (
    "a[rel~=category], a.category,"
    ":is(.post-categories, .taxonomy-category, .cat-links, .categories, .mw-normal-catlinks li):not(body) a"
)
_CATEGORY_LINKS = "a[href*='/categor']"
_CATEGORY_PAGE = re.compile(r"/categor(?:y|ies)/(?!index\.)[^/?#]")
_NAMES_OF_A_SIDEBAR = {"sidebar", "widget", "related", "latest"}
_BY = re.compile(rf"^(?:(?:written|posted|published) )?(?:{words.BY.pattern}|author):? ", re.IGNORECASE)
_LONGEST_NAME = 80
_MAX_NAMES = 30
_MAX_TIMES = 3
_MAX_CATEGORY_LINKS = 3
_MAX_ELEMENTS_READ = 120
_MAX_PARAGRAPHS_IN_A_TEASER = 3
_FEWEST_POSTS_IN_A_LIST = 3
_LONGEST_DATE_LINE = 120
_LEVELS_IN_A_DATE_LINE = 2
_PARTS_OF_A_FULL_DATE = 3


def read_byline(body: Node, heading: Node | None, page: Page, data: LinkedData) -> None:
    """Call this after the readers' comments are dropped, since they have dates and authors too."""
    byline = _Byline(body, heading, data)
    day_in_url = _day_in(page.url)
    page.published = page.published or byline.date(page.title) or day_in_url
    page.authors = byline.authors()
    page.categories = byline.categories()
    page.tags = byline.tags()
    if not page.published:
        return
    if day_in_url or page.authors or page.tags or byline.is_marked_as_an_article():
        page.kind = PageKind.ARTICLE.value
        page.categories = page.categories or byline.linked_categories(page.url)


class _Byline:
    """Reads each fact from the first source that has it. JSON-LD comes before what the body shows."""

    def __init__(self, body: Node, heading: Node | None, data: LinkedData) -> None:
        self._body, self._heading, self._data = body, heading, data
        self._articles = data.of_type(*ARTICLES)
        self._around_heading = {node.mem_id for node in (heading, *ancestors(heading))} if heading else set()

    def date(self, title: str) -> str | None:
        if self._heading is not None and _is_the_first_teaser(self._heading, self._body, title):
            return None
        return _date_among(self._own(_TIMES))

    def authors(self) -> list[str]:
        things = [*self._articles, *self._data.of_type("WebPage", "TechArticle")]
        if names := _names(name for thing in things for name in self._data.texts(thing, "author")):
            return names
        for selector in _AUTHORS:
            if names := _names(map(_name_in, self._own(selector))):
                return names
        return _names(self._metas(_AUTHOR_METAS))

    def categories(self) -> list[str]:
        stated = [*self._stated("articleSection"), *self._metas("meta[property='article:section']")]
        return _names(stated) or self._labels(_CATEGORIES)

    def tags(self) -> list[str]:
        keywords = [word for text in self._stated("keywords") for word in text.split(",")]
        stated = [*keywords, *self._metas("meta[property='article:tag']")]
        return _names(stated) or self._labels(_TAGS)

    def linked_categories(self, url: str) -> list[str]:
        """A post's few links to its site's category pages, whatever their classes. More than a few are a menu."""
        names = _names(text_of(link) for link in self._own(_CATEGORY_LINKS) if _leads_to_a_category(link, url))
        return names if len(names) <= _MAX_CATEGORY_LINKS else []

    def is_marked_as_an_article(self) -> bool:
        if self._articles or "article" in self._metas("meta[property='og:type']"):
            return True
        return self._body.parser.css_first("[itemtype$=Posting], .hentry, .h-entry, .post-date") is not None

    def _stated(self, name: str) -> list[str]:
        """The values that the page's articles have under `name` in JSON-LD."""
        return [text for article in self._articles for text in self._data.texts(article, name)]

    def _metas(self, selector: str) -> list[str]:
        return [node.attrs.sget("content") for node in self._body.parser.css(selector)]

    def _labels(self, selector: str) -> list[str]:
        return _names(text_of(link) for link in self._own(selector) if not _ends_in_a_count(link))

    def _own(self, selector: str) -> list[Node]:
        """The matches that are about this page, and not about another that it names."""
        nodes = select(self._body, selector)[:_MAX_ELEMENTS_READ]
        return [node for node in nodes if not _is_of_another_page(node, self._around_heading)]


def _ends_in_a_count(link: Node) -> bool:
    """Such a link is in a cloud of the whole site's tags."""
    counts = [text_of(child) for child in link.iter() if text_of(child).strip("()").isdecimal()]
    return bool(counts) and text_of(link).endswith(counts[-1]) and text_of(link).lstrip("# ") != counts[-1]


def _day_in(url: str) -> str | None:
    date = date_in_path(url)
    if date is None or not date.names_a_page or len(date.parts) != _PARTS_OF_A_FULL_DATE:
        return None
    return normalize_date("-".join(date.parts))


def _leads_to_a_category(link: Node, url: str) -> bool:
    target = resolve(link.attrs.sget("href"), url) or ""
    return bool(_CATEGORY_PAGE.search(target)) and site_of(target) == site_of(url)


def _is_the_first_teaser(heading: Node, body: Node, title: str) -> bool:
    """A list of posts may have no heading of its own, so that its first post's is taken for it."""
    if not title_link(heading) or text_of(heading) in title:
        return False
    return sum(title_link(each) is not None for each in select(body, heading.tag or "")) >= _FEWEST_POSTS_IN_A_LIST


def _is_of_another_page(node: Node, around_heading: set[int]) -> bool:
    """Whether `node` is in a sidebar or a teaser. A box in `around_heading` holds the page's heading, so is neither."""
    for above in ancestors(node):
        if above.mem_id in around_heading:
            return False
        if above.tag in ("nav", "aside", "blockquote") or names_of(above) & _NAMES_OF_A_SIDEBAR:
            return True
        if len(above.css("p")) <= _MAX_PARAGRAPHS_IN_A_TEASER and teaser_links(above):
            return True
    return False


def _date_among(times: list[Node]) -> str | None:
    """A date that is marked as that of publication. Else, if the page has only a few, the first that may be it."""
    candidates = list(filter(_is_marked_as_published, times))
    if len(times) <= _MAX_TIMES:
        candidates += filter(_may_be_the_publication, times)
    dates = (normalize_date(text) for time in candidates for text in _spellings(time))
    return next(filter(None, dates), None)


def _is_marked_as_published(time: Node) -> bool:
    return "publish" in _marks_of(time).lower() or "pubdate" in time.attrs


def _may_be_the_publication(time: Node) -> bool:
    """Not a date inside a long sentence, nor that of a change."""
    line = _line_around(time)
    if len(line) >= _LONGEST_DATE_LINE:
        return False
    return not words.CHANGED.search(" ".join([line, *words_in(_marks_of(time))]))


def _line_around(time: Node) -> str:
    own = text_of(time)
    for above in islice(ancestors(time), _LEVELS_IN_A_DATE_LINE):
        if not has_a_block_child(above) and (line := text_of(above)) != own:
            return line
    return own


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
