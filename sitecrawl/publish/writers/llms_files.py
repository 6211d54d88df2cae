"""The files for language models: indexes, full files, the small file and Markdown copies."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from sitecrawl.events import Notice
from sitecrawl.models import PublishedPage
from sitecrawl.models.pages import TAG_PREFIX
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.variants import Variant
from sitecrawl.publish.site import MAIN, PublishedSite, indexed_pages
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.publish.writers.index import Index, Indexer
from sitecrawl.publish.writers.large_apis import with_links_to_tags
from sitecrawl.publish.writers.llms_full import write_full
from sitecrawl.publish.writers.llms_small import small_text
from sitecrawl.rules.cldr import name_of_language
from sitecrawl.text.markdown import rewrite_links
from sitecrawl.text.plain import counted, escape_inline, estimate_tokens, markdown_link, markdown_url
from sitecrawl.web.urls import site_of

_SMALL = "llms-small.txt"
_FRAGMENT = re.compile(r"\]\([^\s)#]*#([^\s)]+)\)")
_OPENS_A_PLACE = re.compile(r"[ >]*(?:- |\d+\. )?(?:#+ )?")


class LlmsFiles:
    """Writes each full file before its index, which gives its size."""

    def __init__(self, site: PublishedSite, folder: StagedFolder) -> None:
        self._site, self._options = site, site.options
        self._folder = folder
        self._addresses = Addresses(site.base, is_public=site.options.base_url is not None)
        self._mentions = site.mentions()

    def write(self) -> None:
        site, addresses = self._site, self._addresses
        if self._options.pages:
            addresses.add_markdown_copies(entry for each in site.outlines.values() for entry in indexed_pages(each))
            left_out = (entry for each in site.outlines.values() for entry in each.left_out)
            addresses.add_markdown_copies(entry for entry in left_out if not entry.is_hidden)
        indexes = dict(self._indexes())
        indexer = Indexer(addresses, self._options.index_chars, self._mentions, self._with_sections_text)
        for variant, index in indexes.items():
            sections = [with_links_to_tags(site, section) for section in index.sections]
            whole = self._with_variants_text(variant, replace(index, sections=sections), list(indexes))
            for name, text in indexer.files(whole):
                self._folder.write(name, text)
        for entry, name in addresses.markdown_copies.items():
            self._folder.write(name, self._markdown_copy(entry, name))

    def _indexes(self) -> Iterator[tuple[Variant, Index]]:
        """The main index first. It links to the others under Optional."""
        main, addresses = self._site.outlines[MAIN], self._addresses
        others, links = [], []
        for variant, outline in self._site.outlines.items():
            if variant != MAIN and (entries := indexed_pages(outline)):
                label = ", ".join(filter(None, variant))
                path, name = addresses.new_index(label, entries, addresses.root_index), f"{main.name} ({label})"
                kinds = [f"in {name_of_language(variant.language)}"] if variant.language else []
                kinds += [f"for version {variant.version}"] if variant.version else []
                about = f"An index of {counted(len(entries), 'page')} {' '.join(kinds)}."
                about += " Pages that are the same as in the main version are not repeated." if variant.version else ""
                others.append((variant, Index(path, name, outline.summary, escape_inline(about), outline.sections)))
                links.append(Entry.link(addresses.to_file(path, addresses.root_index), name, about))
        sections = [section for section in main.sections if section.name != OPTIONAL]
        optional = [*(entry for section in main.sections[len(sections) :] for entry in section.entries), *links]
        sections += [Section(OPTIONAL, optional)] if optional else []
        host = escape_inline(site_of(self._site.scope.home))
        about = f"An index of {counted(len(indexed_pages(main)), 'page')} from {host}."
        yield MAIN, Index(addresses.root_index, main.name, main.summary, about, sections, self._options.details or "")
        yield from others

    def _with_variants_text(self, variant: Variant, index: Index, variants: list[Variant]) -> Index:
        """Other versions and languages follow the main one in its full file, unless one was picked."""
        options = self._options
        has_own_file = not variant.version or options.docs_version or Variant(variant.language) not in variants
        if not (options.full and has_own_file):
            return index
        included = [
            other
            for other in variants
            if (other.language == variant.language or (variant == MAIN and not options.language))
            and (other.version == variant.version or not (variant.version or options.docs_version))
        ]
        sections = (section for other in included for section in self._site.outlines[other].sections)
        index, tokens = self._with_full_file(index, sections, options.split_tokens)
        return self._with_small_file(index) if variant == MAIN and 0 < options.small_tokens < tokens else index

    def _with_sections_text(self, index: Index) -> Index:
        return self._with_full_file(index, index.sections, 0)[0] if self._options.full else index

    def _with_full_file(self, index: Index, sections: Iterable[Section], split_tokens: int) -> tuple[Index, int]:
        name, heading = index.path.replace("llms.txt", "llms-full.txt"), llms.heading(index.name, index.summary)
        pages = ((page, self._site.version_of(page.url)) for page in self._site.pages_in(sections))
        tokens, notices = write_full(self._folder, name, heading, pages, split_tokens)
        self._site.warn(notices)
        about = f"{index.about} The full text is in {self._link(name, index.path)} ({_about(tokens)})."
        return replace(index, about=about), tokens

    def _with_small_file(self, index: Index) -> Index:
        whole_index, full = (self._link(name, _SMALL) for name in ("llms.txt", "llms-full.txt"))
        rest = f"{whole_index} leads to every page, and {full} has their text."
        if (text := small_text(self._site, self._mentions, rest)) is None:
            self._site.warn([Notice(f"No page fits in --small-tokens, so there is no {_SMALL}; raise it, or pass 0")])
            return index
        self._folder.write(_SMALL, text)
        size = _about(estimate_tokens(text))
        return replace(index, about=f"{index.about} The core pages are in {self._link(_SMALL, index.path)} ({size}).")

    def _link(self, name: str, source: str) -> str:
        return markdown_link(name.rpartition("/")[2], self._addresses.to_file(name, source))

    @cached_property
    def _linked_fragments(self) -> set[int]:
        """The hash of each fragment that any page links to."""
        return {hash(unquote(each)) for page in self._site.pages() for each in _FRAGMENT.findall(page.markdown)}

    def _is_linked_to(self, anchor: str) -> bool:
        return anchor.startswith(TAG_PREFIX) or (bool(anchor) and hash(anchor) in self._linked_fragments)

    def _with_anchors(self, page: PublishedPage) -> str:
        """A copy opens with its title, so a link to the page's own heading needs none."""
        places = self._site.places_in(page)
        for place in places.all[1:]:
            linked = (name for name in place.ids if self._is_linked_to(name))
            tags = "".join(f'<a id="{html.escape(name)}"></a>' for name in linked)
            opening = _OPENS_A_PLACE.match(line := places.lines[place.start])
            if opening and tags:
                places.lines[place.start] = opening[0] + tags + line[opening.end() :]
        return "\n".join(places.lines)

    def _markdown_copy(self, entry: Entry, name: str) -> str:
        def to_copy(label: str, target: str, is_image: bool) -> str:
            url, mark, fragment = target.partition("#")
            copy = None if is_image or not url.startswith("http") else self._addresses.to_copy_of(url, name)
            return f"{'!' * is_image}[{label}]({markdown_url(copy) + mark + fragment if copy else target})"

        page = self._site.page(entry, "")
        page.markdown = rewrite_links(self._with_anchors(page), to_copy)
        return llms.markdown_copy(page, self._addresses.to_file(self._addresses.root_index, name))


def _about(tokens: int) -> str:
    """Rounded to two significant figures, so that a small edit of one page leaves the index as it is."""
    return f"about {int(float(f'{tokens:.2g}')):,} tokens"
