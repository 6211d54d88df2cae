"""The choices that an owner makes in sitecrawl.toml."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from sitecrawl.events import Notice
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.sections import Section, as_sections
from sitecrawl.rules.same_page import loose_key
from sitecrawl.scope import matches
from sitecrawl.web.urls import resolve

if TYPE_CHECKING:  # Workers load this package, and pydantic would triple the time for that.
    from sitecrawl.options import PublishOptions

_BY_THE_OWNER = "config-file"


class EditorialRules:
    """Applies the owner's titles, notes, sections, pins and hidden pages to an outline."""

    def __init__(self, options: "PublishOptions", home: str) -> None:
        self._options = options
        self._titles = _by_url(options.titles, home)
        self._notes = _by_url(options.notes, home)
        self._section_patterns = [pattern for rule in options.sections for pattern in rule.match]
        patterns = [*options.pinned, *options.hidden, *self._section_patterns]
        self._unused = dict.fromkeys([*patterns, *options.titles, *options.notes])
        """The patterns and paths that have matched no page so far."""

    def choose_roles(self, entries: list[Entry]) -> None:
        """Hides and pins pages, and puts left-out pages back in the index if the owner's patterns name them."""
        options = self._options
        wanted = self._patterns_for_pages_left_out(entries)
        if not (wanted or options.pinned or options.hidden):
            return
        for entry in entries:
            entry.is_pinned = self._first_match(options.pinned, entry) is not None
            if self._first_match(options.hidden, entry) is not None:
                entry.role, entry.is_hidden = Role.LEFT_OUT, True
            elif entry.is_pinned or self._first_match(wanted, entry) is not None:
                entry.role = Role.CONTENT

    def reword(self, entries: list[Entry]) -> None:
        if not self._titles and not self._notes:
            return
        for entry in entries:
            key = loose_key(entry.url)
            if key in self._titles:
                path, title = self._titles[key]
                self._unused.pop(path, None)
                entry.reword(_BY_THE_OWNER, title=title)
            if key in self._notes:
                path, note = self._notes[key]
                self._unused.pop(path, None)
                entry.reword(_BY_THE_OWNER, note=note)
                entry.has_own_note = True

    def arrange(self, sections: list[Section], *, is_main: bool) -> list[Section]:
        """The owner's sections come first, in the owner's order."""
        arranged = self._regroup(sections, is_main=is_main)
        if is_main:
            self._add_extra_links(arranged)
        for entries in arranged.values():
            entries.sort(key=self._pin_rank)
        return as_sections(arranged, {section.name: section.rule for section in sections}, _BY_THE_OWNER)

    def notices(self, sections: Iterable[Section]) -> Iterator[Notice]:
        names = {section.name for section in sections}
        unknown = (rule.name for rule in self._options.sections if not rule.match and rule.name not in names)
        message = "An entry of the config file fits no page or section; correct it, or remove it"
        return (Notice(message, each) for each in chain(self._unused, unknown))

    def _patterns_for_pages_left_out(self, entries: list[Entry]) -> list[str]:
        """The section patterns that match no indexed page. The owner must mean them for left-out pages."""
        if not self._section_patterns:
            return []
        indexed = [entry for entry in entries if entry.role is Role.CONTENT]
        return [each for each in self._section_patterns if not any(matches(each, entry.url) for entry in indexed)]

    def _regroup(self, sections: list[Section], *, is_main: bool) -> dict[str, list[Entry]]:
        """The entries of each section, once the owner's patterns have moved them."""
        arranged: dict[str, list[Entry]] = {}
        # In another language or version, a section whose patterns match no page keeps its usual place.
        leading = {rule.name for rule in self._options.sections if is_main or not rule.match}
        for section in sections:
            for entry in section.entries:
                if name := self._section_for(entry):
                    leading.add(name)
                arranged.setdefault(name or section.name, []).append(entry)
        return {rule.name: [] for rule in self._options.sections if rule.name in leading} | arranged

    def _add_extra_links(self, arranged: dict[str, list[Entry]]) -> None:
        for link in self._options.extra_links:
            entries = arranged.setdefault(link.section, [])
            # The link may already have come from the site's own llms.txt.
            if not any(entry.url == link.url and not entry.document for entry in entries):
                entries.append(Entry.link(link.url, link.title, link.note))

    def _section_for(self, entry: Entry) -> str | None:
        if entry.role is not Role.CONTENT:
            return None
        rules = self._options.sections
        return next((rule.name for rule in rules if self._first_match(rule.match, entry) is not None), None)

    def _pin_rank(self, entry: Entry) -> int:
        rank = self._first_match(self._options.pinned, entry) if entry.is_pinned else None
        return len(self._options.pinned) if rank is None else rank

    def _first_match(self, patterns: list[str], entry: Entry) -> int | None:
        """The index of the first pattern that matches. All that match count as used."""
        found = [n for n, pattern in enumerate(patterns) if matches(pattern, entry.url)]
        for n in found:
            self._unused.pop(patterns[n], None)
        return found[0] if found else None


def _by_url(texts: dict[str, str], home: str) -> dict[str, tuple[str, str]]:
    """Maps each URL key to the (path, text) that the config file gives for that page."""
    return {loose_key(resolve(path, home) or home): (path, text) for path, text in texts.items()}
