"""The places in a page's Markdown that a link or a search can lead to: its sections and its definitions."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from sitecrawl.errors import UsageError
from sitecrawl.models import Anchor
from sitecrawl.text.markdown import lines_outside_code, without_markup
from sitecrawl.text.plain import letters_of, shorten

_HEADING = re.compile(r"(?P<indent>[ >]*(?:- |\d+\. )?)(?P<marks>#{1,6}) (?P<name>.*)")
_TERM = re.compile(r"(?P<indent> *)- (?P<name>\*\*(?:\\.|`[^`]*`|[^\\`])+?\*\*|`[^`]+`)(?=:|$|[ ,])")
_QUALIFIED_NAME = re.compile(r"[^\W\d][\w.:$-]*")
_TERMS_SKIPPED_AT_MOST = 8
_NAMES_IN_AN_ERROR = 60


@dataclass(eq=False)
class Place:
    """A section or a definition. The page itself is the first, with no name."""

    name: str
    start: int
    """The number of its first line. `end` is that of the first line after it, and after all that stands under it."""
    end: int
    parent: "Place | None" = None
    level: int = 0
    """A heading's. 0 for a term."""
    indent: int = 0
    ids: list[str] = field(default_factory=list)
    own_lines: list[str] = field(default_factory=list)
    """Those that are in no place under it."""

    @property
    def anchor(self) -> str | None:
        """Its own id, or else that of the nearest place above it that has one."""
        own = "".join(self.ids[:1])
        return own or (self.parent.anchor if self.parent else None)

    @property
    def is_a_term(self) -> bool:
        return self.parent is not None and not self.level

    @property
    def path(self) -> list[str]:
        return [*self.parent.path, self.name] if self.parent else []


class Places:
    """One page's. A list item counts as a term only if the page had it as one."""

    def __init__(self, markdown: str, anchors: Sequence[Anchor] = ()) -> None:
        self.lines = markdown.split("\n")
        self.all = [Place("", 0, len(self.lines))]
        self._anchors, self._next_anchor = anchors, 0
        self._owners: list[Place] = []
        outside = dict(lines_outside_code(self.lines))
        current = self.all[0]
        for number, line in enumerate(self.lines):
            if number in outside and line.strip():
                current = self._enter(number, line, current)
            current.own_lines.append(line)
            self._owners.append(current)

    def at_line(self, number: int) -> Place:
        return self._owners[number]

    def text_of(self, place: Place) -> str:
        return textwrap.dedent("\n".join(self.lines[place.start : place.end])).strip("\n")

    def part(self, wanted: str) -> str:
        """The text at an anchor, or under each heading or term that is called so. Raises UsageError."""
        found = self._with_id(wanted) or self._called(wanted)
        if found:
            outermost = [each for each in found if not any(_is_inside(each, other) for other in found)]
            return "\n\n".join(map(self.text_of, outermost))
        if len(self.all) == 1:
            raise UsageError("The page has no headings below its title; read it whole.")
        raise UsageError(
            f"No anchor, heading or term is called {wanted!r}; the page's headings are: {'; '.join(self.names())}."
        )

    def anchors(self) -> list[Anchor]:
        """Those that give these same places again."""
        top = self.all[0]
        title = letters_of(without_markup(self.lines[0])) if self.lines[0].startswith("# ") else None
        first: list[Anchor] = [] if title is None else [(title, False, top.ids)]
        return first + [(letters_of(place.name), place.is_a_term, place.ids) for place in self.all[1:]]

    def names(self) -> list[str]:
        """Those of its top level, shortened."""
        names = dict.fromkeys(place.name for place in self.all if place.parent is self.all[0])
        return [shorten(name, 80) for name in names][:_NAMES_IN_AN_ERROR]

    def _with_id(self, wanted: str) -> list[Place]:
        spellings = {wanted, unquote(wanted)}
        return [place for place in self.all if not spellings.isdisjoint(place.ids)][:1]

    def _called(self, wanted: str) -> list[Place]:
        name = wanted.lower().strip("#`… ")
        places = self.all[1:]
        return (
            [place for place in places if name == place.name.lower()]
            or [place for place in places if name in map(str.lower, names_defined_by(place.name))]
            or [place for place in places if name in place.name.lower()]
        )

    def _enter(self, number: int, line: str, current: Place) -> Place:
        """The place that the line is in."""
        indent = len(line) - len(line.lstrip(" >"))
        while (
            current.parent and (current.is_a_term or current.indent) and indent <= current.indent - bool(current.level)
        ):
            current.end, current = number, current.parent
        if heading := _HEADING.match(line):
            return self._enter_section(number, heading, current)
        term = _TERM.match(line)
        ids = self._take_ids(without_markup(term["name"]), is_a_term=True) if term else None
        if term is None or ids is None:
            return current
        return self._add(Place(without_markup(term["name"]), number, len(self.lines), current, indent=indent, ids=ids))

    def _enter_section(self, number: int, heading: re.Match[str], current: Place) -> Place:
        level, name, indent = len(heading["marks"]), without_markup(heading["name"]), len(heading["indent"])
        ids = self._take_ids(name, is_a_term=False) or []
        if level == 1:
            self.all[0].ids = [*ids, *filter(None, self.all[0].ids)]
            return current
        while current.parent and current.level >= level and current.indent == indent:
            current.end, current = number, current.parent
        return self._add(Place(name, number, len(self.lines), current, level, indent, ids))

    def _add(self, place: Place) -> Place:
        self.all.append(place)
        return place

    def _take_ids(self, name: str, *, is_a_term: bool) -> list[str] | None:
        """Of the next anchor that has that name. Those before it, such as a further term, go to the last place."""
        letters, first = letters_of(name), self._next_anchor
        last = min(first + _TERMS_SKIPPED_AT_MOST, len(self._anchors)) if is_a_term else len(self._anchors)
        for number in range(first, last):
            theirs, was_a_term, ids = self._anchors[number]
            is_alike = letters.startswith(theirs) or theirs.startswith(letters)
            if is_alike and bool(letters) == bool(theirs) and (was_a_term or not is_a_term):
                previous = self.all[-1]
                previous.ids = [
                    *(previous.ids or [""]),
                    *(each for _, _, more in self._anchors[first:number] for each in more if each),
                ]
                self._next_anchor = number + 1
                return list(ids)
        return None


def names_defined_by(heading: str) -> list[str]:
    """`class db.Field(name)` defines `db.Field` and `Field`, and `-f, --force` both of those."""
    text = re.sub(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.\s", "", heading)
    names = [text]
    for part in re.split(r"[(=\[<→]|: ", text)[0].split(", "):
        words = part.split()
        is_a_declaration = len(words) == 1 or (len(words) <= 3 and "".join(words[:-1]).islower())
        if words and is_a_declaration:
            steps = re.split(r"\.|::", words[-1]) if _QUALIFIED_NAME.fullmatch(words[-1]) else words[-1:]
            names += [words[-1], *(".".join(steps[start:]) for start in range(1, len(steps)))]
    return list(dict.fromkeys(filter(None, names)))


def _is_inside(place: Place, other: Place) -> bool:
    return other.start < place.start < other.end
