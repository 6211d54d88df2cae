"""Judged from the server's log. A loaded machine can only lengthen a gap, so these set no upper bound."""

import itertools
import ssl

import pytest
import trustme
from support.pages import html, meta, moved, pages, plain, sitemap
from support.server import Answer, Server


def test_no_disallowed_request_by_link_sitemap_or_redirect(server, crawl):
    secrets = [f"{server.origin}/secret/{n}" for n in range(20)]
    server.serve(
        {
            "/robots.txt": plain("User-agent: *\nDisallow: /secret\nSitemap: /map\nSitemap: /secret.xml", after=0.3),
            "/map": sitemap(*secrets),
            "/": html("Home", ["/hop", "/secret/linked"]),
            "/hop": moved("/hop2"),
            "/hop2": moved("/secret/x"),
        }
    )
    records = crawl().records("urls.jsonl")
    assert not [target for target in server.targets if target.startswith("/secret")]
    assert server.targets.count("/robots.txt") == 1
    assert records["/secret/x"]["outcome"] == "robots"
    assert records["/secret/x"]["detail"] == "robots.txt says Disallow: /secret"


def test_robots_redirects_are_followed_across_hosts_and_the_user_agent_picks_the_group(server, second_server, crawl):
    second_server.serve({"/rules": plain("User-agent: mybot\nDisallow: /a")})
    server.serve(
        {"/robots.txt": moved(f"{second_server.origin}/rules"), "/": html("Home", ["/a", "/b"]), **pages("/a", "/b")}
    )
    assert crawl("--user-agent", "MyBot/2").sitemap == ["/", "/b"]
    assert {seen.headers["User-Agent"] for seen in server.log} == {"MyBot/2"}


def test_an_endless_robots_txt_is_cut_off_and_obeyed(server, crawl):
    endless = itertools.chain([b"User-agent: *\nDisallow: /a\n"], itertools.repeat(b"# filler\n" * 1000))
    server.serve({"/robots.txt": plain(endless), "/": html("Home", ["/a"])})
    assert crawl().outcomes["/a"] == "robots"


@pytest.mark.parametrize("answer", [plain("", 500), plain("", 429), Answer(status=0)], ids=["500", "429", "dropped"])
def test_unreachable_robots_txt_stops_the_crawl_unless_allowed(server, crawl, answer):
    server.serve({"/robots.txt": answer, "/": html("Home")})
    assert "--robots-unreachable allow" in crawl().error()
    assert server.targets == ["/robots.txt"] * 3
    assert crawl("--robots-unreachable", "allow").sitemap == ["/"]


def test_no_robots_overrides_a_refusal_and_warns(server, crawl):
    server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /"), "/": html("Home")})
    assert "Disallow: /); ask the site's owner, or pass --no-robots" in crawl().error()
    result = crawl("--no-robots")
    assert result.sitemap == ["/"]
    assert "Warning: --no-robots" in result.stderr


def test_the_delay_spaces_retries_redirects_sitemaps_and_dropped_connections(server, crawl):
    server.serve(
        {
            "/robots.txt": plain("User-agent: *\nRequest-rate: 4/1s"),
            "/sitemap.xml": sitemap(f"{server.origin}/old"),
            "/": html("Home", ["/flaky", "/dropped"]),
            "/old": moved("/new"),
            "/flaky": [plain("", 500), html("Flaky")],
            "/dropped": [Answer(status=0), html("Dropped")],
            **pages("/new"),
        }
    )
    result = crawl("--delay", "100ms")
    assert result.sitemap == ["/", "/dropped", "/flaky", "/new"]
    assert min(server.gaps) >= 0.25
    assert "asks for 0.25 s between requests, so every 100 pages will take 25 s" in result.stderr


def test_concurrency_is_a_real_limit(server, crawl):
    server.serve({"/": html("Home", map(str, range(20)))} | {f"/{n}": html(f"P{n}", after=0.2) for n in range(20)})
    assert len(crawl("--concurrency", "3").sitemap) == 21
    assert server.most_at_once == 3


@pytest.mark.parametrize(("headers", "pause"), [([("Retry-After", "1")], 1), ([], 0.5)])
def test_a_refusal_pauses_the_whole_host(server, crawl, headers, pause):
    server.serve({"/": html("Home", ["/a", "/b"]), "/a": [plain("", 503, headers=headers), html("A")], **pages("/b")})
    assert crawl("--delay", "0.01").sitemap == ["/", "/a", "/b"]
    assert server.gaps[server.targets.index("/a")] >= pause


@pytest.mark.parametrize(
    ("wait", "words"), [("0", "keeps refusing us (HTTP 429"), ("86400", "Retry-After of 24 hours")]
)
def test_a_host_that_keeps_refusing_ends_the_crawl(server, crawl, wait, words):
    server.serve({"/": html("Home", [f"/p{n}" for n in range(60)])})
    server.serve({f"/p{n}": plain("", 429, headers=[("Retry-After", wait)]) for n in range(60)})
    result = crawl()
    assert words in result.error()
    assert len(server.log) < 30
    assert not (result.folder / "llms.txt").exists()


def test_one_page_that_always_refuses_costs_only_itself(server, crawl):
    server.serve({"/": html("Home", ["/a", "/b"]), "/a": plain("", 503, headers=[("Retry-After", "0")]), **pages("/b")})
    assert crawl().outcomes == {"/": "published", "/a": "failed", "/b": "published"}


def test_directives_and_nofollow_links(server, crawl):
    server.serve(
        {
            "/": html(
                "Home",
                ["/hidden", "/closed", "/both"],
                main='<a rel="ugc nofollow" href="/ad">x</a><a rel=nofollow href="/both">y</a>',
            ),
            "/hidden": html(
                "Hidden", ["/behind-hidden"], headers=[("X-Robots-Tag", "sitecrawl: noindex"), ("X-Robots-Tag", "all")]
            ),
            "/closed": html("Closed", ["/behind-closed"], head=meta("Robots", "nofollow")),
            **pages("/ad", "/both", "/behind-hidden", "/behind-closed"),
        }
    )
    result = crawl()
    assert result.sitemap == ["/", "/behind-hidden", "/both", "/closed"]
    assert result.records("urls.jsonl")["/hidden"]["detail"] == "X-Robots-Tag: sitecrawl: noindex"
    assert not {"/ad", "/behind-closed"} & set(server.targets)


def test_tls_is_verified_and_https_is_the_default(sitecrawl, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Server(tls=context) as server:
        server.serve({"/": html("Home")})
        address = server.origin.removeprefix("https://")
        assert "TLS certificate" in sitecrawl(address, "-o", "out").error()
        assert server.log == []
        assert sitecrawl(address, "-o", "out", env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")}).sitemap == ["/"]


def test_a_loopback_crawl_fetches_no_sitemap_from_another_host(server, second_server, crawl):
    server.serve({"/robots.txt": plain(f"Sitemap: {second_server.origin}/map.xml"), "/": html("Home")})
    assert "--base-url" in crawl().stderr
    assert second_server.log == []
