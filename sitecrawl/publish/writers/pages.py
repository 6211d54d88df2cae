"""pages.jsonl and chunks.jsonl."""

from collections import Counter
from collections.abc import Iterator

from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.publish.writers.chunks import chunks_of
from sitecrawl.publish.writers.jsonl import json_line
from sitecrawl.snapshot.published_lines import store_lines


def write_pages(site: PublishedSite, files: StagedFiles) -> Counter[str]:
    """Returns the size in tokens of each section of the main index."""
    tokens = Counter[str]()

    def counted_lines() -> Iterator[tuple[str, str]]:
        for variant, outline in site.outlines.items():
            for page in site.pages_of(outline):
                if variant == MAIN and page.section:
                    tokens[page.section] += page.tokens
                yield page.url, json_line(page)

    files.write_pieces("pages.jsonl", store_lines(site.run, "pages", counted_lines()))
    if site.options.chunks:
        files.write_pieces("chunks.jsonl", store_lines(site.run, "chunks", chunk_lines(site)))
    return tokens


def chunk_lines(site: PublishedSite) -> Iterator[tuple[str, str]]:
    """The id and the line of each chunk. A page that is in no index has no chunks."""
    for page in site.pages():
        if page.section:
            chunks = chunks_of(page, site.places_in(page), site.options.chunk_tokens)
            yield from ((chunk.id, json_line(chunk)) for chunk in chunks)
