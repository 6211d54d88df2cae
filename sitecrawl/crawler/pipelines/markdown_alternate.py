"""With --prefer-markdown, takes a page's text from the Markdown that it declares as its alternate."""

from sitecrawl.crawler.errors import FetchError, status_error
from sitecrawl.crawler.fetch import fetch, header, only_on_site_of
from sitecrawl.crawler.parsing.tasks import with_markdown
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.extract.decode import HTML_TYPES, media_type
from sitecrawl.models import Document, Outcome, PageItem
from sitecrawl.options import CrawlOptions


class MarkdownAlternatePipeline(PagePipeline):
    """The alternate's headers are not read for directives: some hosts mark every Markdown response noindex."""

    async def process_page(self, item: PageItem) -> None:
        options, document = self.state.options, item.document
        if not (isinstance(options, CrawlOptions) and options.prefer_markdown and document):
            return
        is_new = item.status != 304 and not item.unchecked
        if (url := document.page.markdown_url) and is_new and item.verdict.outcome is Outcome.PUBLISHED:
            try:
                item.document = await self._with_alternate(document, url, item.url)
            except FetchError as error:
                notice = Notice("A Markdown alternate could not be used, so the HTML was", f"{url} ({error})")
                warn(self.crawler, notice)

    async def _with_alternate(self, document: Document, url: str, page_url: str) -> Document:
        response = await fetch(self.crawler, url, {}, check_hop=only_on_site_of(page_url, "it is on another site"))
        content_type, parser = header(response, "Content-Type"), self.state.parser
        if response.status != 200:
            raise status_error(response.status)
        if media_type(content_type) in HTML_TYPES or not response.body.strip():
            raise FetchError(Outcome.FAILED, "it is not Markdown")
        return await parser.run(with_markdown, document, response.body, url, content_type, parser.extraction)
