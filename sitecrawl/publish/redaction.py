"""What a user's pipeline took out of a page's text, and what to write where that text was quoted."""

import re
from functools import cached_property
from itertools import pairwise

from sitecrawl.models import Extraction, Page
from sitecrawl.publish.outline.notes import NoteWriter
from sitecrawl.text.markdown import without_markup
from sitecrawl.text.plain import CJK_LETTERS
from sitecrawl.web.urls import segments_of, site_of

# Chinese and Japanese put no spaces between words, so each character counts as one.
_WORD = re.compile(rf"[{CJK_LETTERS}]|[^\W_{CJK_LETTERS}]+")


class Redaction:
    """One page's text before and after an edit. Matches words and word pairs, since notes seldom quote exactly."""

    def __init__(self, before: str, after: str, url: str) -> None:
        self.after = after
        self._before = before
        self._url = url

    def affects(self, text: str) -> bool:
        """Whether `text` contains a word or word pair that the edit removed from the page."""
        phrases = _phrases_in(text)
        return bool((phrases & self._phrases_before) - self._phrases_after)

    def title(self, title: str) -> str:
        """A replacement for a title that quotes the removed text."""
        kept = " ".join(word for word in title.split() if not self.affects(word))
        if self.affects(kept):
            kept = ""
        segments = segments_of(self._url)
        from_the_url = segments[-1] if segments else site_of(self._url)
        return self._page.heading or kept or from_the_url

    def note(self, note: str) -> str:
        return self.fresh_note() if self.affects(note) else note

    def fresh_note(self) -> str:
        return NoteWriter(()).note(self._page, self._page.heading).text

    def name(self, name: str, old_title: str, new_title: str | None) -> str:
        """A new section or site name, if `name` came from this page's title and holds removed text. Else `name`."""
        is_named_after_it = name and (name in old_title or self._before.startswith(f"# {name}\n"))
        if is_named_after_it and self.affects(name):
            return new_title or self.title(name)
        return name

    @cached_property
    def _phrases_before(self) -> set[tuple[str, ...]]:
        return _phrases_in(without_markup(self._before))

    @cached_property
    def _phrases_after(self) -> set[tuple[str, ...]]:
        return _phrases_in(without_markup(self.after))

    @cached_property
    def _page(self) -> Page:
        from sitecrawl.extract.formats.text import markdown_html
        from sitecrawl.extract.page import read_whole

        return read_whole(markdown_html(self.after), self._url, Extraction(converter="native"))


def _phrases_in(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.casefold())
    return {*zip(words), *pairwise(words)}
