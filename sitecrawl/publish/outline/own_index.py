"""What an llms.txt that the site publishes itself lends to ours."""

from collections import Counter, defaultdict

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.notes import LONGEST_NOTE
from sitecrawl.publish.outline.sections import MAX_SECTIONS, OPTIONAL, OVERVIEW, Section
from sitecrawl.text.plain import shorten, words_of
from sitecrawl.web.llms_txt import LlmsTxt, page_of_markdown_copy
from sitecrawl.web.urls import site_of

OWN_INDEX = "sites-own-index"

_FEW_PAGES = 12


def follow_own_index(sections: list[Section], index: LlmsTxt, hints: StructureHints) -> list[Section]:
    """The pages that it lists get its notes and sections. Those sections come first, in its order."""
    listed: dict[Entry, str] = {}
    site = site_of(hints.home.url)
    # If most links lead elsewhere, they are to this same site at its public address.
    keeps_other_sites = 2 * sum(site_of(link.url) == site for link in index.links) > len(index.links)
    for link in index.links:
        page = hints.find(link.url) or hints.find(page_of_markdown_copy(link.url))
        if page is None and keeps_other_sites and link.title and site_of(link.url) != site:
            page = Entry.link(link.url, link.title, "")
        if page and page.role is not Role.LISTING and page not in listed:
            listed[page] = link.section
            if words_of(link.note) - words_of(page.title):
                page.reword(OWN_INDEX, note=shorten(link.note, 2 * LONGEST_NOTE))
                page.has_own_note = True
    if _divides_less(listed, sections):
        return sections
    moved = {page: name for page, name in listed.items() if name}
    leaders = _leaders(moved)
    followers: dict[Entry, list[Entry]] = {page: [] for page in moved}
    rest: dict[str, list[Entry]] = {}
    for section in sections:
        for page in (page for page in section.entries if page not in moved):
            groups = page.group.lineage() if page.group else ()
            leader = next((leaders[group] for group in groups if group in leaders), None)
            (followers[leader] if leader else rest.setdefault(section.name, [])).append(page)
    arranged: dict[str, list[Entry]] = {OVERVIEW: []}
    for page, name in moved.items():
        section_so_far = arranged.setdefault(name, [])
        section_so_far[:0] = [each for each in followers[page] if each.title == name]
        section_so_far += [page, *(each for each in followers[page] if each.title != name)]
    for name, pages in rest.items():
        arranged.setdefault(name, []).extend(pages)
    rules = {section.name: section.rule for section in sections} | dict.fromkeys(moved.values(), OWN_INDEX)
    names = sorted(arranged, key=OPTIONAL.__eq__)
    return [Section(name, arranged[name], rules.get(name, OWN_INDEX)) for name in names if arranged[name]]


def _divides_less(listed: dict[Entry, str], sections: list[Section]) -> bool:
    """A plugin may write all pages under one heading, or give each a heading of its own."""
    sizes, pages = Counter(listed.values()), sum(len(section.entries) for section in sections)
    return len(sizes) > MAX_SECTIONS or (
        2 * max(sizes.values(), default=0) > max(pages, _FEW_PAGES) and len(sections) > len(sizes) + 1
    )


def _leaders(moved: dict[Entry, str]) -> dict[Group, Entry | None]:
    """The listed page that a group's other pages follow: its head, or the last of several in one section."""
    inside: dict[Group, list[Entry]] = defaultdict(list)
    for page in moved:
        for group in page.group.lineage() if page.group else ():
            inside[group].append(page)
    leaders: dict[Group, Entry | None] = {}
    for group, pages in inside.items():
        [(name, count)] = Counter(map(moved.__getitem__, pages)).most_common(1)
        is_agreed = count > 1 and 3 * count >= 2 * len(pages)
        last = [page for page in pages if moved[page] == name][-1] if is_agreed else None
        leaders[group] = group.head if group.head in moved else last
    return leaders
