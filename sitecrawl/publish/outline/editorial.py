"""The choices that an owner makes in sitecrawl.toml."""

from collections.abc import Iterable, Iterator
from itertools import chain

from sitecrawl.events import Notice
from sitecrawl.options import PublishOptions
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.sections import OPTIONAL, Section
from sitecrawl.web.scope import matches
from sitecrawl.web.urls import loose_key, resolve


class EditorialRules:
    """Applies the owner's titles, notes, sections, pins and hidden pages to an outline."""

    def __init__(self, options: PublishOptions, home: str) -> None:
        self._options = options
        self._titles, self._notes = (
            {loose_key(resolve(path, home) or home): (path, text) for path, text in chosen.items()}
            for chosen in (options.titles, options.notes)
        )
        patterns = [*options.pinned, *options.hidden, *(each for rule in options.sections for each in rule.match)]
        self._unused = dict.fromkeys([*patterns, *options.titles, *options.notes])

    def edit(self, entry: Entry) -> None:
        key = loose_key(entry.url) if self._titles or self._notes else ""
        for chosen, attribute in ((self._titles, "title"), (self._notes, "note")):
            if key in chosen:
                self._unused.pop(chosen[key][0], None)
                entry.reword(**{attribute: chosen[key][1]})
        entry.has_own_note = key in self._notes
        entry.is_pinned = self._first_match(self._options.pinned, entry) is not None
        if self._first_match(self._options.hidden, entry) is not None:
            entry.role = Role.LISTING
        elif entry.is_pinned or self._section_for(entry):
            entry.role = Role.CONTENT

    def arrange(self, sections: list[Section], *, is_main: bool) -> list[Section]:
        """The owner's sections come first, in the owner's order."""
        arranged: dict[str, list[Entry]] = {rule.name: [] for rule in self._options.sections}
        for section in sections:
            for entry in section.entries:
                arranged.setdefault(self._section_for(entry) or section.name, []).append(entry)
        for link in self._options.extra_links if is_main else []:
            arranged.setdefault(link.section, []).append(Entry.link(link.url, link.title, link.note))
        for entries in arranged.values():
            entries.sort(key=self._pin_rank)
        names = sorted(arranged, key=lambda name: name == OPTIONAL)
        return [Section(name, arranged[name]) for name in names if arranged[name]]

    def notices(self, sections: Iterable[Section]) -> Iterator[Notice]:
        names = {section.name for section in sections}
        unknown = (rule.name for rule in self._options.sections if not rule.match and rule.name not in names)
        return (Notice("An editorial choice fits no page or section", each) for each in chain(self._unused, unknown))

    def _section_for(self, entry: Entry) -> str | None:
        rules = self._options.sections
        return next((rule.name for rule in rules if self._first_match(rule.match, entry) is not None), None)

    def _pin_rank(self, entry: Entry) -> int:
        rank = self._first_match(self._options.pinned, entry) if entry.is_pinned else None
        return len(self._options.pinned) if rank is None else rank

    def _first_match(self, patterns: list[str], entry: Entry) -> int | None:
        found = [n for n, pattern in enumerate(patterns) if matches(pattern, entry.url)]
        for n in found:
            self._unused.pop(patterns[n], None)
        return found[0] if found else None
