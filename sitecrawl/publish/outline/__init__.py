"""The site as sections of pages, from its own menus, links and folders."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.identity import LONGEST_SUMMARY, is_only_home, site_name, site_summary
from sitecrawl.publish.outline.kinds import PageKinds, Rank, Role, rank_of, role_of
from sitecrawl.publish.outline.naming import PageNamer, make_distinct, settle_namesakes
from sitecrawl.publish.outline.notes import descriptions_of, may_quote
from sitecrawl.publish.outline.own_index import follow_own_index
from sitecrawl.publish.outline.sections import OPTIONAL, Section, sections_of
from sitecrawl.publish.outline.structure import arrange_pages
from sitecrawl.snapshot.own_index import own_index_of
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.web.llms_txt import LlmsTxt
from sitecrawl.web.scope import Scope
from sitecrawl.web.text import shorten
from sitecrawl.web.urls import site_of

__all__ = ["OPTIONAL", "Entry", "Outline", "Section", "build_outline"]

_FIRST_PAGES = 30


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


def build_outline(
    run: Run,
    pages: Callable[[], Iterable[StoredPage]],
    scope: Scope,
    editor: EditorialRules,
    kinds: PageKinds,
    *,
    is_main: bool,
) -> Outline:
    """`pages` gives the pages of one language and version, shallowest first, each time it is called."""
    home, site, depth = next(iter(pages()), None), site_of(scope.home), scope.folder.count("/")
    if home is None:
        return Outline(site, f"The pages of {site}.", editor.arrange([], is_main=is_main), [])
    naming, hints = PageNamer(pages, depth), StructureHints(run.published_url_for)
    descriptions: dict[Entry, list[str]] = {}
    for page in pages():
        entry, kind = naming.entry(page), kinds.of(page).kind
        entry.role, entry.rank = role_of(page, kind, depth), rank_of(page, kind, depth)
        if not may_quote(run, page):
            entry.may_be_quoted = False
            entry.reword(note="")
        hints.add(entry, page, kind)
        if urls := [url for url in page.facts.api_descriptions if "#" not in url and url != page.url]:
            descriptions[entry] = urls
    editor.choose_roles(hints.entries)
    own = (own_index_of(run) if is_main else None) or LlmsTxt()
    sections = _sections(run, hints, own, naming.site_parts)

    indexed = (entry for entry in hints.entries if entry.role is Role.CONTENT)
    titles = [run.page(entry.url).facts.title for entry in islice(indexed, _FIRST_PAGES)]
    name = own.name or site_name(home.facts, naming.site_parts, titles) or site
    # A blog's start page quotes its latest posts, which say nothing of the blog.
    quotes = [text for text in home.facts.openings if naming.notes.is_quoted(text)]
    is_a_feed = bool(quotes) and home.facts.teasers > 0
    firsts = islice((entry for section in sections for entry in section.entries), _FIRST_PAGES)
    others = (run.page(entry.url).facts for entry in firsts if entry.rank is not Rank.POST and entry.may_be_quoted)
    if may_quote(run, home):
        facts, markdown = home.facts, "" if is_a_feed else run.markdown(home.document)
    else:
        facts, markdown = replace(home.facts, description="", social_description="", tagline=""), ""
    summary, source = (own.summary, "") if own.summary else site_summary(name, facts, markdown, others)
    if name != site and (is_a_feed or is_only_home(hints.home.title, name)):
        hints.home.reword(title=name)
    is_only_teasers = home.facts.teasers > 2 and not home.facts.openings
    if (is_a_feed or is_only_teasers) and not descriptions_of(home.facts):
        hints.home.reword(note="")

    editor.reword(hints.entries)
    sections = editor.arrange(sections, is_main=is_main)
    make_distinct(entry for section in sections for entry in section.entries)
    for section in sections if descriptions else ():
        section.entries = [
            each for entry in section.entries for each in _with_links(entry, descriptions.get(entry, []))
        ]
    left_out = [entry for entry in hints.entries if entry.role is Role.LISTING]
    return Outline(name, shorten(summary, 2 * LONGEST_SUMMARY), sections, left_out, home.url, source)


def _with_links(entry: Entry, api_descriptions: list[str]) -> Iterator[Entry]:
    yield entry
    for url in api_descriptions:
        link = Entry.link(url, f"{entry.title}: OpenAPI description", "The same API, for programs to read.")
        link.group, link.rank = entry.group, entry.rank
        yield link


def _sections(run: Run, hints: StructureHints, own: LlmsTxt, site_names: Container[str]) -> list[Section]:
    most_shown = sorted(hints.shown_on, key=lambda digest: -len(hints.shown_on[digest]))
    menus, home_links = run.menus(most_shown), run.links(hints.home.document)
    ordered = settle_namesakes(arrange_pages(hints, menus, home_links, site_names))
    optional = [entry for entry in hints.entries if entry.role is Role.OPTIONAL]
    sections = [*sections_of(ordered), Section(OPTIONAL, optional)]
    return follow_own_index(sections, own, hints) if own.links else sections
