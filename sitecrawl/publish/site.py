"""A run as it is published: an outline for each language and version, and its pages."""

import gc
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from sitecrawl.events import Notice
from sitecrawl.models import Page, PageKind, PublishedPage
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.publish.edits import content_hash, edited_outline, with_left_out
from sitecrawl.publish.outline import Entry, Outline, Section, Source, build_outline
from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.kinds import PageKinds
from sitecrawl.publish.outline.mentions import count_mentions
from sitecrawl.publish.outline.variants import Variant, Variants
from sitecrawl.publish.places import Places
from sitecrawl.publish.side_work import SideWork
from sitecrawl.publish.summaries import Summaries
from sitecrawl.publish.warnings import full_text_notices
from sitecrawl.rules.titles import own_title
from sitecrawl.snapshot.answer_cache import AnswerCache
from sitecrawl.snapshot.edits import edit_of, has_edits
from sitecrawl.snapshot.own_index import own_index_of
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.text.plain import estimate_tokens
from sitecrawl.web.ai_signals import declines_snippets, tags_decline_snippets
from sitecrawl.web.llms_txt import LlmsTxt
from sitecrawl.web.urls import origin_of, site_of

MAIN = Variant()

_MAX_CACHE_BYTES = 40 * 2**20
_CACHE_OVERHEAD_OF_A_PAGE = 1500


class PublishedSite:
    """The source of every published file. The same run and options always give the same result."""

    def __init__(
        self,
        run: Run,
        options: CrawlOptions,
        kinds: PageKinds | None = None,
        boilerplate: Boilerplate | None = None,
        side_work: SideWork | None = None,
    ) -> None:
        """`kinds` and `boilerplate` save working them out again."""
        self.run = run
        self.options = options
        self.scope = options.scope(run.home)
        self.base = options.base_url or f"{origin_of(self.scope.home)}{self.scope.top}/"
        """The URL at which the output folder is served."""
        self._cache: dict[str, dict[str, Any]] = {}
        self._room_in_cache = _MAX_CACHE_BYTES
        self.kinds = kinds or PageKinds(run, self.scope)
        self.boilerplate = boilerplate or Boilerplate(run.sample())
        self.side_work = side_work or SideWork(run)
        self.mentions = self.side_work.start(count_mentions)
        self._variants = Variants(run, self.scope.home, options)
        self._urls_of = _urls_of_other_variants(run, self._variants)
        editor = EditorialRules(options, self.scope.home)
        self.outlines = {
            variant: build_outline(self._source_of(variant), editor, is_main=variant == MAIN)
            for variant in [MAIN, *sorted(self._urls_of)]
        }
        main = self.outlines[MAIN]
        gc.collect()  # Frees the outlines' trees, whose nodes refer to each other.
        if options.name:
            main.name, main.name_rule = options.name, "option"
        if options.summary:
            main.summary, main.summary_rule = options.summary, "option"
        self._versions = {
            url: variant.version for variant, urls in self._urls_of.items() if variant.version for url in urls
        }
        self.notices: list[Notice] = list(editor.notices(main.sections))
        self.warn(full_text_notices(run, options))
        self._is_edited = False
        self.summaries = self._applied_summaries()
        self.apply_edits()

    def warn(self, notices: Iterable[Notice]) -> None:
        self.notices += notices

    def apply_edits(self) -> None:
        """Bring the outlines in line with what the user's pipelines changed or dropped."""
        if has_edits(self.run):
            self._is_edited = True
            for variant, outline in self.outlines.items():
                self.outlines[variant] = edited_outline(
                    outline, self.run, self._markdown, self.options, is_main=variant == MAIN
                )
            self.summaries = self._applied_summaries()

    def _applied_summaries(self) -> Summaries:
        outlines, home = list(self.outlines.values()), self.outlines[MAIN].home
        has_summary = bool(self.options.summary or (home and "description" in edit_of(self.run, home)))
        summaries = Summaries(AnswerCache(self.run.db), outlines, self._edited_markdown, has_summary=has_summary)
        if self.options.summarize:
            summaries.apply()
        return summaries

    def pages(self) -> Iterator[PublishedPage]:
        """All published pages, in the order of the indexes."""
        return (page for outline in self.outlines.values() for page in self.pages_of(outline))

    def pages_of(self, outline: Outline) -> Iterator[PublishedPage]:
        return self.pages_in(with_left_out(outline))

    def pages_in(self, sections: Iterable[Section]) -> Iterator[PublishedPage]:
        return (self.page(entry, section.name) for section in sections for entry in section.entries if entry.document)

    def page(self, entry: Entry, section: str) -> PublishedPage:
        known = self._cache.get(entry.url) or self._read(entry)
        page = PublishedPage(**known, title=entry.title, description=entry.note, section=section)
        # Copy the cached lists, since a user's pipeline may change them in place.
        page.ai_signals, page.authors, page.tags = [*page.ai_signals], [*page.authors], [*page.tags]
        for name, value in self._edit_of(entry.url).items():
            page[name] = value
        return page

    def _edit_of(self, url: str) -> dict[str, Any]:
        return edit_of(self.run, url) if self._is_edited else {}

    def _read(self, entry: Entry) -> dict[str, Any]:
        """The page's fields that are not in the outline. Several files need them, so they are cached up to a limit."""
        stored = self.run.page_to_write(entry.url)
        markdown = self.boilerplate.strip(stored.text)
        known = {
            "url": entry.url,
            "language": stored.language,
            "depth": stored.depth,
            "lastmod": stored.lastmod,
            "rendered": stored.is_rendered,
            "content_hash": content_hash(markdown),
            "tokens": estimate_tokens(markdown),
            "ai_signals": stored.ai_signals,
            "markdown": markdown,
            "kind": self.kinds.at(entry.url).kind.value,
            "published": stored.published,
            "authors": stored.authors,
            "tags": stored.tags,
        }
        if self._room_in_cache > 0:
            self._cache[entry.url] = known
            self._room_in_cache -= sys.getsizeof(markdown) + _CACHE_OVERHEAD_OF_A_PAGE
        return known

    def _markdown(self, entry: Entry) -> str:
        return self.boilerplate.strip(self.run.text(entry.url, entry.document))

    def _edited_markdown(self, entry: Entry) -> str:
        edit = self._edit_of(entry.url)
        return str(edit["markdown"]) if "markdown" in edit else self._markdown(entry)

    def places_in(self, page: PublishedPage) -> Places:
        """The page's headings and terms. One that a pipeline edited loses its ids, which could leak removed words."""
        document = self.run.page(page.url).document
        places = Places(page.markdown, self.run.anchors(document))
        if "markdown" in self._edit_of(page.url):
            unedited = set(self.run.markdown(document).split("\n"))
            for place in places.all:
                place.ids = place.ids[:1] if places.lines[place.start] in unedited else []
        return places

    def version_of(self, url: str) -> str:
        """Empty for a page of the main version."""
        return self._versions.get(url, "")

    def _source_of(self, variant: Variant) -> Source:
        run, home = self.run, next(self._stored(variant), None)
        return Source(
            host=site_of(self.scope.home),
            folder_depth=self.scope.folder.count("/"),
            pages=partial(self._stored, variant),
            facts_of=lambda url: run.page(url).facts,
            kind_of=lambda page: self.kinds.of(page).kind,
            menus=run.menus,
            may_quote=self._may_quote,
            published_url_for=run.published_url_for,
            home_links=run.links(home.document) if home else [],
            home_markdown=run.markdown(home.document) if home else "",
            own_index=(own_index_of(run) if variant == MAIN else None) or LlmsTxt(),
        )

    def _may_quote(self, page: StoredPage) -> bool:
        """False if the page opts out of snippets, unless the crawl ran with --no-ai-signals."""
        return not (declines_snippets(page.ai_signals) and self.run.options["ai_signals"])

    def _stored(self, variant: Variant) -> Iterator[StoredPage]:
        if variant != MAIN:
            return map(self.run.page, self._urls_of[variant])
        if not self._variants.may_differ:
            return self.run.pages()
        return (page for page in self.run.pages() if self._variants.of(page.url, page.facts.language) == MAIN)


def _urls_of_other_variants(run: Run, variants: Variants) -> dict[Variant, list[str]]:
    """The pages of each language and version but the main one."""
    urls: dict[Variant, list[str]] = {}
    if not variants.may_differ:
        return urls
    for page in run.variant_facts():
        variant = variants.of(page.url, page.language)
        if variant != MAIN:
            urls.setdefault(variant, []).append(page.url)
    return urls


def lone_page(page: Page) -> PublishedPage:
    """A PublishedPage for a page that was converted alone, outside any run."""
    description = page.description
    if not description and page.openings and not tags_decline_snippets(page.robots_tags):
        description = page.openings[0]
    return PublishedPage(
        url=page.url,
        title=own_title(page.title, page.heading, {page.site_name}),
        description=description,
        section="",
        language=page.language,
        depth=0,
        lastmod=page.modified,
        rendered=False,
        content_hash=content_hash(page.markdown),
        tokens=estimate_tokens(page.markdown),
        ai_signals=[],
        markdown=page.markdown,
        kind=page.kind or PageKind.PAGE.value,
        published=page.published,
        authors=page.authors,
        tags=page.tags,
    )


def stored_site(run: Run) -> PublishedSite:
    return PublishedSite(run, CrawlOptions.restore(run.options))


def indexed_pages(outline: Outline) -> list[Entry]:
    return [entry for section in outline.sections for entry in section.entries if entry.document]
