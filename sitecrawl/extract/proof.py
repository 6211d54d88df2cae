"""Checks the cuts that guesses made. Text is the theme's if many pages have it, or if it repeats a linked page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from sitecrawl.models import Suspect, SuspectsOfAPage
from sitecrawl.text.plain import letters_of

# A site with fewer pages gives no evidence either way, so all its cuts stand.
_PAGES_FOR_PROOF = 4
_FEWEST_PAGES_WITH_THEME_TEXT = 3


class Proof:
    """Counts the pages that have each suspect: a text that a guess took for the theme's."""

    def __init__(
        self, sample: Iterable[SuspectsOfAPage], headings: Iterable[str], letters_at: Callable[[str], str]
    ) -> None:
        """`headings` are those of all pages. `letters_at` gives all the text of the page at a URL."""
        self._headings = {hash(letters_of(heading)) for heading in headings}
        self._letters_at = letters_at
        self._in_site = Counter[int]()
        self._in_group = defaultdict[str, Counter[int]](Counter)
        self._group_sizes = Counter[str]()
        seen: set[str] = set()
        for page in sample:
            # Count the versions of one page once, or the text that they share would look like the theme's.
            if page.name in seen:
                continue
            seen.add(page.name)
            texts = {hash(suspect.text) for suspect in page.suspects}
            self._in_site.update(texts)
            self._in_group[page.group].update(texts)
            self._group_sizes[page.group] += 1

    def unproven(self, page: SuspectsOfAPage) -> list[str]:
        """The suspected text that must be restored."""
        if self._group_sizes.total() < _PAGES_FOR_PROOF:
            return []
        return [suspect.text for suspect in page.suspects if not self._is_proven(suspect, page.group)]

    def is_rare(self, text: str) -> bool:
        return self._in_site[hash(text)] < _FEWEST_PAGES_WITH_THEME_TEXT

    def _is_proven(self, suspect: Suspect, group: str) -> bool:
        return self._is_repeated(suspect, group) or self._repeats_another_page(suspect)

    def _is_repeated(self, suspect: Suspect, group: str) -> bool:
        if self.is_rare(suspect.text):
            return False
        return self._in_group[group][hash(suspect.text)] >= suspect.share * self._group_sizes[group]

    def _repeats_another_page(self, suspect: Suspect) -> bool:
        letters = letters_of(suspect.text)
        if suspect.target:
            return letters in self._letters_at(suspect.target)
        # A pager may write the pages' names beside its links.
        return suspect.is_among_links and hash(letters) in self._headings
