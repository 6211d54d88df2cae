"""Where a page leads."""

import re

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.web.urls import resolve

_LINKS = "a[href], area[href], frame[src], link[rel~=next i][href], link[rel~=prev i][href]"
_FEEDS = "link[rel~=alternate i][href]:is([type*=rss i], [type*=atom i])"
_REFRESH = re.compile(r"""\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
# A page that waits longer than this is meant to be read.
_MAX_REDIRECT_SECONDS = 5


def base_url(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return (resolve(base.attrs.sget("href"), url) if base else None) or url


def find_links(tree: LexborHTMLParser, base: str) -> tuple[list[str], list[str]]:
    """The distinct pages linked, in order: those to follow, and those only ever marked nofollow."""
    followed: dict[str, bool] = {}
    for node in tree.css(_LINKS):
        attributes = node.attributes
        reference = (attributes.get("href") or attributes.get("src") or "").partition("#")[0]
        if reference and not followed.get(reference):
            followed[reference] = "nofollow" not in (attributes.get("rel") or "").lower().replace(",", " ").split()
    urls: dict[str, bool] = {}
    for reference, follow in followed.items():
        if url := resolve(reference, base):
            urls[url] = follow or urls.get(url, False)
    return [url for url, follow in urls.items() if follow], [url for url, follow in urls.items() if not follow]


def related(tree: LexborHTMLParser, relation: str, base: str) -> str | None:
    link = tree.css_first(f"link[rel~={relation} i][href]")
    return resolve(link.attrs.sget("href"), base) if link else None


def refresh_target(tree: LexborHTMLParser, base: str) -> str | None:
    meta = tree.css_first("meta[http-equiv=refresh i][content]:not(noscript *)")
    found = _REFRESH.match(meta.attrs.sget("content")) if meta else None
    return resolve(found[2], base) if found and float(found[1]) <= _MAX_REDIRECT_SECONDS else None


def listings(tree: LexborHTMLParser, base: str) -> list[str]:
    links = [*tree.css("link[rel~=sitemap i][href]"), *tree.css(_FEEDS)]
    return list(dict.fromkeys(filter(None, (resolve(link.attrs.sget("href"), base) for link in links))))
