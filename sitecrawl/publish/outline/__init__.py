"""The site as sections of pages, from its own menus, links and folders. It is a pure function of a Source."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from sitecrawl.models import Menu, Page, PageKind
from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.identity import LONGEST_SUMMARY, SiteSummary, is_only_home, site_name, site_summary
from sitecrawl.publish.outline.kinds import Rank, Role, rank_of, role_of
from sitecrawl.publish.outline.naming import PageNamer, make_distinct, settle_namesakes
from sitecrawl.publish.outline.notes import Words, descriptions_of
from sitecrawl.publish.outline.own_index import OWN_INDEX, follow_own_index
from sitecrawl.publish.outline.sections import OPTIONAL, Section, sections_of
from sitecrawl.publish.outline.structure import arrange_pages
from sitecrawl.publish.outline.without_content import TEASERS_IN_A_LIST
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.text.sentences import shorten
from sitecrawl.web.llms_txt import LlmsTxt

__all__ = ["OPTIONAL", "Entry", "Outline", "Section", "Source", "build_outline"]

_PAGES_READ_FOR_NAME_AND_SUMMARY = 30
_LONGEST_SUMMARY_FROM_OWN_INDEX = 2 * LONGEST_SUMMARY

_ApiDescriptions = dict[Entry, list[str]]


@dataclass(frozen=True)
class Source:
    """One language and version of a site. A large one does not fit in memory, so its pages come from functions."""

    host: str
    folder_depth: int
    """The number of path segments in the crawled folder: 2 for /docs/v1/."""
    pages: Callable[[], Iterable[StoredPage]]
    """Each call gives all pages, shallowest first."""
    facts_of: Callable[[str], Page]
    kind_of: Callable[[StoredPage], PageKind]
    menus: Callable[[list[str]], Iterable[tuple[str, Menu]]]
    """Loads menus by the digests in `StoredPage.menus`."""
    may_quote: Callable[[StoredPage], bool] = lambda page: True
    """Whether a note or a summary may be made from a page."""
    published_url_for: Callable[[str], str | None] = lambda url: None
    """Maps a URL that redirected, or was merged as a duplicate, to its published URL."""
    home_links: list[str] = field(default_factory=list)
    home_markdown: str = ""
    own_index: LlmsTxt = field(default_factory=LlmsTxt)
    """The llms.txt that the site publishes itself."""


@dataclass
class Outline:
    """One language and version of a site, as its index shows it."""

    name: str
    summary: str
    sections: list[Section]
    left_out: list[Entry]
    """Published, but in neither llms file."""
    home: str = ""
    """The URL of the page that the name comes from."""
    summary_source: str = ""
    """The URL of the page that the summary comes from."""
    name_rule: str = ""
    summary_rule: str = ""


def build_outline(source: Source, editor: EditorialRules, *, is_main: bool) -> Outline:
    home = next(iter(source.pages()), None)
    if home is None:
        return Outline(source.host, f"The pages of {source.host}.", editor.arrange([], is_main=is_main), [])
    namer = PageNamer(source.pages(), source.folder_depth)
    hints, api_descriptions = _read_pages(source, namer)
    editor.choose_roles(hints.entries)
    sections = _find_sections(source, hints, namer.site_parts)

    is_a_feed = _is_a_feed(home, namer)
    name = _find_name(source, home, hints, namer)
    summary = _find_summary(source, home, name.text, sections, is_a_feed=is_a_feed)
    _reword_the_start_page(hints.home, home, name, is_a_feed=is_a_feed)

    editor.reword(hints.entries)
    sections = editor.arrange(sections, is_main=is_main)
    make_distinct(entry for section in sections for entry in section.entries)
    _add_api_descriptions(sections, api_descriptions)
    left_out = [entry for entry in hints.entries if entry.role is Role.LEFT_OUT]
    text = shorten(summary.text, _LONGEST_SUMMARY_FROM_OWN_INDEX)
    return Outline(name.text, text, sections, left_out, home.url, summary.source, name.rule, summary.rule)


def _read_pages(source: Source, namer: PageNamer) -> tuple[StructureHints, _ApiDescriptions]:
    """Makes an entry for each page, and gathers the pages' menus, breadcrumbs and other hints."""
    hints, api_descriptions = StructureHints(source.published_url_for), _ApiDescriptions()
    for page in source.pages():
        entry, kind = namer.entry(page), source.kind_of(page)
        entry.role = role_of(page, kind, source.folder_depth)
        entry.rank = rank_of(page, kind, source.folder_depth)
        if not source.may_quote(page):
            entry.may_be_quoted = False
            entry.reword("declines-snippets", note="")
        entry.is_an_api = bool(page.facts.api_descriptions)
        hints.add(entry, page, kind)
        if urls := [url for url in page.facts.api_descriptions if "#" not in url and url != page.url]:
            api_descriptions[entry] = urls
    return hints, api_descriptions


def _find_sections(source: Source, hints: StructureHints, site_names: Container[str]) -> list[Section]:
    most_shown = sorted(hints.shown_on, key=lambda digest: -len(hints.shown_on[digest]))
    ordered = settle_namesakes(arrange_pages(hints, source.menus(most_shown), source.home_links, site_names))
    optional = [entry for entry in hints.entries if entry.role is Role.OPTIONAL]
    sections = [*sections_of(ordered), Section(OPTIONAL, optional, "legal-old-or-generated")]
    if source.own_index.links:
        return follow_own_index(sections, source.own_index, hints)
    return sections


def _is_a_feed(home: StoredPage, namer: PageNamer) -> bool:
    """Whether the start page only quotes the latest posts, and so cannot describe the site."""
    return home.facts.teasers > 0 and any(map(namer.notes.is_quoted, home.facts.openings))


def _find_name(source: Source, home: StoredPage, hints: StructureHints, namer: PageNamer) -> Words:
    if source.own_index.name:
        return Words(source.own_index.name, OWN_INDEX)
    indexed = (entry for entry in hints.entries if entry.role is Role.CONTENT)
    titles = [source.facts_of(entry.url).title for entry in islice(indexed, _PAGES_READ_FOR_NAME_AND_SUMMARY)]
    name = site_name(home.facts, namer.site_parts, titles)
    return name if name.text else Words(source.host, "host")


def _find_summary(
    source: Source, home: StoredPage, name: str, sections: list[Section], *, is_a_feed: bool
) -> SiteSummary:
    if source.own_index.summary:
        return SiteSummary(source.own_index.summary, OWN_INDEX, "")
    firsts = islice(
        (entry for section in sections for entry in section.entries if entry.document), _PAGES_READ_FOR_NAME_AND_SUMMARY
    )
    others = (source.facts_of(entry.url) for entry in firsts if entry.rank is not Rank.POST and entry.may_be_quoted)
    if not source.may_quote(home):
        return site_summary(name, replace(home.facts, description="", social_description="", tagline=""), "", others)
    return site_summary(name, home.facts, "" if is_a_feed else source.home_markdown, others)


def _reword_the_start_page(entry: Entry, home: StoredPage, name: Words, *, is_a_feed: bool) -> None:
    if name.rule != "host" and (is_a_feed or is_only_home(entry.title, name.text)):
        entry.reword("sites-name", title=name.text)
    is_only_teasers = home.facts.teasers >= TEASERS_IN_A_LIST and not home.facts.openings
    if (is_a_feed or is_only_teasers) and not descriptions_of(home.facts):
        entry.reword("only-teasers", note="")


def _add_api_descriptions(sections: list[Section], descriptions: _ApiDescriptions) -> None:
    """Inserts links to the OpenAPI files after each page that documents an API."""
    if not descriptions:
        return
    for section in sections:
        section.entries = [
            each for entry in section.entries for each in _with_links(entry, descriptions.get(entry, []))
        ]


def _with_links(entry: Entry, api_descriptions: list[str]) -> Iterator[Entry]:
    yield entry
    for url in api_descriptions:
        link = Entry.link(url, f"{entry.title}: OpenAPI description", "The same API, for programs to read.")
        link.group, link.rank = entry.group, entry.rank
        yield link
