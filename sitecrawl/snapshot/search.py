"""The search index: SQLite FTS5 over sections and definitions. It is made from a run, and may be deleted."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sitecrawl.models import Anchor, Hit
from sitecrawl.rules.same_page import loose_key
from sitecrawl.scope import is_within
from sitecrawl.snapshot.library import open_database, require_fts5
from sitecrawl.snapshot.search_query import Query, spaced

FORMAT = 2

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE pages (id INTEGER PRIMARY KEY, key, url, title, description, section, tokens, kind, is_history,
                        markdown, anchors);
    CREATE INDEX keys ON pages (key);
    CREATE TABLE places (id INTEGER PRIMARY KEY, page, path, anchor, links, text);
    CREATE TABLE names (name COLLATE NOCASE, place, is_whole);
    CREATE INDEX by_name ON names (name);
    CREATE VIRTUAL TABLE words USING fts5(
        title, headings, name, labels, body, tokenize = 'porter unicode61 remove_diacritics 2');
    CREATE VIRTUAL TABLE whole_pages USING fts5(
        title, headings, labels, body, content = '', tokenize = 'porter unicode61 remove_diacritics 2');
"""
# The numbers are the weights of the tables' columns, in the order above.
_RANK = "-bm25(words, 3, 3, 3, 0.5, 1)"
_PAGE_RANK = "-bm25(whole_pages, 3, 2, 2, 1)"
_WEIGHT_OF_THE_WHOLE_PAGE = 2
_FACTOR_FOR_EXACT_IDENTIFIERS = 1.5
_FACTOR_FOR_HISTORY = 0.5
_FACTOR_FOR_A_FURTHER_HIT = 0.75
# Added to each place's link count, so that the first few links do not weigh too much.
_BASE_LINKS = 3
_SCORE_STEPS = 100
"""Scores are rounded to a hundredth."""

_CANDIDATES = 400
_CANDIDATES_FOR_EACH_HIT = 20
_MAX_HITS = 10**6
_HITS_FROM_A_PAGE = 3
_MAX_DEFINITIONS = 3
_CHARS_OF_A_TYPICAL_PLACE = 500.0
_WORDS_IN_A_SNIPPET = 32
_CHARS_AROUND_A_MATCH = 80


class IndexedPage(NamedTuple):
    """A page as the search index holds it."""

    url: str
    title: str
    description: str
    section: str
    tokens: int
    kind: str = ""
    is_history: bool = False
    """The page is release notes, or belongs to another version."""
    markdown: str = ""
    anchors: Sequence[Anchor] = ()


class IndexedPlace(NamedTuple):
    """A section or a definition, in plain text."""

    path: list[str]
    anchor: str | None
    text: str
    names: list[str]
    """The names that the place defines, its whole heading first."""
    labels: list[str]
    """The texts of the site's links to this place."""


class Filter(NamedTuple):
    """Which pages are searched."""

    route: str | None = None
    kind: str | None = None

    @classmethod
    def of(cls, route: str | None, kind: str | None) -> "Filter":
        """`route` may lack its first slash."""
        return cls(route and f"/{route.lstrip('/')}", kind and str(kind))


class _Found(NamedTuple):
    place: int
    page: int
    is_history: bool
    score: float


class _Definition(NamedTuple):
    place: int
    has_same_case: bool
    links: int
    is_history: bool


class SearchIndex:
    """A full-text index of one run, in a file of its own."""

    def __init__(self, path: Path | str) -> None:
        require_fts5()
        self._db = open_database(path)
        self._db.create_function("is_within", 2, is_within, deterministic=True)

    def close(self) -> None:
        self._db.close()

    def fill(self, pages: Iterable[tuple[IndexedPage, list[IndexedPlace]]]) -> None:
        self._db.executescript(_SCHEMA)
        with self._db:
            for number, (page, places) in enumerate(pages):
                values = number, loose_key(page.url), *page[:-1], json.dumps(page.anchors)
                self._db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
                for place in places:
                    self._add(number, page.title, place)
                self._add_whole(number, page.title, places)

    def search(self, text: str, limit: int, only: Filter | None = None) -> list[Hit]:
        """The best hits. Places that define the name in the query come first."""
        query = Query.parse(text)
        only = only or Filter()
        wants_history = query.asks_for_history or only.kind is not None
        candidates = max(_CANDIDATES, _CANDIDATES_FOR_EACH_HIT * min(limit, _MAX_HITS))
        found = self._with_page_scores(query, self._matching(query, only, candidates))
        if not wants_history:
            found = map(_with_history_lowered, found)
        scores = _few_from_each_page(found)

        best = max(scores.values(), default=1)
        definitions = self._defining(query, only, scores, wants_history=wants_history)
        for steps, place in enumerate(reversed(definitions), 1):
            scores[place] = best + steps / _SCORE_STEPS
        chosen = sorted(scores, key=scores.__getitem__, reverse=True)[: max(limit, 0)]
        return [self._hit(query, place, scores[place]) for place in chosen]

    def outline(self) -> list[IndexedPage]:
        rows = self._db.execute("SELECT url, title, description, section, tokens FROM pages ORDER BY id")
        return [IndexedPage(*row) for row in rows]

    def page(self, url: str) -> IndexedPage | None:
        query = f"SELECT {', '.join(IndexedPage._fields)} FROM pages WHERE key = ? ORDER BY url != ?"
        row = self._db.execute(query, (loose_key(url), url)).fetchone()
        return IndexedPage(*row)._replace(anchors=json.loads(row[-1])) if row else None

    def _add(self, page: int, title: str, place: IndexedPlace) -> None:
        values = page, json.dumps(place.path), place.anchor, len(place.labels), " ".join(place.text.lower().split())
        row = self._db.execute("INSERT INTO places VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
        labels = " ".join(dict.fromkeys(place.labels))
        columns = title, " ".join(place.path[:-1]), "".join(place.path[-1:]), labels, place.text
        self._db.execute(
            "INSERT INTO words (rowid, title, headings, name, labels, body) VALUES (?, ?, ?, ?, ?, ?)",
            (row, *map(spaced, columns)),
        )
        names = ((name, row, number == 0) for number, name in enumerate(place.names))
        self._db.executemany("INSERT INTO names VALUES (?, ?, ?)", names)

    def _add_whole(self, page: int, title: str, places: list[IndexedPlace]) -> None:
        headings = " ".join(name for place in places for name in place.path[-1:])
        labels = " ".join(dict.fromkeys(label for place in places for label in place.labels))
        columns = title, headings, labels, " ".join(place.text for place in places)
        query = "INSERT INTO whole_pages (rowid, title, headings, labels, body) VALUES (?, ?, ?, ?, ?)"
        self._db.execute(query, (page, *map(spaced, columns)))

    def _with_page_scores(self, query: Query, found: Iterable[_Found]) -> Iterable[_Found]:
        """Adds to each place's score how well its whole page matches."""
        if not query.expression:
            return found
        ranked = f"SELECT rowid, {_PAGE_RANK} AS score FROM whole_pages(?) ORDER BY score DESC LIMIT ?"
        pages = dict(self._db.execute(ranked, (query.expression, _CANDIDATES)).fetchall())
        return [each._replace(score=each.score + _WEIGHT_OF_THE_WHOLE_PAGE * pages.get(each.page, 0)) for each in found]

    def _matching(self, query: Query, only: Filter, most: int) -> Iterable[_Found]:
        if not (query.expression or query.required):
            return
        conditions, values = _conditions(only)
        conditions += ["instr(text, ?)"] * len(query.required)
        values += query.required
        if query.expression:
            tables, score, first = "words(?) CROSS JOIN places ON places.id = words.rowid", _RANK, query.expression
        else:  # A query with no words, such as `=>`, is scored by how densely a place holds it.
            tables, first = "places", query.required[0]
            score = f"(length(text) - length(replace(text, ?, ''))) / (1 + length(text) / {_CHARS_OF_A_TYPICAL_PLACE})"
        rows = self._db.execute(
            f"""SELECT places.id, page, is_history, {score} AS score FROM {tables} CROSS JOIN pages ON pages.id = page
                WHERE {" AND ".join(conditions)} ORDER BY score DESC, places.id LIMIT ?""",
            (first, *values, most),
        ).fetchall()
        for found in map(_Found._make, rows):
            if self._holds(found.place, query.identifiers):
                yield found._replace(score=found.score * _FACTOR_FOR_EXACT_IDENTIFIERS)
            else:
                yield found

    def _holds(self, place: int, identifiers: list[str]) -> bool:
        query = "SELECT instr(text, ?) FROM places WHERE id = ?"
        return bool(identifiers) and all(self._db.execute(query, (each, place)).fetchone()[0] for each in identifiers)

    def _defining(self, query: Query, only: Filter, scores: dict[int, float], *, wants_history: bool) -> list[int]:
        """The places that define the query's name: those with the same case first, then by score and by links."""
        conditions, values = _conditions(only)
        rows = self._db.execute(
            f"""SELECT place, name = ? COLLATE BINARY, links, is_history FROM names
                CROSS JOIN places ON places.id = place CROSS JOIN pages ON pages.id = page
                WHERE name = ? AND {" AND ".join(conditions)} LIMIT ?""",
            (query.name, query.name, *values, _CANDIDATES),
        )

        def merit(definition: _Definition) -> tuple[bool, float]:
            return definition.has_same_case, scores.get(definition.place, 0) * math.log(_BASE_LINKS + definition.links)

        definitions = [each for each in map(_Definition._make, rows) if wants_history or not each.is_history]
        definitions.sort(key=merit, reverse=True)
        return list(dict.fromkeys(each.place for each in definitions))[:_MAX_DEFINITIONS]

    def _hit(self, query: Query, place: int, score: float) -> Hit:
        [[url, title, path, anchor]] = self._db.execute(
            "SELECT url, title, path, anchor FROM places JOIN pages ON pages.id = page WHERE places.id = ?", (place,)
        )
        snippet = " ".join(self._snippet(query, place).replace("\u200b", "").split())
        return Hit(url, title, json.loads(path), snippet, math.ceil(score * _SCORE_STEPS) / _SCORE_STEPS, anchor)

    def _snippet(self, query: Query, place: int) -> str:
        around_words = f"SELECT snippet(words, 4, '**', '**', '…', {_WORDS_IN_A_SNIPPET}) FROM words(?) WHERE rowid = ?"
        if query.expression and (row := self._db.execute(around_words, (query.expression, place)).fetchone()):
            return str(row[0])
        [[body]] = self._db.execute("SELECT body FROM words WHERE rowid = ?", (place,))
        before, found, after = body.partition(query.name or " ")
        if not found:
            return str(body[:_CHARS_AROUND_A_MATCH])
        return f"…{before[-_CHARS_AROUND_A_MATCH:]}**{found}**{after[:_CHARS_AROUND_A_MATCH]}…"


def _conditions(only: Filter) -> tuple[list[str], list[str]]:
    given = {"is_within(url, ?)": only.route, "kind = ?": only.kind}
    chosen = {condition: value for condition, value in given.items() if value}
    return ["1", *chosen], list(chosen.values())


def _with_history_lowered(found: _Found) -> _Found:
    return found._replace(score=found.score * _FACTOR_FOR_HISTORY) if found.is_history else found


def _few_from_each_page(found: Iterable[_Found]) -> dict[int, float]:
    """Scores for each page's few best places. Each further hit on a page counts less, so other pages show too."""
    taken = Counter[int]()
    scores = {}
    for each in sorted(found, key=lambda each: -each.score):
        if taken[each.page] < _HITS_FROM_A_PAGE:
            scores[each.place] = each.score * _FACTOR_FOR_A_FURTHER_HIT ** taken[each.page]
            taken[each.page] += 1
    return scores
