"""The options that decide how a page becomes Markdown."""

from typing import Annotated, Literal

from sitecrawl.models import Extraction
from sitecrawl.options.base import CONTENT, Flag, Options
from sitecrawl.options.converters import Converter
from sitecrawl.options.values import Selector, Selectors, WebAddress


class ContentOptions(Options):
    """What a crawl and `convert` share."""

    converter: Annotated[Converter, Flag(CONTENT, "NAME")] = "markdownify"
    """What writes the Markdown: markdownify; native, which gives the same text sooner; or your own MODULE:CLASS."""
    links: Annotated[Literal["keep", "text"], Flag(CONTENT)] = "keep"
    """Keep links in the Markdown, or only their text."""
    images: Annotated[Literal["keep", "alt", "drop"], Flag(CONTENT)] = "keep"
    """Keep images in the Markdown, or only their alt text, or neither."""
    content_selector: Annotated[Selector | None, Flag(CONTENT, "CSS")] = None
    """The main content is all that matches this."""
    remove_selector: Annotated[Selectors, Flag(CONTENT, "CSS")] = []
    """Leave out what matches this. Repeatable."""
    comments: Annotated[bool, Flag(CONTENT)] = False
    """Keep readers' comments. A forum's replies are its content, and always stay."""

    @property
    def extraction(self) -> Extraction:
        removed = tuple(self.remove_selector)
        return Extraction(self.converter, self.links, self.images, self.content_selector, removed, self.comments)


class ConvertOptions(ContentOptions):
    """The arguments of `sitecrawl.convert`."""

    url: WebAddress
