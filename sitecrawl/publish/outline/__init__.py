"""The site as sections of pages, from its own menus, links and folders."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sitecrawl.models import Page
from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role, role_of
from sitecrawl.publish.outline.naming import PageNamer, make_distinct
from sitecrawl.publish.outline.order import sort_tree
from sitecrawl.publish.outline.sections import OPTIONAL, Section, sections_of
from sitecrawl.publish.outline.tree import Tree
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.web.scope import Scope
from sitecrawl.web.text import shorten
from sitecrawl.web.titles import own_title
from sitecrawl.web.urls import site_of

__all__ = ["OPTIONAL", "Entry", "Outline", "Section", "build_outline"]

_LONGEST_SUMMARY = 300


@dataclass
class Outline:
    """One language and version of a site, as its index shows it."""

    name: str
    summary: str
    sections: list[Section]
    left_out: list[Entry]
    """Published, but in neither llms file."""
    home: str = ""
    """The URL of the page that the name and the summary come from."""


def build_outline(
    run: Run, pages: Callable[[], Iterable[StoredPage]], scope: Scope, editor: EditorialRules, *, is_main: bool
) -> Outline:
    """`pages` gives the pages of one language and version, shallowest first, each time it is called."""
    naming, hints = PageNamer(pages), StructureHints(run.published_url_for)
    home, site = next(iter(pages()), None), site_of(scope.home)
    if home is None:
        return Outline(site, f"The pages of {site}.", editor.arrange([], is_main=is_main), [])
    for page in pages():
        entry = naming.entry(page)
        entry.role = role_of(page, scope.folder.count("/"))
        editor.edit(entry)
        hints.add(entry, page)
    hints.menus = run.menus(hints.menu_names)
    entries, root = hints.entries, Tree(hints).root
    sections = sections_of(root, sort_tree(root, hints, entries[0], run.links(home.document)))
    optional = [entry for entry in root.entries() if entry.role is Role.OPTIONAL]
    sections = editor.arrange([*sections, Section(OPTIONAL, optional)], is_main=is_main)
    make_distinct(entry for section in sections for entry in section.entries)
    left_out = [entry for entry in entries if entry.role is Role.LISTING]
    name = _name_of(home.facts, naming) or site
    return Outline(name, _summary_of(home.facts, name, sections), sections, left_out, home.url)


def _name_of(home: Page, naming: PageNamer) -> str:
    shared = [part for part, _ in naming.site_parts.most_common()]
    # Of "Guide | Acme Docs | Acme", the start page's title is most likely to hold the name.
    repeated = next((part for part in shared if part in home.title), next(iter(shared), ""))
    return home.site_name or repeated or own_title(home.title, home.heading, ())


def _summary_of(home: Page, name: str, sections: list[Section]) -> str:
    if said := next((text for text in (home.description, *home.openings) if text and text != name), None):
        return shorten(said, _LONGEST_SUMMARY)
    names = [section.name for section in sections[1:] if section.name != OPTIONAL]
    return shorten(f"{name}: {'; '.join(names)}.", _LONGEST_SUMMARY) if names else f"The pages of {name}."
