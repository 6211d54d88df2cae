"""Takes notes and sections from the llms.txt that a site publishes itself."""

from collections import Counter, defaultdict

from sitecrawl.publish.outline.entry import Entry, Group, lineage_of
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.notes import LONGEST_NOTE
from sitecrawl.publish.outline.sections import MAX_SECTIONS, OVERVIEW, Section, as_sections
from sitecrawl.rules.same_page import page_of_markdown_copy
from sitecrawl.text.plain import words_of
from sitecrawl.text.sentences import shorten
from sitecrawl.web.llms_txt import LlmsTxt
from sitecrawl.web.urls import site_of

OWN_INDEX = "sites-own-index"

_PAGES_OF_A_SMALL_SITE = 12
_LONGEST_OWN_NOTE = 2 * LONGEST_NOTE
_SHARE_IN_ONE_SECTION = 2 / 3

_SectionNames = dict[Entry, str]
"""The section in which the site's index lists each page."""


def follow_own_index(sections: list[Section], index: LlmsTxt, hints: StructureHints) -> list[Section]:
    """Applies the notes and sections of the site's own llms.txt. Its sections come first, in its order."""
    listed = _read_links(index, hints)
    if _divides_worse(listed, sections):
        return sections
    section_by_page = {page: name for page, name in listed.items() if name}
    rules = {section.name: section.rule for section in sections} | dict.fromkeys(section_by_page.values(), OWN_INDEX)
    return as_sections(_rearrange(sections, section_by_page), rules, OWN_INDEX)


def _read_links(index: LlmsTxt, hints: StructureHints) -> _SectionNames:
    """Finds the page of each link and gives it the link's note. A link to another site becomes a new entry."""
    listed: _SectionNames = {}
    site = site_of(hints.home.url)
    keeps_other_sites = _is_mostly_about(site, index)
    for link in index.links:
        page = _page_at(link.url, hints)
        if page is None and keeps_other_sites and link.title and site_of(link.url) != site:
            page = Entry.link(link.url, link.title, "")
        if page is None or page.role is Role.LEFT_OUT or page in listed:
            continue
        listed[page] = link.section
        _take_note(page, link.note)
    return listed


def _is_mostly_about(site: str, index: LlmsTxt) -> bool:
    """Whether most links stay on `site`. If not, this is probably a preview whose links use the public address."""
    return sum(site_of(link.url) == site for link in index.links) > len(index.links) / 2


def _page_at(url: str, hints: StructureHints) -> Entry | None:
    return hints.find(url) or hints.find(page_of_markdown_copy(url))


def _take_note(page: Entry, note: str) -> None:
    """Uses the note, unless it only repeats words of the title."""
    if words_of(note) - words_of(page.title):
        page.reword(OWN_INDEX, note=shorten(note, _LONGEST_OWN_NOTE))
        page.has_own_note = True


def _divides_worse(listed: _SectionNames, sections: list[Section]) -> bool:
    """Whether the site's sections are worse than ours: a plugin may write one for each page, or one for all."""
    sizes = Counter(listed.values())
    if len(sizes) > MAX_SECTIONS:
        return True
    pages = sum(len(section.entries) for section in sections)
    has_most_in_one = max(sizes.values(), default=0) > max(pages, _PAGES_OF_A_SMALL_SITE) / 2
    return has_most_in_one and len(sections) > len(sizes) + 1


def _rearrange(sections: list[Section], section_by_page: _SectionNames) -> dict[str, list[Entry]]:
    """Each listed page goes to its new section, and takes the unlisted pages of its group along."""
    followers, staying = _split_unlisted(sections, section_by_page)
    arranged: dict[str, list[Entry]] = {OVERVIEW: []}
    for page, name in section_by_page.items():
        entries = arranged.setdefault(name, [])
        entries.append(page)
        # A page with the section's name as its title opens the section.
        entries[:0] = [each for each in followers[page] if each.title == name]
        entries += [each for each in followers[page] if each.title != name]
    for name, pages in staying.items():
        arranged.setdefault(name, []).extend(pages)
    return arranged


def _split_unlisted(
    sections: list[Section], section_by_page: _SectionNames
) -> tuple[dict[Entry, list[Entry]], dict[str, list[Entry]]]:
    """Splits the unlisted pages in two: those that follow a listed page, and those that stay in our sections."""
    leaders = _leaders(section_by_page)
    followers: dict[Entry, list[Entry]] = defaultdict(list)
    staying: dict[str, list[Entry]] = defaultdict(list)
    for section in sections:
        for page in section.entries:
            if page in section_by_page:
                continue
            leader = next((leaders[group] for group in lineage_of(page.group) if group in leaders), None)
            if leader:
                followers[leader].append(page)
            else:
                staying[section.name].append(page)
    return followers, staying


def _leaders(section_by_page: _SectionNames) -> dict[Group, Entry | None]:
    """For each group with listed pages, the listed page that its unlisted pages follow."""
    inside: dict[Group, list[Entry]] = defaultdict(list)
    for page in section_by_page:
        for group in lineage_of(page.group):
            inside[group].append(page)
    return {
        group: group.head if group.head in section_by_page else _last_in_the_majority_section(pages, section_by_page)
        for group, pages in inside.items()
    }


def _last_in_the_majority_section(pages: list[Entry], section_by_page: _SectionNames) -> Entry | None:
    """The last of `pages` in the section that holds most of them. None without a clear majority of two or more."""
    [(name, count)] = Counter(section_by_page[page] for page in pages).most_common(1)
    if count == 1 or count < _SHARE_IN_ONE_SECTION * len(pages):
        return None
    return next(page for page in reversed(pages) if section_by_page[page] == name)
