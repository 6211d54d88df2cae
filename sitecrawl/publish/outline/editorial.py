"""The choices that an owner makes in sitecrawl.toml."""

from collections.abc import Iterable, Iterator
from itertools import chain

from sitecrawl.events import Notice
from sitecrawl.options import PublishOptions
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.sections import OPTIONAL, Section
from sitecrawl.scope import matches
from sitecrawl.web.urls import loose_key, resolve

_BY_THE_OWNER = "config-file"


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

    def choose_roles(self, entries: list[Entry]) -> None:
        """A section's pattern brings back pages that we left out only if it fits no other, and so is meant for them."""
        options = self._options
        indexed = [entry for entry in entries if entry.role is Role.CONTENT] if options.sections else []
        patterns = [each for rule in options.sections for each in rule.match]
        wanted = [each for each in patterns if not any(matches(each, entry.url) for entry in indexed)]
        for entry in entries if wanted or options.pinned or options.hidden else ():
            entry.is_pinned = self._first_match(options.pinned, entry) is not None
            if self._first_match(options.hidden, entry) is not None:
                entry.role, entry.is_hidden = Role.LISTING, True
            elif entry.is_pinned or self._first_match(wanted, entry) is not None:
                entry.role = Role.CONTENT

    def reword(self, entries: list[Entry]) -> None:
        for entry in entries if self._titles or self._notes else ():
            key = loose_key(entry.url)
            for chosen, attribute in ((self._titles, "title"), (self._notes, "note")):
                if key in chosen:
                    self._unused.pop(chosen[key][0], None)
                    entry.reword(_BY_THE_OWNER, **{attribute: chosen[key][1]})
            entry.has_own_note |= key in self._notes

    def arrange(self, sections: list[Section], *, is_main: bool) -> list[Section]:
        """The owner's sections come first, in the owner's order."""
        arranged: dict[str, list[Entry]] = {}
        chosen = {rule.name for rule in self._options.sections if is_main or not rule.match}
        for section in sections:
            for entry in section.entries:
                name = self._section_for(entry) if entry.role is Role.CONTENT else None
                chosen.add(name or "")
                arranged.setdefault(name or section.name, []).append(entry)
        arranged = {rule.name: [] for rule in self._options.sections if rule.name in chosen} | arranged
        for link in self._options.extra_links if is_main else []:
            entries = arranged.setdefault(link.section, [])
            # The site's own llms.txt may have it too.
            if not any(entry.url == link.url and not entry.document for entry in entries):
                entries.append(Entry.link(link.url, link.title, link.note))
        for entries in arranged.values():
            entries.sort(key=self._pin_rank)
        names = sorted(arranged, key=lambda name: name == OPTIONAL)
        rules = {section.name: section.rule for section in sections}
        return [Section(name, arranged[name], rules.get(name, _BY_THE_OWNER)) for name in names if arranged[name]]

    def notices(self, sections: Iterable[Section]) -> Iterator[Notice]:
        names = {section.name for section in sections}
        unknown = (rule.name for rule in self._options.sections if not rule.match and rule.name not in names)
        message = "An entry of the config file fits no page or section; correct it, or remove it"
        return (Notice(message, each) for each in chain(self._unused, unknown))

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
