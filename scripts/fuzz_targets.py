"""What must hold for any input to each parser, and words that lead deep into it. The tests run these too."""

import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from markdown_it import MarkdownIt

from sitecrawl.errors import UsageError
from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode_html
from sitecrawl.extract.markdown import converter, soup  # noqa: F401 - loaded now, so that they are instrumented
from sitecrawl.models import Extraction
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.paths import Paths
from sitecrawl.rules import shapes, traps
from sitecrawl.rules.url_keys import url_key, without_tracking
from sitecrawl.web.ai_signals import page_signals, robots_signals, tdm_rules, tdm_signal
from sitecrawl.web.checks import check_file
from sitecrawl.web.directives import read_directives
from sitecrawl.web.robots import Robots
from sitecrawl.web.sitemaps import SitemapLimitError, read_sitemap
from sitecrawl.web.urls import is_public, resolve

URL, NOW = "https://a.example/docs/page", datetime(2026, 3, 1, tzinfo=UTC)
READER = MarkdownIt("commonmark")


def lists(data: bytes) -> None:
    check_file(data, URL, NOW)
    with suppress(SitemapLimitError):
        assert all(resolve(entry.url) == entry.url for entry in read_sitemap(data, URL).entries)


def directives(data: bytes) -> None:
    robots, text = Robots.parse(data, "sitecrawl/1"), data.decode("latin-1")
    robots.forbids(URL)
    assert robots.delay >= 0
    read_directives([text], [("robots", text)], "sitecrawl/1", NOW)
    list(robots_signals(robots, URL))
    list(page_signals([("Content-Usage", text)], [("robots", text)], "sitecrawl/1"))
    list(tdm_signal(tdm_rules(data) or [], URL, [], []))


def urls(data: bytes) -> None:
    if url := resolve(data.decode(errors="replace"), URL):
        assert resolve(url) == url
        assert url_key(without_tracking(url)) == url_key(url)
        assert ".." not in Paths().markdown_copy(url, "https://a.example/").split("/")
        is_public(url)
        traps.repetition_in(url)
        shapes.Families().of(url, URL)
        shapes.file_family(url, URL)


def html(data: bytes) -> None:
    markdown = extract_page(decode_html(data, "text/html"), URL, Extraction("native")).markdown
    tokens = READER.parse(f"{markdown}\n\n# Next")
    assert tokens[-2].content == "Next", "the page leaves a block open"
    assert not any(token.tag == "h1" for token in tokens[3:-3]), "it has a second h1"
    assert not any(token.type == "html_block" for token in tokens), "it has raw HTML"


def config(data: bytes) -> None:
    # That key names a file to read.
    if b"urls" not in data:
        with tempfile.TemporaryDirectory() as folder, suppress(UsageError):
            Path(folder, "c.toml").write_bytes(data)
            CrawlOptions.parse({"config": Path(folder, "c.toml")}).stored()


TARGETS = {
    "sitemaps": (
        lists,
        [
            *("<?xml version='1.0' encoding='utf-8'?>", "<urlset>", "<url>", "<loc>", "https://a.example/", "&amp;"),
            *("&#x41;", "</loc>", "<lastmod>", "2026-03-01", "T09:30:00+01:00", "</lastmod>", "<priority>", "0.5"),
            *("</url>", "</urlset>", "<![CDATA[", "]]>", "<!--", "<rss>", "<item>"),
            *("<link href='/a' hreflang='de'/>", "<sitemapindex>", "<sitemap>", "\n", "url,title\n", '"'),
        ],
    ),
    "llms.txt": (
        lists,
        [
            *("# Name\n", "> Summary\n", "\n", "## Docs\n", "- [", "Title", "](", "https://a.example/", ")"),
            *(": note", "###", "(", "]"),
        ],
    ),
    "directives": (
        directives,
        [
            *("User-agent: *\n", "Disallow: ", "/docs", "*", "$", "%2F", "\n", "Allow: ", "Crawl-delay: ", "1e9"),
            *("Request-rate: ", "1/5m", "0", "Content-Signal: ", "ai-input=no", ", ", "noindex"),
            *("unavailable_after: ", "25 Jun 2027", "otherbot: ", '[{"location": "/", "tdm-reservation": 1}]'),
        ],
    ),
    "urls": (
        urls,
        [
            *("https://", "a.example", ":8080", "/", "..", "%2e", "?", "&", "utm_a=1", ";jsessionid=1", "#", "@"),
            *("[::1]", "é", "xn--", "\\", " ", "sort="),
        ],
    ),
    "html": (
        html,
        [
            *("<main>", "<h1>", "<h2>", "<p>", "text ", "<pre>", "</pre>", "<code>", "```", "<ul>", "<ol>", "<li>"),
            *("<table>", "<tr>", "<td>", "<th colspan=2>", "<dl>", "<dt>", "<dd>", "<blockquote>"),
            *("<div class=note>", "</div>", "<a href=#fn1 class=footnote>", "<li id=fn1>", "<math>", "<br>", "<hr>"),
            *("<b>", "<img src=a>", "<div role=tablist>", "<b role=tab>", "<p role=tabpanel>"),
            *("<span class=math>\\[", "\\]", "&lt;p>", "# ", "\n", "<nav>", "<script></script>"),
        ],
    ),
    "config": (
        config,
        [
            *("url = 'a.example'\n", "name = ", "'x'", "\n", "delay = ", "nan", "1", "[", "]", "{", "}", "output = "),
            *("'~x'", "[[sections]]\n", "match = ", "['(']", "[titles]\n", '"\\u0000"', "base_url = ", "no_js = "),
            *("true", "2026-01-01", "header = ", "browser = "),
        ],
    ),
}
