import json

import pytest
from support.command import target
from support.pages import html, moved, pages, plain, sitemap, sitemap_xml
from support.server import Answer


@pytest.fixture
def listed(sitecrawl, server):
    def run(*flags, start="/"):
        result = sitecrawl("urls", server.origin + start, "--format", "json", *flags)
        assert result.status == 0, result.stderr
        found = json.loads(result.stdout)
        return found["source"], [target(row["url"]) for row in found["urls"]], " ".join(found["warnings"])

    return run


def test_all_robots_lines_are_merged_through_cycles_and_dead_children(server, listed):
    o = server.origin
    server.serve(
        {
            "/robots.txt": plain(f"Sitemap: /index\nSitemap: {o}/b"),
            "/index": sitemap(f"{o}/index", f"{o}/dead", f"{o}/a", root="sitemapindex"),
            "/a": Answer(sitemap_xml(f"{o}/1", f"{o}/2")),
            "/b": plain(f"{o}/2\n{o}/3"),
        }
    )
    source, urls, warnings = listed()
    assert source == "robots"
    assert sorted(urls) == ["/1", "/2", "/3"]
    assert "/dead (HTTP 404" in warnings
    assert server.targets.count("/index") == 1
    assert "/sitemap.xml" not in server.targets


def test_the_usual_places_are_tried_under_the_start_path_up_to_the_first_hit(server, listed):
    server.otherwise = html("The same page for any address")
    server.serve({"/docs/wp-sitemap.xml": sitemap(f"{server.origin}/docs/a", f"{server.origin}/blog")})
    source, urls, warnings = listed(start="/docs/")
    assert source == "common-path"
    assert urls == ["/docs/a"]
    assert "1 URL outside /docs/" in warnings
    assert server.targets[-1] == "/docs/wp-sitemap.xml"


def test_a_folder_that_the_root_redirects_to_gets_one_try(server, listed):
    server.serve({"/": moved("/shop/"), **pages("/shop/"), "/sitemap.txt": plain(f"{server.origin}/shop/a")})
    assert listed()[:2] == ("common-path", ["/shop/a"])
    assert [each for each in server.targets if each.startswith("/shop/")] == ["/shop/", "/shop/sitemap.xml"]


def test_the_start_pages_feed_comes_next(server, listed):
    link = '<link rel="alternate" type="application/rss+xml" href="/news">'
    server.serve({"/": html("Home", head=link), "/news": plain("<rss><item><link>/post</link></item></rss>")})
    assert listed()[1] == ["/post"]


def test_with_no_sitemap_links_are_followed(server, listed):
    server.serve({"/": html("Home", ["/a", "/gone"]), **pages("/a")})
    assert listed()[:2] == ("crawl", ["/", "/a"])


def test_a_server_that_refuses_scripts_is_named_as_such(server, sitecrawl):
    server.otherwise = plain("Forbidden", 403)
    assert "refuses scripts" in sitecrawl("urls", server.origin).error()


def test_sitemaps_obey_robots_and_its_delay(server, listed):
    rules = "User-agent: *\nDisallow: /secret\nCrawl-delay: 0.2\nSitemap: /secret\nSitemap: /open"
    server.serve({"/robots.txt": plain(rules), "/open": sitemap(f"{server.origin}/a")})
    assert listed()[1] == ["/a"]
    assert "/secret" not in server.targets
    assert min(server.gaps) >= 0.2


def test_limit_stops_fetching_and_no_recursive_lists_children(server, listed):
    children = {f"/{n}.xml": sitemap(f"{server.origin}/{n}a", f"{server.origin}/{n}b") for n in range(3)}
    server.serve({"/i": sitemap(*(server.origin + child for child in children), root="sitemapindex"), **children})
    assert listed("--no-recursive", start="/i")[:2] == ("direct", list(children))
    assert listed("--limit", "3", start="/i")[1] == ["/0a", "/0b", "/1a"]
    assert "/2.xml" not in server.targets


def test_endless_indexes_end_at_the_limit(server, listed):
    server.otherwise = lambda seen: sitemap(f"{server.origin}{seen.target}x", root="sitemapindex")
    server.serve({"/robots.txt": plain("")})
    assert "10 nested indexes" in listed(start="/i")[2]
    assert len(server.log) == 12


@pytest.mark.parametrize("start", ["/map", "/llms.txt"])
def test_a_crawl_starts_from_a_sitemap_or_an_llms_txt(server, crawl, start):
    index = f"# Site\n\n## Docs\n\n- [A]({server.origin}/a.md)\n"
    server.serve({"/map": sitemap(f"{server.origin}/a"), "/llms.txt": plain(index), **pages("/a")})
    assert crawl(start=start).sitemap == ["/a"]


def test_a_crawl_takes_its_seeds_from_standard_input(server, sitecrawl):
    server.serve({"/a": html("A", ["/c"]), **pages("/", "/b", "/c")})
    seeds = f"{server.origin}/a\n{server.origin}/b\n"
    assert sitecrawl("crawl", "--urls", "-", "--seed", "sitemap", "-o", "out", stdin=seeds).sitemap == ["/a", "/b"]


def test_a_sitemap_with_nothing_in_the_folder_does_not_end_the_search(server, listed, crawl):
    server.serve({"/robots.txt": plain("Sitemap: /blog.xml"), "/blog.xml": sitemap(f"{server.origin}/blog/a")})
    server.serve({"/docs/sitemap.xml": sitemap(f"{server.origin}/docs/a"), **pages("/docs/", "/docs/a")})
    assert listed(start="/docs/")[1] == ["/docs/a"]
    assert crawl(start="/docs/").sitemap == ["/docs/", "/docs/a"]


def test_an_index_with_no_readable_child_fails_and_keeps_the_old_list(server, sitecrawl, tmp_path):
    server.serve({"/i": sitemap(f"{server.origin}/child", root="sitemapindex"), "/child": plain("", 403)})
    (tmp_path / "list").write_text("good")
    assert "/child (HTTP 403" in sitecrawl("-q", "urls", f"{server.origin}/i", "-o", "list").error()
    assert (tmp_path / "list").read_text() == "good"


def test_a_refused_start_url_is_named(server, listed):
    server.serve({"/sitemap.php": plain("", 403), "/sitemap.xml": sitemap(f"{server.origin}/a")})
    assert "/sitemap.php (HTTP 403" in listed(start="/sitemap.php")[2]
