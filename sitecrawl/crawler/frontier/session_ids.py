"""Recognizing a session id with an unfamiliar name: URLs that differ only in a token, and give the same text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sitecrawl.models import FrontierUrl, Page, PageItem, Verdict
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.traps import without_tokens
from sitecrawl.scope import matches
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.switches import is_on
from sitecrawl.text.markdown import LINK_TARGET

_COPIES_FOR_A_SESSION_ID = 3
_MAX_PATTERNS = 100_000
_VERDICT = Skip.SESSION_ID.verdict()


@dataclass(slots=True)
class _Seen:
    """What the URLs of one pattern have given. A pattern is a URL with its token masked."""

    text_hash: int
    layout_rule: str = ""
    copies: int = 0
    """How many pages in a row had that text. It stays 0 once different tokens are known to give different pages."""
    token_chooses_a_page: bool = False

    def add(self, text_hash: int, layout_rule: str) -> None:
        if self.layout_rule != layout_rule:  # Texts extracted by different layout rules cannot be compared.
            self.text_hash, self.layout_rule = text_hash, layout_rule
        if text_hash != self.text_hash:
            self.token_chooses_a_page = True
        self.copies = 0 if self.token_chooses_a_page else self.copies + 1


class SessionIdDetector:
    """Tracks whether the URLs that differ only in a token have all given the same text so far."""

    def __init__(self, frontier: Frontier, allowed: Sequence[str]) -> None:
        self._frontier = frontier
        self._allowed = allowed
        self._by_pattern: dict[str, _Seen] = {}

    def note_links(self, links: list[str]) -> None:
        """Where one page links to several URLs that differ only in a token, that token is no session id."""
        for pattern, count in Counter(filter(None, map(without_tokens, links))).items():
            if count > 1 and len(self._by_pattern) < _MAX_PATTERNS:
                self._by_pattern[pattern] = _Seen(0, token_chooses_a_page=True)

    def of_queued_url(self, found: FrontierUrl) -> Verdict | None:
        if not self._by_pattern:
            return None
        seen = self._by_pattern.get(without_tokens(found.url) or "")
        if seen is None or seen.copies < _COPIES_FOR_A_SESSION_ID or self._is_exempt(found):
            return None
        return _VERDICT

    def open_pattern_of(self, url: str) -> str | None:
        """The URL's pattern, if it has a token that may still prove to be a session id."""
        pattern = without_tokens(url)
        seen = self._by_pattern.get(pattern or "")
        return None if seen and seen.token_chooses_a_page else pattern

    def of_page(self, item: PageItem, page: Page) -> Verdict | None:
        pattern = without_tokens(item.url)
        if pattern is None or len(self._by_pattern) >= _MAX_PATTERNS:
            return None
        text_hash = hash(LINK_TARGET.sub("", page.markdown))
        seen = self._by_pattern.setdefault(pattern, _Seen(text_hash, page.layout_rule))
        seen.add(text_hash, page.layout_rule)
        if seen.copies <= 1 or self._is_exempt(item.frontier_url):
            return None
        # DedupePipeline merges exact copies. This rule is for the copies whose links differ, by carrying the token.
        return None if self._frontier.has_content(item.fingerprint) else _VERDICT

    def _is_exempt(self, found: FrontierUrl) -> bool:
        if not is_on(Skip.SESSION_ID.rule):
            return True
        return any(matches(pattern, found.url) for pattern in self._allowed) or self._frontier.is_listed(found.key)
