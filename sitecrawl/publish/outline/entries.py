"""Each published page as a line of an index: a title of its own, and a note that adds to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sitecrawl.models import Page
from sitecrawl.publish.outline.roles import Role
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.text import shorten
from sitecrawl.web.titles import own_title, repeated_parts
from sitecrawl.web.urls import split_origin

_LONGEST_TITLE = 150
_LONGEST_NOTE = 180
_PARTS = 10


@dataclass(slots=True, eq=False)
class Entry:
    url: str
    title: str
    note: str = ""
    document: int = 0
    """0 for a link that is no page of the crawl."""
    role: Role = Role.CONTENT
    level: int = 0
    """How far below its section's top it stands."""
    group: str = ""
    """The name of what it stands under."""
    is_pinned: bool = False
    has_own_note: bool = False
    markdown_url: str | None = None


class Naming:
    """What is the site's and not a page's shows only across pages, so this reads all of them first."""

    def __init__(self, pages: Callable[[], Iterable[StoredPage]]) -> None:
        self.site_parts = repeated_parts(page.facts.title for page in pages())
        self._uses = Counter[int]()
        self._titles = Counter[int]()
        for page in pages():
            self._uses.update({hash(text) for text in (page.facts.description, *page.facts.openings)})
            self._titles[hash(page.facts.title)] += 1

    def is_shared(self, text: str) -> bool:
        return self._uses[hash(text)] > 1

    def entry(self, page: StoredPage, role: Role) -> Entry:
        facts = page.facts
        title = own_title(facts.title, facts.heading, {*self.site_parts, facts.site_name})
        if facts.heading and self._titles[hash(facts.title)] > 1:
            title = own_title(facts.heading, "", self.site_parts)
        title = shorten(title, _LONGEST_TITLE) or split_origin(page.url)[1]
        markdown_url = facts.markdown_url if facts.is_from_markdown else None
        return Entry(page.url, title, self._note(facts, title), page.document, role, markdown_url=markdown_url)

    def _note(self, facts: Page, title: str) -> str:
        # Some generators take a page's first heading for its description.
        is_label = facts.description in facts.topics or re.fullmatch(r"[A-Za-z]+(?: \w+)?", facts.description)
        texts = [*facts.openings, facts.description] if is_label else [facts.description, *facts.openings]
        texts = [text for text in texts if not self.is_shared(text)]
        top = min((level for level, _, url in facts.contents if url), default=0)
        parts = facts.topics or [label for level, label, url in facts.contents if url and level == top][:_PARTS]
        texts += ["; ".join(map(unnumbered, parts))] if len(parts) > 1 else []
        known = _words(" ".join([title, *self.site_parts]))
        return shorten(next((text for text in texts if _words(text) - known), ""), _LONGEST_NOTE)


def make_distinct(entries: Iterable[Entry]) -> None:
    """Pages with one title are told apart by what they stand under, or else by their paths."""
    entries = list(entries)
    for distinguish in (_with_group, _with_path):
        namesakes: dict[str, list[Entry]] = defaultdict(list)
        counts = Counter(hash(entry.title) for entry in entries)
        for entry in entries:
            if counts[hash(entry.title)] > 1:
                namesakes[entry.title].append(entry)
        for group in namesakes.values():
            titles = Counter(map(distinguish, group))
            for entry in group:
                entry.title = distinguish(entry) if titles[distinguish(entry)] == 1 else entry.title


def _with_group(entry: Entry) -> str:
    return f"{entry.title} ({entry.group})" if entry.group and entry.group != entry.title else entry.title


def _with_path(entry: Entry) -> str:
    return f"{entry.title} ({split_origin(entry.url)[1]})"


def unnumbered(title: str) -> str:
    return re.sub(r"^(?:(?:Part|Chapter|Book|Appendix) )?(?:[IVX]+|[A-Z]|\d+)\.(?:\d+\.?)*\s+", "", title)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
