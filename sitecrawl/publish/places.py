"""The places in a page's Markdown that a link or a search can lead to: its sections and its definitions."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from sitecrawl.errors import UsageError
from sitecrawl.models import Anchor
from sitecrawl.text.markdown import HeadingLine, heading_in, lines_outside_code, without_markup
from sitecrawl.text.plain import letters_of
from sitecrawl.text.sentences import shorten

_TERM = re.compile(r"(?P<indent> *)- (?P<name>\*\*(?:\\.|`[^`]*`|[^\\`])+?\*\*|`[^`]+`)(?=:|$|[ ,])")
_QUALIFIED_NAME = re.compile(r"[^\W\d][\w.:$-]*")
_SECTION_NUMBER = re.compile(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.\s")
_AFTER_A_DECLARED_NAME = re.compile(r"[(=\[<→]|: ")
_MAX_WORDS_IN_A_DECLARATION = 3
_TERMS_SKIPPED_AT_MOST = 8
_NAMES_IN_AN_ERROR = 60
_LONGEST_NAME_IN_AN_ERROR = 80


@dataclass(eq=False)
class Place:
    """A section or a definition. The page itself is the first, with no name."""

    name: str
    start: int
    """The number of its first line. `end` is that of the first line after it, and after all that stands under it."""
    end: int
    parent: "Place | None" = None
    level: int = 0
    """The level of its heading. 0 for a term."""
    indent: int = 0
    ids: list[str] = field(default_factory=list)
    """The HTML ids that lead to it. The first is its own, and is empty if it has none."""
    own_lines: list[str] = field(default_factory=list)
    """Its lines, less those of the places under it."""

    @property
    def anchor(self) -> str | None:
        """Its own id, or else that of the nearest place above it that has one."""
        if self.ids and self.ids[0]:
            return self.ids[0]
        return self.parent.anchor if self.parent else None

    @property
    def is_a_term(self) -> bool:
        return self.parent is not None and not self.level

    @property
    def path(self) -> list[str]:
        return [*self.parent.path, self.name] if self.parent else []

    def ends_at_indent(self, indent: int) -> bool:
        """Whether a line with this indent is outside it. A section at the margin is only ended by a heading."""
        if self.is_a_term:
            return indent <= self.indent
        return indent < self.indent


class Places:
    """The places of one page. A list item counts as a term only if the page's anchors say that it is one."""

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
        """The anchors from which `Places` would build these same places again."""
        top = self.all[0]
        title = letters_of(without_markup(self.lines[0])) if self.lines[0].startswith("# ") else None
        first: list[Anchor] = [] if title is None else [(title, False, top.ids)]
        return first + [(letters_of(place.name), place.is_a_term, place.ids) for place in self.all[1:]]

    def names(self) -> list[str]:
        """The names of the top-level places, shortened."""
        names = dict.fromkeys(place.name for place in self.all if place.parent is self.all[0])
        return [shorten(name, _LONGEST_NAME_IN_AN_ERROR) for name in names][:_NAMES_IN_AN_ERROR]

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
        """Ends the places that the line is outside of, starts the one that it opens, and returns the one it is in."""
        indent = len(line) - len(line.lstrip(" >"))
        while current.parent and current.ends_at_indent(indent):
            current.end = number
            current = current.parent
        if heading := heading_in(line):
            return self._enter_section(number, heading, current)
        if term := _TERM.match(line):
            name = without_markup(term["name"])
            ids = self._take_ids(name, is_a_term=True)
            if ids is not None:
                return self._add(Place(name, number, len(self.lines), current, indent=indent, ids=ids))
        return current

    def _enter_section(self, number: int, heading: HeadingLine, current: Place) -> Place:
        level, name, indent = heading.level, without_markup(heading.name), heading.indent
        ids = self._take_ids(name, is_a_term=False) or []
        if level == 1:
            self.all[0].ids = [*ids, *filter(None, self.all[0].ids)]
            return current
        while current.parent and current.level >= level and current.indent == indent:
            current.end = number
            current = current.parent
        return self._add(Place(name, number, len(self.lines), current, level, indent, ids))

    def _add(self, place: Place) -> Place:
        self.all.append(place)
        return place

    def _take_ids(self, name: str, *, is_a_term: bool) -> list[str] | None:
        """The ids of the next anchor with that name, or None.

        The ids of anchors that are skipped on the way, such as a second term of one definition, go to the place before.
        """
        number = self._find_anchor(name, is_a_term=is_a_term)
        if number is None:
            return None
        previous = self.all[-1]
        previous.ids = previous.ids or [""]  # The first id is its own anchor, even if it has none.
        for _, _, skipped_ids in self._anchors[self._next_anchor : number]:
            previous.ids += filter(None, skipped_ids)
        self._next_anchor = number + 1
        _, _, ids = self._anchors[number]
        return list(ids)

    def _find_anchor(self, name: str, *, is_a_term: bool) -> int | None:
        letters = letters_of(name)
        end = len(self._anchors)
        if is_a_term:
            end = min(end, self._next_anchor + _TERMS_SKIPPED_AT_MOST)
        for number in range(self._next_anchor, end):
            anchor_letters, anchor_is_a_term, _ = self._anchors[number]
            if is_a_term and not anchor_is_a_term:
                continue
            if _is_the_same_name(letters, anchor_letters):
                return number
        return None


def names_defined_by(heading: str) -> list[str]:
    """`class db.Field(name)` defines `db.Field` and `Field`, and `-f, --force` both of those."""
    text = _SECTION_NUMBER.sub("", heading)
    names = [text]
    for part in _AFTER_A_DECLARED_NAME.split(text)[0].split(", "):
        words = part.split()
        if _is_a_declaration(words):
            names += [words[-1], *_shorter_forms(words[-1])]
    return list(dict.fromkeys(filter(None, names)))


def _is_a_declaration(words: list[str]) -> bool:
    """A name alone, or after keywords in lower case, as in `static int count`."""
    if len(words) == 1:
        return True
    keywords = "".join(words[:-1])
    return len(words) <= _MAX_WORDS_IN_A_DECLARATION and keywords.islower()


def _shorter_forms(name: str) -> list[str]:
    """`b.c` and `c`, for `a.b.c` or `a::b::c`."""
    if not _QUALIFIED_NAME.fullmatch(name):
        return []
    steps = name.replace("::", ".").split(".")
    return [".".join(steps[start:]) for start in range(1, len(steps))]


def _is_the_same_name(one: str, other: str) -> bool:
    """Either may be cut short. An empty name matches only an empty one."""
    if not one or not other:
        return one == other
    return one.startswith(other) or other.startswith(one)


def _is_inside(place: Place, other: Place) -> bool:
    return other.start < place.start < other.end
