"""Frontier URLs and items, for the tests that need no crawl."""

import zlib

from sitecrawl.models import Document, FrontierUrl, Outcome, Page, PageItem, Verdict, Wave
from sitecrawl.rules.url_keys import url_key

ORIGIN = "https://a.example"


def found(path, depth=1, *, referrer=None, refusal=None):
    return FrontierUrl(url_key(ORIGIN + path), ORIGIN + path, Wave(depth), referrer and ORIGIN + referrer, refusal)


def published(url, text=None, **fields):
    """Pages with the same text are duplicates."""
    text = text or url.url
    document = Document(
        Page(url.url, markdown=text, fingerprint=text), zlib.compress(b""), "text/html", url.url + text, "x"
    )
    return PageItem(url, url.url, Verdict(Outcome.PUBLISHED), 200, document=document, clusters={text}, **fields)


def redirected(url, target):
    return PageItem(url, url.url, Verdict(Outcome.REDIRECT), 301, redirect=target.url, links=[target])
