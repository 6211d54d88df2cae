"""Recognizing crawler traps. A site that is merely deep or large is never taken for one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sitecrawl.models import FrontierUrl, Outcome, Page, PageItem, Verdict
from sitecrawl.rules import traps
from sitecrawl.rules.page_digests import template_digest, text_digest
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.web.scope import matches

# If this many URLs differ only in a token and give the same text, the token is a session id.
_COPIES_FOR_A_SESSION_ID = 3
_ANCESTORS = 4 * traps.CHAIN
_RECENT = 8
_MAX_PATTERNS = 100_000
_SESSION = Verdict(Outcome.TRAP, "the same page under another session id")


@dataclass(slots=True)
class _Seen:
    text: int
    layout_rule: str = ""
    times: int = 0
    """Below 0 once two texts have differed."""


class TrapDetector:
    """Recognizes endless URLs by their pattern, session ids by what they give, and calendars by their pages."""

    def __init__(self, frontier: Frontier, allowed: Sequence[str]) -> None:
        self._frontier = frontier
        self._allowed = allowed
        self._by_pattern: dict[str, _Seen] = {}
        self._template = lru_cache(maxsize=10_000)(lambda document: template_digest(frontier.run.markdown(document)))

    def of_link(self, url: str, referrer: str) -> Verdict | None:
        if url.count("/") < traps.REPEATS + 2 and "?" not in url:
            return None
        pattern = traps.repetition_in(url) or traps.permutation_of(url, referrer)
        return Verdict(Outcome.TRAP, pattern) if pattern and not self._is_allowed(url) else None

    def note_links(self, links: list[str]) -> None:
        """Where one page links to several URLs that differ only in a token, that token is no session id."""
        for pattern, count in Counter(filter(None, map(traps.without_tokens, links))).items():
            if count > 1 and len(self._by_pattern) < _MAX_PATTERNS:
                self._by_pattern[pattern] = _Seen(0, times=-1)

    def of_queued_url(self, found: FrontierUrl) -> Verdict | None:
        seen = self._by_pattern.get(traps.without_tokens(found.url) or "") if self._by_pattern else None
        return _SESSION if seen and seen.times >= _COPIES_FOR_A_SESSION_ID and not self._is_exempt(found) else None

    def of_page(self, item: PageItem, page: Page) -> Verdict | None:
        found, markdown = item.frontier_url, page.markdown
        if (pattern := traps.without_tokens(item.url)) and len(self._by_pattern) < _MAX_PATTERNS:
            text = text_digest(markdown)
            seen = self._by_pattern.setdefault(pattern, _Seen(text, page.layout_rule))
            if seen.layout_rule != page.layout_rule:  # Texts that were found by different rules cannot be compared.
                seen.text, seen.layout_rule = text, page.layout_rule
            seen.times = seen.times + 1 if seen.text == text and seen.times >= 0 else -1
            # Identical pages merge by themselves; these differ in their links.
            if seen.times > 1 and not self._is_exempt(found) and not self._frontier.has_content(item.fingerprint):
                return _SESSION
        if found.wave.depth >= traps.CHAIN - 1 and (template := template_digest(markdown)):
            above = list(self._frontier.pages_above(found, _ANCESTORS))
            alike = sum(self._template(document) == template for _, document in above)
            if alike >= traps.CHAIN - 1 and not self._is_exempt(found) and not self._is_an_archive(above):
                return Verdict(Outcome.TRAP, f"a chain of {traps.CHAIN} pages that differ only in numbers and dates")
        return None

    def _is_an_archive(self, above: list[tuple[str, int]]) -> bool:
        """Whether the chain's pages link to varied content. The nearest one's links are not all fetched yet."""
        found = (child for page in above[1:_RECENT] for child in self._frontier.documents_found_on(*page))
        return len({self._template(document) or document for document in found}) >= _RECENT - 2

    def _is_allowed(self, url: str) -> bool:
        return any(matches(pattern, url) for pattern in self._allowed)

    def _is_exempt(self, found: FrontierUrl) -> bool:
        return self._is_allowed(found.url) or self._frontier.is_listed(found.key)
