"""Each published page gets a title of its own, and a note that adds to it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from sitecrawl.models import Page
from sitecrawl.publish.outline.compact import repeated
from sitecrawl.publish.outline.entry import Entry, Texts
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.text import shorten
from sitecrawl.web.titles import own_title, repeated_parts
from sitecrawl.web.urls import split_origin

_LONGEST_TITLE = 150
LONGEST_NOTE = 180
_PARTS = 10


class PageNamer:
    """Gives each page its title and note. It reads all pages first, to find the text that they share."""

    def __init__(self, pages: Callable[[], Iterable[StoredPage]]) -> None:
        self.site_parts = repeated_parts(page.facts.title for page in pages())
        self._shared = repeated(key for page in pages() for key in _keys_of(page.facts))
        self._texts = Texts()

    def entry(self, page: StoredPage) -> Entry:
        facts = page.facts
        title = own_title(facts.title, facts.heading, {*self.site_parts, facts.site_name})
        if facts.heading and hash(("title", facts.title)) in self._shared:
            title = own_title(facts.heading, "", self.site_parts)
        title = shorten(title, _LONGEST_TITLE) or split_origin(page.url)[1]
        markdown_url = facts.markdown_url if facts.is_from_markdown else None
        return Entry(self._texts, page.url, title, self._note(facts, title), page.document, markdown_url)

    def _note(self, facts: Page, title: str) -> str:
        # Some generators take a page's first heading for its description.
        is_label = facts.description in facts.topics or re.fullmatch(r"[A-Za-z]+(?: \w+)?", facts.description)
        texts = [*facts.openings, facts.description] if is_label else [facts.description, *facts.openings]
        texts = [text for text in texts if hash(text) not in self._shared]
        top = min((level for level, _, url in facts.contents if url), default=0)
        parts = facts.topics or [label for level, label, url in facts.contents if url and level == top][:_PARTS]
        texts += ["; ".join(map(unnumbered, parts))] if len(parts) > 1 else []
        known = _words(" ".join([title, *self.site_parts]))
        return shorten(next((text for text in texts if _words(text) - known), ""), LONGEST_NOTE)


def _keys_of(facts: Page) -> set[int]:
    return {hash(("title", facts.title)), hash(facts.description), *map(hash, facts.openings)}


def make_distinct(entries: Iterable[Entry]) -> None:
    """Pages with one title are told apart by what they stand under, or else by their paths."""
    entries = list(entries)
    for distinguish in (_with_group, _with_path):
        by_title: dict[str, list[Entry]] = defaultdict(list)
        shared = repeated(hash(entry.title) for entry in entries)
        for entry in entries:
            if hash(entry.title) in shared:
                by_title[entry.title].append(entry)
        for group in by_title.values():
            alike = repeated(hash(distinguish(entry)) for entry in group)
            for entry in group:
                if hash(title := distinguish(entry)) not in alike:
                    entry.reword(title=title)


def _with_group(entry: Entry) -> str:
    return f"{entry.title} ({entry.group})" if entry.group and entry.group != entry.title else entry.title


def _with_path(entry: Entry) -> str:
    return f"{entry.title} ({split_origin(entry.url)[1]})"


def unnumbered(title: str) -> str:
    return re.sub(r"^(?:(?:Part|Chapter|Book|Appendix) )?(?:[IVX]+|[A-Z]|\d+)\.(?:\d+\.?)*\s+", "", title)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
