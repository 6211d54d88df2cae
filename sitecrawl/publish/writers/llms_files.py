"""The files for language models: indexes, full files, the small file and Markdown copies."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from sitecrawl.events import Notice
from sitecrawl.models import PublishedPage
from sitecrawl.models.pages import TAG_PREFIX
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.variants import Variant
from sitecrawl.publish.site import MAIN, PublishedSite, indexed_pages
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.publish.writers.index import Index, Indexer
from sitecrawl.publish.writers.large_apis import with_links_to_tags
from sitecrawl.publish.writers.llms_full import write_full
from sitecrawl.publish.writers.llms_small import small_text
from sitecrawl.rules.cldr import name_of_language
from sitecrawl.text.markdown import link_targets, rewrite_links
from sitecrawl.text.plain import counted, escape_inline, estimate_tokens, markdown_link, markdown_url
from sitecrawl.web.urls import site_of

_SMALL = "llms-small.txt"
_OPENS_A_PLACE = re.compile(r"[ >]*(?:- |\d+\. )?(?:#+ )?")


class LlmsFiles:
    """Writes the llms files. Each full file is written before its index, which states its size."""

    def __init__(self, site: PublishedSite, folder: StagedFiles) -> None:
        self._site, self._options = site, site.options
        self._folder = folder
        self._addresses = Addresses(site.base, is_public=site.options.base_url is not None)
        self._mentions = site.mentions()

    def write(self) -> None:
        if self._options.pages:
            self._name_markdown_copies()
        indexes = self._indexes()
        indexer = Indexer(self._addresses, self._options.index_chars, self._mentions, self._with_sections_text)
        for variant, index in indexes.items():
            sections = [with_links_to_tags(self._site, section) for section in index.sections]
            whole = self._with_variants_text(variant, replace(index, sections=sections), list(indexes))
            for name, text in indexer.files(whole):
                self._folder.write(name, text)
        for entry, name in self._addresses.markdown_copies.items():
            self._folder.write(name, self._markdown_copy(entry, name))

    def _name_markdown_copies(self) -> None:
        """Names indexed pages first, so that they win if two pages want the same file name."""
        outlines = self._site.outlines.values()
        self._addresses.add_markdown_copies(entry for outline in outlines for entry in indexed_pages(outline))
        left_out = (entry for outline in outlines for entry in outline.left_out)
        self._addresses.add_markdown_copies(entry for entry in left_out if not entry.is_hidden)

    def _indexes(self) -> dict[Variant, Index]:
        """The main index first. It links to the others under Optional."""
        addresses = self._addresses
        others, links = {}, []
        for variant, outline in self._site.outlines.items():
            if variant == MAIN or not (entries := indexed_pages(outline)):
                continue
            label = ", ".join(filter(None, variant))
            path = addresses.new_index(label, entries, addresses.root_index)
            name = f"{self._site.outlines[MAIN].name} ({label})"
            about = _about_a_variant(variant, len(entries))
            others[variant] = Index(path, name, outline.summary, escape_inline(about), outline.sections)
            links.append(Entry.link(addresses.to_file(path, addresses.root_index), name, about))
        return {MAIN: self._main_index(links)} | others

    def _main_index(self, links_to_other_indexes: list[Entry]) -> Index:
        main = self._site.outlines[MAIN]
        sections = [section for section in main.sections if section.name != OPTIONAL]
        optional = [entry for section in main.sections[len(sections) :] for entry in section.entries]
        optional += links_to_other_indexes
        if optional:
            sections.append(Section(OPTIONAL, optional))
        host = escape_inline(site_of(self._site.scope.home))
        about = f"An index of {counted(len(indexed_pages(main)), 'page')} from {host}."
        return Index(self._addresses.root_index, main.name, main.summary, about, sections, self._options.details or "")

    def _with_variants_text(self, variant: Variant, index: Index, variants: list[Variant]) -> Index:
        """Writes the variant's full file and small file, if it has them, and names them in its index."""
        if not self._options.full or not self._has_a_full_file(variant, variants):
            return index
        included = [other for other in variants if self._is_in_the_full_file_of(variant, other)]
        sections = (section for other in included for section in self._site.outlines[other].sections)
        index, tokens = self._with_full_file(index, sections, self._options.split_tokens)
        if variant == MAIN and 0 < self._options.small_tokens < tokens:
            return self._with_small_file(index)
        return index

    def _has_a_full_file(self, variant: Variant, variants: list[Variant]) -> bool:
        """False for a non-main version whose text goes in the full file of its language's main version."""
        if not variant.version or self._options.docs_version:
            return True
        return Variant(variant.language) not in variants

    def _is_in_the_full_file_of(self, owner: Variant, other: Variant) -> bool:
        """Whether `owner`'s full file includes `other`. --language and --docs-version each keep the others out."""
        takes_all_languages = owner == MAIN and not self._options.language
        takes_all_versions = not owner.version and not self._options.docs_version
        language_fits = takes_all_languages or other.language == owner.language
        version_fits = takes_all_versions or other.version == owner.version
        return language_fits and version_fits

    def _with_sections_text(self, index: Index) -> Index:
        if self._options.full:
            index, _ = self._with_full_file(index, index.sections, split_tokens=0)
        return index

    def _with_full_file(self, index: Index, sections: Iterable[Section], split_tokens: int) -> tuple[Index, int]:
        name, heading = index.path.replace("llms.txt", "llms-full.txt"), llms.heading(index.name, index.summary)
        pages = ((page, self._site.version_of(page.url)) for page in self._site.pages_in(sections))
        tokens, notices = write_full(self._folder, name, heading, pages, split_tokens)
        self._site.warn(notices)
        about = f"{index.about} The full text is in {self._link(name, index.path)} ({_rounded_size(tokens)})."
        return replace(index, about=about), tokens

    def _with_small_file(self, index: Index) -> Index:
        whole_index, full = (self._link(name, _SMALL) for name in ("llms.txt", "llms-full.txt"))
        rest = f"{whole_index} leads to every page, and {full} has their text."
        if (text := small_text(self._site, self._mentions, rest)) is None:
            self._site.warn([Notice(f"No page fits in --small-tokens, so there is no {_SMALL}; raise it, or pass 0")])
            return index
        self._folder.write(_SMALL, text)
        size = _rounded_size(estimate_tokens(text))
        return replace(index, about=f"{index.about} The core pages are in {self._link(_SMALL, index.path)} ({size}).")

    def _link(self, name: str, source: str) -> str:
        return markdown_link(name.rpartition("/")[2], self._addresses.to_file(name, source))

    @cached_property
    def _linked_fragments(self) -> set[int]:
        """The hash of each fragment that any page links to."""
        targets = (target for page in self._site.pages() for target in link_targets(page.markdown))
        return {hash(unquote(target.partition("#")[2])) for target in targets if "#" in target}

    def _is_linked_to(self, anchor: str) -> bool:
        return anchor.startswith(TAG_PREFIX) or (bool(anchor) and hash(anchor) in self._linked_fragments)

    def _with_anchors(self, page: PublishedPage) -> str:
        """The Markdown with an `<a id>` at each place that is linked to. The title needs none, as it is at the top."""
        places = self._site.places_in(page)
        for place in places.all[1:]:
            linked = (name for name in place.ids if self._is_linked_to(name))
            tags = "".join(f'<a id="{html.escape(name)}"></a>' for name in linked)
            line = places.lines[place.start]
            opening = _OPENS_A_PLACE.match(line)
            if opening and tags:
                places.lines[place.start] = opening[0] + tags + line[opening.end() :]
        return "\n".join(places.lines)

    def _markdown_copy(self, entry: Entry, name: str) -> str:
        def to_copy(label: str, target: str, is_image: bool) -> str:
            if is_image:
                return f"![{label}]({target})"
            url, mark, fragment = target.partition("#")
            if url.startswith("http") and (copy := self._addresses.to_copy_of(url, name)):
                target = markdown_url(copy) + mark + fragment
            return f"[{label}]({target})"

        page = self._site.page(entry, "")
        page.markdown = rewrite_links(self._with_anchors(page), to_copy)
        return llms.markdown_copy(page, self._addresses.to_file(self._addresses.root_index, name))


def _about_a_variant(variant: Variant, pages: int) -> str:
    about = f"An index of {counted(pages, 'page')}"
    if variant.language:
        about += f" in {name_of_language(variant.language)}"
    if variant.version:
        about += f" for version {variant.version}. Pages that are the same as in the main version are not repeated"
    return f"{about}."


def _rounded_size(tokens: int) -> str:
    """Rounded to two significant figures, so that a small edit of one page leaves the index as it is."""
    return f"about {int(float(f'{tokens:.2g}')):,} tokens"
