"""A run as it is published: its outline and its pages."""

import hashlib
from collections.abc import Iterator

from sitecrawl.models import PublishedPage
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.outline import build_outline
from sitecrawl.snapshot.run import Run
from sitecrawl.web.scope import Scope
from sitecrawl.web.text import estimate_tokens


class Edition:
    def __init__(self, run: Run, options: CrawlOptions) -> None:
        self.run = run
        self.options = options
        self.scope = Scope.of(options.url, run.home or options.url, options.filters)
        self.stored = list(run.pages())
        self.outline = build_outline(self.stored, self.scope)

    def pages(self) -> Iterator[PublishedPage]:
        """In the order of the index, one in memory at a time."""
        for section, entries in self.outline.sections.items():
            for entry in entries:
                page = entry.page
                markdown = self.run.markdown(page.document)
                yield PublishedPage(
                    url=page.url,
                    title=entry.title,
                    description=entry.note,
                    section=section,
                    language=page.facts.language,
                    depth=page.depth,
                    lastmod=page.lastmod,
                    rendered=False,
                    content_hash=hashlib.sha256(markdown.encode()).hexdigest(),
                    tokens=estimate_tokens(markdown),
                    markdown=markdown,
                )
