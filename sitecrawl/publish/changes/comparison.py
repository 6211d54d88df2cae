"""What changed on the site between two runs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.sources import read_source
from sitecrawl.models import Change, ChangeKind, Layouts, Outcome, PageKind, StyleSheets, Verdict, proven_among
from sitecrawl.models.pages import text_part
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.publish.changes.diffs import unified_diff
from sitecrawl.publish.outline.kinds import PageKinds
from sitecrawl.rules.bot_checks import LOGIN_FORM, MAX_WORDS_ON_A_GATE, is_login_address
from sitecrawl.rules.url_keys import url_key
from sitecrawl.rules.volatile import reads_the_same, self_changing_spots
from sitecrawl.scope import Scope
from sitecrawl.snapshot.documents import DocumentVersion, load_document, load_source, load_version
from sitecrawl.snapshot.edits import edit_of
from sitecrawl.snapshot.former_pages import former_page
from sitecrawl.snapshot.history import UrlState, published_states, state_of
from sitecrawl.snapshot.layouts import layout_pages, layouts_of
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.text.markdown import LINK_TARGET, link_targets
from sitecrawl.web.urls import folder_of, origin_of

_PAGES_TO_FIND_SPOTS = 200
_MIN_TEASERS_ON_A_BLOGS_HOME = 3
_PRICE = re.compile(r"[$€£¥₹] ?\d[\d.,]*|\d[\d.,]*\s?(?:[$€£¥₹]|[A-Z]{3}\b|kr\b)")


class Comparison:
    """Iterates over the changes from one run to another."""

    def __init__(
        self,
        old: Run | None,
        new: Run,
        options: CrawlOptions,
        kinds: PageKinds | None = None,
        *,
        with_edits: bool = True,
    ) -> None:
        """`options` and `kinds` are the new run's. `with_edits` compares the texts as pipelines left them."""
        self._with_edits = with_edits
        self.stale_dates: list[str] = []
        """The modified pages whose lastmod in the sitemap did not change."""
        self._old, self._new, self._options = old, new, options
        self._kinds = {old.id: PageKinds(old, self._scope)} if old else {}
        """Each run's page kinds, by run id."""
        self._kinds[new.id] = kinds or PageKinds(new, self._scope)

    def __iter__(self) -> Iterator[Change]:
        for change in self._changes():
            run = self._old if self._old and change.kind is ChangeKind.REMOVED else self._new
            kind = self._kinds[run.id].at(change.url).kind
            yield change.of_page(kind, is_a_shift=self._is_a_shift(change, kind))

    def _changes(self) -> Iterator[Change]:
        if self._old is None:
            yield from (Change(ChangeKind.ADDED, state.url) for _, state in published_states(self._new))
            return
        added: dict[str, UrlState] = {}
        for key, now in published_states(self._new):
            before = state_of(self._old, key)
            if before and before.outcome is Outcome.PUBLISHED:
                yield from self._of_a_kept_page(before, now)
            else:
                added[key] = now
        yield from self._moved_and_removed(self._old, added)
        yield from (Change(ChangeKind.ADDED, state.url) for state in added.values())

    def _moved_and_removed(self, old: Run, added: dict[str, UrlState]) -> Iterator[Change]:
        """Reports each old page that is gone from its URL as moved or removed. Pops moved pages from `added`."""
        by_content = {text_part(state.fingerprint): key for key, state in added.items()}
        for key, before in published_states(old):
            now = state_of(self._new, key)
            if now and now.outcome is Outcome.PUBLISHED:
                continue
            redirected_to = self._end_of_redirects(key)
            if redirected_to != key and self._is_a_login(redirected_to):
                yield Change(ChangeKind.REMOVED, before.url, f"redirect: to a login, {self._url_of(redirected_to)}")
                continue
            with_same_text = by_content.get(text_part(before.fingerprint))
            candidates = redirected_to, with_same_text, self._key_in_the_new_home(before.url)
            if moved := next((added.pop(candidate) for candidate in candidates if candidate in added), None):
                yield Change(ChangeKind.MOVED, moved.url, origin=before.url, diff=self._diff(before, moved))
            else:
                yield Change(ChangeKind.REMOVED, before.url, self._why_removed(key, before.url, now))

    def _of_a_kept_page(self, before: UrlState, now: UrlState) -> Iterator[Change]:
        if origin_of(before.url) != origin_of(now.url):
            yield Change(ChangeKind.MOVED, now.url, origin=before.url, diff=self._diff(before, now))
        elif now.unchecked:
            yield Change(ChangeKind.UNCHECKED, now.url, now.unchecked)
        elif diff := self._diff(before, now):
            if now.sitemap_lastmod and now.sitemap_lastmod == before.sitemap_lastmod:
                self.stale_dates.append(now.url)
            yield Change(ChangeKind.MODIFIED, now.url, diff=diff)

    def _end_of_redirects(self, key: str) -> str:
        former = former_page(self._new, key)
        if former and former.target:
            key = former.target
        chain = list(self._new.chain_from(key))
        return str(chain[-1]["key"]) if chain else key

    def _is_a_login(self, key: str) -> bool:
        state = state_of(self._new, key)
        if state is None:
            return False
        if state.outcome is not Outcome.PUBLISHED:
            return state.detail == LOGIN_FORM or is_login_address(state.url)
        facts = self._new.page(state.url).facts
        is_short = facts.words <= MAX_WORDS_ON_A_GATE
        return is_short and (facts.has_password_field or is_login_address(state.url))

    def _url_of(self, key: str) -> str:
        state = state_of(self._new, key)
        assert state
        return state.url

    def _key_in_the_new_home(self, url: str) -> str | None:
        """The key that the page would have if it moved with the start page, as from /1.0/ to /1.1/."""
        old, new = self._home_folders
        return url_key(new + url.removeprefix(old)) if old != new and url.startswith(old) else None

    def _why_removed(self, key: str, url: str, now: UrlState | None) -> str:
        verdict = Verdict(now.outcome, now.detail) if now else self._scope.refuse(url)
        if verdict:
            return ": ".join(filter(None, verdict))
        if former := former_page(self._new, key):
            return former.reason
        return "not reached within --max-pages" if self._is_cut_short else "no longer linked or listed"

    def _is_a_shift(self, change: Change, kind: PageKind) -> bool:
        """Whether a listing changed only in its teasers, as when a new post pushes older ones to the next page."""
        if self._old is None:
            return False
        is_a_listing = kind is PageKind.LISTING
        if change.kind in (ChangeKind.ADDED, ChangeKind.REMOVED):
            return is_a_listing
        if change.kind is not ChangeKind.MODIFIED:
            return False
        page = self._new.page(change.url)
        is_a_blogs_home = _is_a_blogs_home(page)
        if not is_a_listing and not is_a_blogs_home:
            return False
        old_page = self._old.page(change.url)
        old, new = self._old.markdown(old_page.document), self._new.markdown(page.document)
        if is_a_blogs_home and link_targets(old) == link_targets(new):
            return False
        old_sentences = self._kinds[self._old.id].own_text.own_sentences(old_page)
        new_sentences = self._kinds[self._new.id].own_text.own_sentences(page)
        return _agree(old_sentences, new_sentences) and _agree(_prices(old), _prices(new))

    def _diff(self, before: UrlState, now: UrlState) -> str:
        texts = self._texts(before, now)
        if texts is None or self._reads_the_same(*texts, before, now):
            return ""
        old, new = texts
        if self._with_edits and self._old:
            old = edit_of(self._old, before.url).get("markdown", old)
            new = edit_of(self._new, now.url).get("markdown", new)
            if self._reads_the_same(old, new, before, now):
                return ""
        return unified_diff(old, new, before.url, now.url)

    def _texts(self, before: UrlState, now: UrlState) -> tuple[str, str] | None:
        """The page's old and new text without boilerplate. None if there is no change by the site to report."""
        if before.document == now.document:
            return None
        old_version = load_version(self._new.db, before.document)
        new_version = load_version(self._new.db, now.document)
        if old_version.origin != new_version.origin:
            return None
        is_restyled = self._is_restyled(before, now)
        if old_version.source == new_version.source and not is_restyled:
            return None
        old = self._old_text(before, now, old_version, new_version)
        page = self._new.text(now.url, now.document)
        if old == page.markdown:
            return None
        if is_restyled and _without_looks(old) == _without_looks(page.markdown):
            return None
        # The old text may have been read again, so it may have the boxes of either version.
        boxes = page.closing_boxes + self._new.text(before.url, before.document).closing_boxes
        old = self._boilerplate.strip(page._replace(url=before.url, markdown=old, closing_boxes=boxes))
        old_folder, new_folder = self._home_folders
        return old.replace(f"]({old_folder}", f"]({new_folder}"), self._boilerplate.strip(page)

    def _old_text(
        self, before: UrlState, now: UrlState, old_version: DocumentVersion, new_version: DocumentVersion
    ) -> str:
        """If our extractor changed, extracts the old HTML again, so that our change is not reported as the site's."""
        if old_version.extractor != new_version.extractor and old_version.origin != "markdown":
            with suppress(UnreadableError):
                return self._read_as_now(before, now, is_rendered=old_version.origin == "browser")
        return self._new.markdown(before.document)

    def _is_restyled(self, before: UrlState, now: UrlState) -> bool:
        assert self._old
        return self._old.page(before.url).facts.styled_by != self._new.page(now.url).facts.styled_by

    def _read_as_now(self, before: UrlState, now: UrlState, *, is_rendered: bool) -> str:
        """Runs the current extractor on the old HTML. Text that either run restored after a cut is restored too."""
        db, how = self._new.db, self._options.extraction
        body, kind = load_source(db, before.document)
        read = partial(read_source, body, before.url, kind, how, self._layouts, is_rendered=is_rendered)
        page = read()
        restored = [text for state in (before, now) for text in load_document(db, state.document).page.restored]
        proven = proven_among(page.suspects, restored)
        return page.markdown if proven is None else read(proven).markdown

    def _reads_the_same(self, old: str, new: str, before: UrlState, now: UrlState) -> bool:
        old = old.replace(before.url, now.url)
        return reads_the_same(old, new, self._options.ignore_changes, self._spots)

    @cached_property
    def _spots(self) -> set[str]:
        """The lines in which a token, clock or timer changed on many pages at once. These changes do not count."""
        pages = islice(self._with_another_document(), _PAGES_TO_FIND_SPOTS)
        return self_changing_spots(filter(None, (self._texts(before, now) for before, now in pages)))

    def _with_another_document(self) -> Iterator[tuple[UrlState, UrlState]]:
        assert self._old
        for key, now in published_states(self._new):
            before = state_of(self._old, key)
            if before and before.outcome is Outcome.PUBLISHED and before.document != now.document:
                yield before, now

    @cached_property
    def _layouts(self) -> Layouts:
        """Layouts for re-reading old HTML: the new run's rules, old rules for layouts now unused, and the old CSS."""
        assert self._old
        new, old = layouts_of(self._new), layouts_of(self._old)
        in_use = {page.layout for page in layout_pages(self._new)}
        gone = {layout: rule for layout, rule in old.rules.items() if layout not in in_use}
        return Layouts(new.rules | gone, StyleSheets(new.sheets.by_url | old.sheets.by_url))

    @cached_property
    def _boilerplate(self) -> Boilerplate:
        assert self._old
        return Boilerplate(self._old.sample()).across(Boilerplate(self._new.sample()))

    @cached_property
    def _scope(self) -> Scope:
        return self._options.scope(self._new.home)

    @cached_property
    def _home_folders(self) -> tuple[str, str]:
        """The start page's folder in the old run and in the new. Both are empty if the user changed the start URL."""
        assert self._old
        old, new = self._old.home, self._new.home
        if not old or not new or self._old.options["url"] != self._new.options["url"]:
            return "", ""
        return f"{origin_of(old)}{folder_of(old)}/", f"{origin_of(new)}{folder_of(new)}/"

    @cached_property
    def _is_cut_short(self) -> bool:
        return Outcome.MAX_PAGES in self._new.outcome_counts()


def _is_a_blogs_home(page: StoredPage) -> bool:
    return page.depth == 0 and page.facts.teasers >= max(_MIN_TEASERS_ON_A_BLOGS_HOME, len(page.facts.topics))


def _without_looks(markdown: str) -> str:
    """Without white space and emphasis, which a new style sheet can change though the words stay the same."""
    return "".join(markdown.replace("*", "").split())


def _agree(was: dict[str, list[str]], now: dict[str, list[str]]) -> bool:
    """Whether two versions of a listing have the same text for each link that is in both."""
    return all(was[link] == now[link] for link in was.keys() & now.keys())


def _prices(markdown: str) -> dict[str, list[str]]:
    """The prices on a listing page, by the link that comes before them."""
    prices: dict[str, list[str]] = {}
    for link, text in zip(LINK_TARGET.findall(markdown), LINK_TARGET.split(markdown)[1:], strict=True):
        prices.setdefault(link, []).extend(_PRICE.findall(text))
    return prices
