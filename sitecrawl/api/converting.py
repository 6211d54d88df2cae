"""One page to Markdown."""

from collections.abc import Sequence
from typing import Literal

from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode_html, expand_xhtml
from sitecrawl.models import Page
from sitecrawl.options import ConvertOptions
from sitecrawl.rules.titles import own_title
from sitecrawl.web.ai_signals import tags_decline_snippets


def convert(
    html: str | bytes,
    *,
    url: str,
    converter: str | type = "markdownify",
    links: Literal["keep", "text"] = "keep",
    images: Literal["keep", "alt", "drop"] = "keep",
    content_selector: str | None = None,
    remove_selector: str | Sequence[str] = (),
    comments: bool = False,
) -> Page:
    """Read one page: its main content as Markdown, its title, description and links. Nothing is fetched.

    `url` is where the page is served. `converter` may also be a subclass of MarkdownConverter.
    Raises UsageError for a wrong argument.
    """
    given = {"url": url, "converter": converter, "links": links, "images": images, "comments": comments}
    options = ConvertOptions.parse(given | {"content_selector": content_selector, "remove_selector": remove_selector})
    text = decode_html(html, "text/html") if isinstance(html, bytes) else expand_xhtml(html)
    page = extract_page(text, options.url, options.extraction)
    page.title = own_title(page.title, page.heading, {page.site_name})
    if not tags_decline_snippets(page.robots_tags):
        page.description = page.description or next(iter(page.openings), "")
    return page
