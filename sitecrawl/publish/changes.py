"""What changed on the site between two runs."""

import difflib
from collections.abc import Iterator
from functools import cached_property

from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode
from sitecrawl.models import Change, ChangeKind, Outcome
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.template import Template
from sitecrawl.snapshot.documents import load_source, load_stamp
from sitecrawl.snapshot.history import UrlState, published_states, state_of
from sitecrawl.snapshot.run import Run
from sitecrawl.web.stamps import without_stamps

_BY_OUR_CHOICE = (Outcome.OUT_OF_SCOPE, Outcome.EXCLUDED, Outcome.MAX_DEPTH, Outcome.MAX_PAGES, Outcome.TRAP)
_NOT_SEEN = (Outcome.FAILED, Outcome.BLOCKED, Outcome.NEEDS_JS, Outcome.TOO_LARGE, *_BY_OUR_CHOICE)
_REACH = (
    "route",
    "include",
    "exclude",
    "max_depth",
    "max_pages",
    "seed",
    "urls",
    "robots",
    "purpose",
    "js",
    "intent",
    "allow_host",
    "allow_trap",
)


class Comparison:
    def __init__(self, old: Run | None, new: Run, options: CrawlOptions) -> None:
        """`options` are those of the new run."""
        self.stale_dates: list[str] = []
        """The modified pages whose sitemap dates stood still."""
        self._old, self._new, self._options = old, new, options

    def __iter__(self) -> Iterator[Change]:
        if self._old is None:
            yield from (Change(ChangeKind.ADDED, state.url) for _, state in published_states(self._new))
            return
        old = self._old
        has_new_reach = any(old.options.get(name) != self._new.options.get(name) for name in _REACH)
        added: dict[str, UrlState] = {}
        for key, now in published_states(self._new):
            before = state_of(old, key)
            if before and before.outcome is Outcome.PUBLISHED:
                yield from self._of_a_kept_page(before, now)
            elif not (has_new_reach and before and before.outcome in (*_BY_OUR_CHOICE, Outcome.NEEDS_JS)):
                added[key] = now
        is_cut_short = Outcome.MAX_PAGES in self._new.outcome_counts()
        by_content = {state.fingerprint: key for key, state in added.items()}
        for key, before in published_states(old):
            now_or_none = state_of(self._new, key)
            if now_or_none and now_or_none.outcome is Outcome.PUBLISHED:
                continue
            if moved := added.pop(self._end_of(key), None) or added.pop(by_content.get(before.fingerprint, ""), None):
                yield Change(ChangeKind.MOVED, moved.url, origin=before.url, diff=self._diff(before, moved))
            else:
                yield from _of_a_lost_page(before, now_or_none, has_new_reach, is_cut_short)
        yield from (Change(ChangeKind.ADDED, state.url) for state in added.values())

    def _of_a_kept_page(self, before: UrlState, now: UrlState) -> Iterator[Change]:
        if now.unchecked:
            yield Change(ChangeKind.UNCHECKED, now.url, now.unchecked)
        elif diff := self._diff(before, now):
            if now.sitemap_lastmod and now.sitemap_lastmod == before.sitemap_lastmod:
                self.stale_dates.append(now.url)
            yield Change(ChangeKind.MODIFIED, now.url, diff=diff)

    def _end_of(self, key: str) -> str:
        return str([key, *(row["key"] for row in self._new.chain_from(key))][-1])

    def _diff(self, before: UrlState, now: UrlState) -> str:
        if before.document == now.document:
            return ""
        db = self._new.db
        was, stamp = load_stamp(db, before.document), load_stamp(db, now.document)
        if was.source == stamp.source or was.origin != stamp.origin:
            return ""
        texts = [self._new.markdown(before.document), self._new.markdown(now.document)]
        if was.recipe != stamp.recipe and was.origin != "markdown":
            # Read the old HTML in the new way, so that a change of ours is not taken for one of the site's.
            html = decode(*load_source(db, before.document))
            texts[0] = extract_page(
                html, before.url, self._options.extraction, is_rendered=was.origin == "browser"
            ).markdown
        if texts[0] == texts[1]:
            return ""
        old, new = (self._template.strip(state.url, text) for state, text in zip((before, now), texts, strict=True))
        ignored = self._options.ignore_changes
        if without_stamps(old.replace(before.url, now.url), ignored) == without_stamps(new, ignored):
            return ""
        return (
            "\n".join(difflib.unified_diff(old.split("\n"), new.split("\n"), before.url, now.url, lineterm="")) + "\n"
        )

    @cached_property
    def _template(self) -> Template:
        assert self._old
        return Template(self._old.sample()).across(Template(self._new.sample()))


def _of_a_lost_page(
    before: UrlState, now: UrlState | None, has_new_reach: bool, is_cut_short: bool
) -> Iterator[Change]:
    if has_new_reach and (now is None or now.outcome in _BY_OUR_CHOICE):
        return
    if now is None and is_cut_short:
        yield Change(ChangeKind.UNCHECKED, before.url, "not reached within --max-pages")
    elif now is None:
        yield Change(ChangeKind.REMOVED, before.url, "no longer linked or listed")
    else:
        kind = ChangeKind.UNCHECKED if now.outcome in _NOT_SEEN else ChangeKind.REMOVED
        yield Change(kind, before.url, f"{now.outcome}: {now.detail}" if now.detail else now.outcome)
