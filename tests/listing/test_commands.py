import csv
import io
import json
import subprocess
from contextlib import closing, contextmanager

import pytest
from markdown_it import MarkdownIt
from support.command import SITECRAWL
from support.pages import html, meta, moved, pages, plain, sitemap, sitemap_xml

from sitecrawl.options import UrlsOptions
from sitecrawl.publish.views.analysis import analyze
from sitecrawl.publish.views.url_formats import write_listing
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.snapshot.listing import Listing
from sitecrawl.web.sitemaps import read_sitemap

SITE = "https://a.example"
ENTRIES = [
    (f"{SITE}/docs/b/deep", "2026-03-01"),
    (f"{SITE}/docs/", "2025-01-01"),
    (f"{SITE}/docs-old/a", "2026-04-01"),
    f"{SITE}/about/",
    f"{SITE}/",
]
SITEMAP = sitemap_xml(*ENTRIES).replace("</lastmod>", "</lastmod><priority>0.5</priority>")


@contextmanager
def listing_of(xml):
    with closing(Listing("map", UrlGroups([]))) as listing:
        listing.add(read_sitemap(xml.encode(), None).entries)
        yield listing


def test_a_url_that_is_listed_twice_keeps_its_latest_date_in_any_zone():
    dates = ["2026-03-01T22:00:00-05:00", "2026-03-02T00:30:00+00:00"]
    with listing_of(sitemap_xml(*((f"{SITE}/a", date) for date in dates))) as listing:
        assert [url.lastmod for url in listing] == dates[:1]


@pytest.fixture
def on_file(sitecrawl, tmp_path):
    (tmp_path / "map").write_text(SITEMAP)
    return lambda command, *flags: sitecrawl(command, "map", *flags)


def test_filters(on_file):
    assert on_file("urls", "--path-prefix", "/docs", "--exclude", "deep").stdout == f"{SITE}/docs/\n"
    recent = on_file("urls", "--since", "2026-03-01")
    assert recent.stdout.split() == [f"{SITE}/docs/b/deep", f"{SITE}/docs-old/a"]
    assert "2 URLs with no date" in recent.stderr
    assert "Listed 2 URLs from 1 sitemap (direct)" in recent.stderr


def test_markdown_has_a_section_for_each_folder():
    out = io.StringIO()
    with listing_of(SITEMAP) as listing:
        write_listing(listing, UrlsOptions.parse({"url": SITE, "format": "markdown", "heading_depth": "2"}), out)
    assert out.getvalue() == (
        "# Sitemap for a.example\n\n5 URLs. Source: direct.\n\n"
        f"## Top-level pages\n\n- [/]({SITE}/)\n- [/about/]({SITE}/about/)\n\n"
        f"## docs\n\n- [/docs/]({SITE}/docs/): 2025-01-01, priority 0.5\n\n"
        f"### b\n\n- [/docs/b/deep]({SITE}/docs/b/deep): 2026-03-01, priority 0.5\n\n"
        f"## docs-old\n\n- [/docs-old/a]({SITE}/docs-old/a): 2026-04-01, priority 0.5\n"
    )


def test_groups_go_to_a_file(on_file, tmp_path):
    assert on_file("urls", "--format", "jsonl", "--group", "manual=^/docs/", "-o", "new/list").stdout == ""
    rows = map(json.loads, (tmp_path / "new" / "list").read_text().splitlines())
    assert [row["group"] for row in rows] == ["manual"] * 2 + ["unknown"] * 3


def test_analysis(on_file):
    found = json.loads(on_file("analyze", "--format", "json").stdout)
    assert found["by_prefix"] == {"/": 2, "/docs/": 2, "/docs-old/": 1}
    assert found["by_month"] == {"2025-01": 1, "2026-03": 1, "2026-04": 1}
    assert found["total_urls"] == 5
    assert found["undated_share"] == 0.4
    assert found["lastmod"] == "too-few"
    assert found["priority"]["mean"] == 0.5
    assert "█" in on_file("analyze").stdout


@pytest.mark.parametrize(("date", "verdict"), [("2026-03-01T09:0{}:00Z", "build-time"), ("2026-03-1{}", "real")])
def test_one_build_time_is_told_from_real_dates(date, verdict):
    with listing_of(sitemap_xml(*((f"{SITE}/{n}", date.format(n)) for n in range(9)))) as listing:
        assert analyze(listing).lastmod == verdict


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "map").write_text("".join(f"{SITE}/{n}\n" for n in range(20_000)))
    command = [*SITECRAWL, "urls", tmp_path / "map"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0


def test_statuses_and_excerpts_stay_inert(server, sitecrawl):
    text = "=SUM(1) # [click](https://b.example) &lt;b&gt; https://b.example"
    server.serve({"/a": html("A", main=f"<p>{text}</p>"), "/old": moved("/a")})
    server.serve({"/hidden": html("H", head=meta("robots", "noindex"))})
    server.serve({"/map": sitemap(*(server.origin + path for path in ("/a", "/old", "/gone", "/hidden")))})
    table = sitecrawl("urls", f"{server.origin}/map", "--check", "--excerpt", "--format", "csv").stdout
    rows = [(row["status"], row["excerpt"][:5]) for row in csv.DictReader(table.splitlines())]
    assert rows == [("200", "'=SUM"), ("301", "'=SUM"), ("404", ""), ("200", "")]
    index = sitecrawl("urls", f"{server.origin}/map", "--excerpt", "--format", "markdown")
    assert f"<blockquote>\n<p>{text}</p>" in MarkdownIt().render(index.stdout)
    assert "untrusted" in index.stdout
    assert index.stderr.count("Warning") == 1


def test_check_follows_an_index_and_finds_dead_links(server, sitecrawl):
    o = server.origin
    server.serve(
        {"/i": sitemap(f"{o}/map", root="sitemapindex"), "/map": sitemap(f"{o}/a", f"{o}/gone"), **pages("/a")}
    )
    assert sitecrawl("check", f"{o}/i").status == 0
    result = sitecrawl("check", f"{o}/i", "--links")
    assert result.status == 3
    assert result.stdout == f"{o}/map:4: error: dead link: {o}/gone (HTTP 404 Not Found)\n"


def test_our_own_files_pass_and_their_folder_is_analyzed(server, crawl, sitecrawl):
    server.serve({"/": html("## Home [1]", ["/a_(b)?c=[d]&e", "/é"]), "/robots.txt": plain("")})
    server.serve({"/a_(b)?c=[d]&e": html("a[0]"), "/%C3%A9": html("&lt;b&gt;")})
    assert len(crawl().sitemap) == 3
    for name in ("llms.txt", "sitemap.xml"):
        result = sitecrawl("check", f"out/{name}")
        assert result.status == 0
        assert result.stdout == ""
    assert json.loads(sitecrawl("analyze", "out", "--format", "json").stdout)["total_urls"] == 3


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["urls", "missing.xml"], 2, "no such file"),
        (["urls", "junk", "--since", "01/02/2026"], 2, "2026-03-01"),
        (["analyze", "junk", "--group", "x"], 2, "NAME=REGEX"),
        (["analyze", "."], 1, "no snapshot"),
        (["crawl", "--urls", "junk"], 2, "one URL a line"),
    ],
)
def test_bad_input_is_explained(command, tmp_path, arguments, status, words):
    (tmp_path / "junk").write_text("no address here")
    assert words in command(*arguments).error(status)


def test_a_file_that_is_no_sitemap_is_an_error(sitecrawl, tmp_path):
    (tmp_path / "junk").write_text("no address here")
    assert "not a sitemap" in sitecrawl("urls", "junk").error()


def test_links_that_cannot_be_judged_are_warnings(server, second_server, sitecrawl, tmp_path):
    second_server.otherwise = plain("", 429, headers=[("Retry-After", "7200")])
    links = "".join(f"- [A]({url})\n" for url in (f"{second_server.origin}/a", "b.md", f"{server.origin}/gone"))
    (tmp_path / "llms.txt").write_text(f"# Site\n\n> Summary\n\nDetails.\n\n## Docs\n\n{links}")
    findings = sitecrawl("check", "llms.txt", "--links").stdout.splitlines()
    assert [line.split(": ")[1] for line in findings] == ["warning", "warning", "error"]
