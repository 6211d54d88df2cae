"""Addresses that most likely name one page, though no standard says so."""

from functools import lru_cache

from sitecrawl.rules.url_keys import url_key

_PAGE_ENDINGS = ("/index.html", "/index.htm", ".html", ".htm", "/")


@lru_cache(maxsize=1024)
def loose_key(url: str) -> str:
    """Like `url_key`, but also equal for `/a`, `/a/`, `/a.html` and `/a/index.html`, as a menu may spell one page."""
    key = url_key(url)
    for ending in _PAGE_ENDINGS:
        if key.endswith(ending):
            return key.removesuffix(ending)
    return key


def page_of_markdown_copy(url: str) -> str:
    """An llms.txt often links to a page's Markdown copy, which is the page's URL with `.md` added."""
    if url.endswith(("/index.md", "/index.html.md")):
        return url.rpartition("/")[0] + "/"
    return url.removesuffix(".md")
