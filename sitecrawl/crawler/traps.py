"""Cutting off traps. Neither depth nor count alone is ever one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sitecrawl.models import Lead, Outcome, Verdict, Visit
from sitecrawl.snapshot.frontier import FrontierRows
from sitecrawl.web import traps
from sitecrawl.web.scope import matches

# Three URLs that differ in a token and give one text show that the token names no page.
_PROOF = 3
_ANCESTORS = 4 * traps.CHAIN
_RECENT = 8
_MOST_PATTERNS = 100_000
_SESSION = Verdict(Outcome.TRAP, "the same page under another session id")


@dataclass(slots=True)
class _Seen:
    text: int
    times: int = 0
    """Below 0 once two texts have differed."""


class Traps:
    def __init__(self, rows: FrontierRows, allowed: Sequence[str]) -> None:
        self._rows = rows
        self._allowed = allowed
        self._by_pattern: dict[str, _Seen] = {}
        self._shape = lru_cache(maxsize=10_000)(lambda document: traps.shape_of(rows.run.markdown(document)))

    def of_link(self, url: str, referrer: str) -> Verdict | None:
        if url.count("/") < traps.REPEATS + 2 and "?" not in url:
            return None
        pattern = traps.repetition_in(url) or traps.permutation_of(url, referrer)
        return Verdict(Outcome.TRAP, pattern) if pattern and not self._is_allowed(url) else None

    def note_links(self, links: list[str]) -> None:
        """A page that offers a choice of tokens shows that they name pages."""
        for pattern, count in Counter(filter(None, map(traps.without_tokens, links))).items():
            if count > 1 and len(self._by_pattern) < _MOST_PATTERNS:
                self._by_pattern[pattern] = _Seen(0, times=-1)

    def of_lead(self, lead: Lead) -> Verdict | None:
        seen = self._by_pattern.get(traps.without_tokens(lead.url) or "") if self._by_pattern else None
        return _SESSION if seen and seen.times >= _PROOF and not self._is_exempt(lead) else None

    def of_page(self, visit: Visit, markdown: str) -> Verdict | None:
        lead = visit.lead
        if (pattern := traps.without_tokens(visit.url)) and len(self._by_pattern) < _MOST_PATTERNS:
            text = traps.text_digest(markdown)
            seen = self._by_pattern.setdefault(pattern, _Seen(text))
            seen.times = seen.times + 1 if seen.text == text and seen.times >= 0 else -1
            # Identical pages merge by themselves; these differ in their links.
            if seen.times > 1 and not self._is_exempt(lead) and not self._rows.has_content(visit.fingerprint):
                return _SESSION
        if lead.wave.depth >= traps.CHAIN - 1 and (shape := traps.shape_of(markdown)):
            above = list(self._rows.pages_above(lead, _ANCESTORS))
            alike = sum(self._shape(document) == shape for _, document in above)
            if alike >= traps.CHAIN - 1 and not self._is_exempt(lead) and not self._is_an_archive(above):
                return Verdict(Outcome.TRAP, f"a chain of {traps.CHAIN} pages that differ only in numbers and dates")
        return None

    def _is_an_archive(self, above: list[tuple[str, int]]) -> bool:
        """Its pages lead to content that differs. What the nearest one led to is not settled yet."""
        found = (child for page in above[1:_RECENT] for child in self._rows.documents_found_on(*page))
        return len({self._shape(document) or document for document in found}) >= _RECENT - 2

    def _is_allowed(self, url: str) -> bool:
        return any(matches(pattern, url) for pattern in self._allowed)

    def _is_exempt(self, lead: Lead) -> bool:
        return self._is_allowed(lead.url) or self._rows.is_listed(lead.key)
