"""What changed on the site between two runs."""

import difflib
from collections.abc import Iterator
from functools import cached_property

from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode
from sitecrawl.models import Change, ChangeKind, Layouts, Outcome
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.snapshot.documents import load_source, load_version
from sitecrawl.snapshot.edits import edit_of
from sitecrawl.snapshot.history import UrlState, published_states, state_of
from sitecrawl.snapshot.layouts import layout_pages, layouts_of
from sitecrawl.snapshot.run import Run
from sitecrawl.web.volatile import without_volatile_text

_LEFT_OUT_BY_US = (Outcome.OUT_OF_SCOPE, Outcome.EXCLUDED, Outcome.MAX_DEPTH, Outcome.MAX_PAGES, Outcome.TRAP)
_NOT_SEEN = (Outcome.FAILED, Outcome.BLOCKED, Outcome.NEEDS_JS, Outcome.TOO_LARGE, *_LEFT_OUT_BY_US)
_SCOPE_OPTIONS = (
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
    """Iterates over the changes from one run to another."""

    def __init__(self, old: Run | None, new: Run, options: CrawlOptions, *, with_edits: bool = True) -> None:
        """`options` are those of the new run. `with_edits` compares the texts as the user's pipelines left them."""
        self._with_edits = with_edits
        self.stale_dates: list[str] = []
        """The modified pages whose lastmod in the sitemap did not change."""
        self._old, self._new, self._options = old, new, options

    def __iter__(self) -> Iterator[Change]:
        if self._old is None:
            yield from (Change(ChangeKind.ADDED, state.url) for _, state in published_states(self._new))
            return
        old = self._old
        has_new_scope = any(old.options.get(name) != self._new.options.get(name) for name in _SCOPE_OPTIONS)
        added: dict[str, UrlState] = {}
        for key, now in published_states(self._new):
            before = state_of(old, key)
            if before and before.outcome is Outcome.PUBLISHED:
                yield from self._of_a_kept_page(before, now)
            elif not (has_new_scope and before and before.outcome in (*_LEFT_OUT_BY_US, Outcome.NEEDS_JS)):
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
                yield from _of_a_lost_page(before, now_or_none, has_new_scope, is_cut_short)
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
        was, version = load_version(db, before.document), load_version(db, now.document)
        if was.source == version.source or was.origin != version.origin:
            return ""
        texts = [self._new.markdown(before.document), self._new.markdown(now.document)]
        if was.extractor != version.extractor and was.origin != "markdown":
            # Read the old HTML in the new way, so that a change of ours is not taken for one of the site's.
            html, is_rendered = decode(*load_source(db, before.document)), was.origin == "browser"
            texts[0] = extract_page(
                html, before.url, self._options.extraction, self._layouts, is_rendered=is_rendered
            ).markdown
        if texts[0] == texts[1]:
            return ""
        page = self._new.text(now.url, now.document)
        old, new = (
            self._boilerplate.strip(page._replace(url=before.url, markdown=texts[0])),
            self._boilerplate.strip(page),
        )
        if self._reads_the_same(old.replace(before.url, now.url), new):
            return ""
        if self._with_edits and self._old:
            old = edit_of(self._old, before.url).get("markdown", old)
            new = edit_of(self._new, now.url).get("markdown", new)
            if self._reads_the_same(old.replace(before.url, now.url), new):
                return ""
        return (
            "\n".join(difflib.unified_diff(old.split("\n"), new.split("\n"), before.url, now.url, lineterm="")) + "\n"
        )

    def _reads_the_same(self, old: str, new: str) -> bool:
        ignored = self._options.ignore_changes
        return without_volatile_text(old, ignored) == without_volatile_text(new, ignored)

    @cached_property
    def _layouts(self) -> Layouts:
        """The new run's rules, and the old one's for the layouts that no page has any more."""
        assert self._old
        new, gone = layouts_of(self._new), layouts_of(self._old).rules
        in_use = {page.layout for page in layout_pages(self._new)}
        return Layouts(new.rules | {layout: rule for layout, rule in gone.items() if layout not in in_use})

    @cached_property
    def _boilerplate(self) -> Boilerplate:
        assert self._old
        return Boilerplate(self._old.sample()).across(Boilerplate(self._new.sample()))


def _of_a_lost_page(
    before: UrlState, now: UrlState | None, has_new_scope: bool, is_cut_short: bool
) -> Iterator[Change]:
    if has_new_scope and (now is None or now.outcome in _LEFT_OUT_BY_US):
        return
    if now is None and is_cut_short:
        yield Change(ChangeKind.UNCHECKED, before.url, "not reached within --max-pages")
    elif now is None:
        yield Change(ChangeKind.REMOVED, before.url, "no longer linked or listed")
    else:
        kind = ChangeKind.UNCHECKED if now.outcome in _NOT_SEEN else ChangeKind.REMOVED
        yield Change(kind, before.url, f"{now.outcome}: {now.detail}" if now.detail else now.outcome)
