"""The site as sections of pages."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.scope import Scope
from sitecrawl.web.text import counted, one_line, shorten
from sitecrawl.web.urls import segments_of, site_of

OPTIONAL = "Optional"
_FIRST = "Overview"
_OUTDATED = re.compile(r"archives?|archived|legacy|deprecated", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    page: StoredPage
    title: str
    note: str


@dataclass(frozen=True)
class Outline:
    name: str
    summary: str
    details: str
    sections: dict[str, list[Entry]]


def build_outline(pages: list[StoredPage], scope: Scope) -> Outline:
    pages = sorted(pages, key=lambda page: (page.depth > 0, page.url))
    home, site = pages[0].facts, site_of(scope.home)
    shared = len(segments_of(f"https://{site}{scope.folder}/")) if not scope.filters.routes else 0
    by_folder: dict[str, list[StoredPage]] = defaultdict(list)
    for page in pages:
        by_folder[_section_of(segments_of(page.url)[shared:])].append(page)
    sections: dict[str, list[Entry]] = defaultdict(list)
    for name in sorted(by_folder, key=lambda name: (name == OPTIONAL, name != _FIRST, name)):
        stands_alone = name == OPTIONAL or len(by_folder[name]) > 1
        sections[name if stands_alone else _FIRST] += map(_entry, by_folder[name])
    summary = shorten(home.description or "".join(home.openings[:1]), 300) or f"The pages of {site}."
    details = f"An index of {counted(len(pages), 'page')} from {site}."
    return Outline(home.site_name or home.title or home.heading or site, summary, details, dict(sections))


def _section_of(segments: list[str]) -> str:
    if any(_OUTDATED.fullmatch(segment) for segment in segments):
        return OPTIONAL
    return (one_line(re.sub(r"[-_]", " ", segments[0])).capitalize() if segments else "") or _FIRST


def _entry(page: StoredPage) -> Entry:
    facts = page.facts
    return Entry(
        page, facts.heading or facts.title or page.url, shorten(facts.description or "".join(facts.openings[:1]), 200)
    )
