"""Which pages are found, in what order, and under which URL."""

import gzip

import pytest
from support.pages import html, moved, pages, plain, prose, sitemap, sitemap_xml
from support.server import Answer


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def test_a_depth_is_finished_before_the_next_starts(server, crawl):
    server.serve(
        {
            "/": html("Home", ["/slow", "/quick"]),
            "/slow": html("Slow", ["/meet"], after=0.5),
            "/quick": html("Quick", ["/detour"]),
            "/detour": html("Detour", ["/meet", "/far"]),
            "/meet": html("Meet"),
        }
    )
    records = crawl("--depth", "2").records("urls.jsonl")
    assert records["/meet"]["depth"] == 2
    assert records["/meet"]["referrer"] == f"{server.origin}/slow"
    assert server.gaps[max(map(server.targets.index, ("/slow", "/quick")))] >= 0.3
    assert records["/far"]["outcome"] == "max-depth"
    assert "/far" not in server.targets


def test_a_redirect_costs_no_depth_even_to_a_url_that_was_too_deep(server, crawl):
    server.serve({"/": html("Home", ["/a", "/old"]), "/a": html("A", ["/new"]), "/old": moved("/new"), **pages("/new")})
    assert crawl("--max-depth", "1").records("pages.jsonl")["/new"]["depth"] == 1


def test_max_pages_counts_published_pages_and_breaks_ties_by_url(server, crawl):
    server.serve(
        {
            "/": html("Home", "abcdefg"),
            "/a": moved("/a/"),
            "/c": html("Page /d"),
            **pages("/a/", "/d", "/e", "/f", "/g"),
        }
    )
    result = crawl("--max-pages", "4")
    assert result.sitemap == ["/", "/a/", "/c", "/e"]
    assert result.outcomes["/f"] == result.outcomes["/g"] == "max-pages"
    assert "/g" not in server.targets
    assert "--max-pages left out 2 URLs" in result.stderr


def test_seeds(server, crawl):
    server.serve(
        {
            "/robots.txt": plain("Sitemap: /index.xml"),
            "/index.xml": sitemap(f"{server.origin}/part.gz", root="sitemapindex"),
            "/part.gz": Answer(
                gzip.compress(sitemap_xml((f"{server.origin}/listed", "2025-03-04")).encode()), kind="application/gzip"
            ),
            "/": html("Home", ["/linked"]),
            **pages("/listed", "/linked"),
        }
    )
    both = crawl()
    assert both.sitemap == ["/", "/linked", "/listed"]
    assert both.text("sitemap.xml").count("<lastmod>") == both.text("sitemap.xml").count("<lastmod>2025-03-04<") == 1
    assert crawl("--seed", "sitemap", folder="listed").sitemap == ["/", "/listed"]
    assert crawl("--seed", "links", folder="linked").sitemap == ["/", "/linked"]


def test_a_missing_start_page_is_made_up_for_by_the_sitemap(server, crawl):
    server.serve({"/sitemap.xml": sitemap(f"{server.origin}/docs/a"), **pages("/docs/a")})
    assert crawl(start="/docs/").sitemap == ["/docs/a"]


def test_the_shortest_spelling_is_requested_as_written(server, crawl):
    server.serve({"/": html("Home", ["/%71?b=%2F&a", "/q?b=%2F&a&utm_id=1#x", "/q?a&b=%2f&"]), **pages("/q?b=%2F&a")})
    assert crawl().sitemap == ["/", "/q?b=%2F&a"]
    assert len([target for target in server.targets if "?" in target]) == 1


def test_copies_merge_into_the_canonical_or_else_the_shallowest_and_shortest(server, crawl):
    article, note = f"<p>{prose('article', 300)}</p>", f'<p>{prose("note")} <a href="/n/near">Near</a></p>'
    server.serve(
        {
            "/": html("Home", ["/print", "/n/", "/n", "/other"]),
            "/print": html(
                "Article", ["/deep/article"], head=canonical("/deep/article"), main=f"{article}<p>Printed.</p>"
            ),
            "/deep/article": html("Article", main=article),
            "/n": html("Note", main=note),
            "/n/": html("Note", main=note),
            "/other": html("Other", head=canonical("/")),
        }
    )
    result = crawl()
    assert result.sitemap == ["/", "/deep/article", "/n", "/other"]
    assert result.records("urls.jsonl")["/n/"]["detail"] == f"same content as {server.origin}/n"
    assert "/n/near" in server.targets


def test_redirects_of_every_kind(server, crawl):
    def needs_cookie(seen):
        return html("Gated") if seen.headers["Cookie"] else moved("/gated", 302, [("Set-Cookie", "ok=1")])

    server.serve(
        {
            "/": html("Home", ["/gated", "/self", "/ping", "/refresh", "/file"]),
            "/gated": needs_cookie,
            "/self": moved("/self"),
            "/ping": moved("/pong"),
            "/pong": moved("/ping"),
            "/refresh": Answer('<meta http-equiv="refresh" content="0; url=/new">'),
            "/file": moved("file:///nowhere"),
            "/new": html("New", head='<meta http-equiv="refresh" content="60; url=/">'),
        }
    )
    assert crawl().outcomes == {
        **dict.fromkeys(["/", "/gated", "/new"], "published"),
        **dict.fromkeys(["/self", "/ping", "/pong", "/file"], "failed"),
        "/refresh": "redirect",
    }
    assert server.targets.count("/self") == 3


def test_a_route_replaces_the_folder_and_the_start_page_only_leads_there(offline):
    offline.serve({"/": html("Home", ["/api/a", "/api/old", "/blog"]), **pages("/api/a")})
    expected = {"/": "out-of-scope", "/api/a": "published", "/api/old": "excluded", "/blog": "out-of-scope"}
    assert offline.publish(route="api", exclude="old").outcomes == expected


def test_a_folder_that_shuts_out_most_links_says_how_to_widen_it(server, crawl):
    server.serve({"/docs/intro": html("Intro", ["/docs/a", "/docs/b"])})
    assert "pass --route /docs to widen" in crawl(start="/docs/intro").stderr


@pytest.mark.two_parsers
def test_the_order_of_answers_changes_no_byte(server, crawl):
    results = []
    for slow in "ab":
        server.serve({"/": html("Home", "ab"), "/x/a": html("Copy"), "/x/b": html("Copy"), **pages("/both")})
        server.serve({f"/{n}": html(n, [f"/x/{n}", "/both"], after=0.4 * (n == slow)) for n in "ab"})
        result = crawl(folder=slow, env={"PYTHONHASHSEED": str(ord(slow))})
        results.append([*result.three_files, result.text("pages.jsonl"), result.text("urls.jsonl")])
    assert results[0] == results[1]
