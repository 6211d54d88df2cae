"""Recognizing a session id with an unfamiliar name: URLs that differ only in a token, and give the same text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sitecrawl.models import FrontierUrl, Page, PageItem, Verdict
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.traps import without_tokens
from sitecrawl.scope import matches
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.text.markdown import LINK_TARGET

_COPIES = 3
_MAX_PATTERNS = 100_000
_VERDICT = Skip.SESSION_ID.verdict()


@dataclass(slots=True)
class _Seen:
    text: int
    layout_rule: str = ""
    times: int = 0
    """Below 0 once two texts have differed."""


class SessionIdDetector:
    """Keeps, for each URL with its token masked, what it has given so far."""

    def __init__(self, frontier: Frontier, allowed: Sequence[str]) -> None:
        self._frontier = frontier
        self._allowed = allowed
        self._by_pattern: dict[str, _Seen] = {}

    def note_links(self, links: list[str]) -> None:
        """Where one page links to several URLs that differ only in a token, that token is no session id."""
        for pattern, count in Counter(filter(None, map(without_tokens, links))).items():
            if count > 1 and len(self._by_pattern) < _MAX_PATTERNS:
                self._by_pattern[pattern] = _Seen(0, times=-1)

    def of_queued_url(self, found: FrontierUrl) -> Verdict | None:
        seen = self._by_pattern.get(without_tokens(found.url) or "") if self._by_pattern else None
        return _VERDICT if seen and seen.times >= _COPIES and not self._is_exempt(found) else None

    def of_page(self, item: PageItem, page: Page) -> Verdict | None:
        pattern = without_tokens(item.url)
        if pattern is None or len(self._by_pattern) >= _MAX_PATTERNS:
            return None
        text = hash(LINK_TARGET.sub("", page.markdown))
        seen = self._by_pattern.setdefault(pattern, _Seen(text, page.layout_rule))
        if seen.layout_rule != page.layout_rule:  # Texts that were found by different rules cannot be compared.
            seen.text, seen.layout_rule = text, page.layout_rule
        seen.times = seen.times + 1 if seen.text == text and seen.times >= 0 else -1
        # Identical pages merge by themselves; these differ in their links.
        if seen.times <= 1 or self._is_exempt(item.frontier_url) or self._frontier.has_content(item.fingerprint):
            return None
        return _VERDICT

    def _is_exempt(self, found: FrontierUrl) -> bool:
        return any(matches(pattern, found.url) for pattern in self._allowed) or self._frontier.is_listed(found.key)
