"""A site's layout is learnt as it is crawled, and what that leaves out can be seen."""

import json

import pytest
from support.pages import html, prose
from support.server import Answer

from sitecrawl.crawler.parsing.layout_learner import CANDIDATES, rank_for_a_sample
from sitecrawl.rules.url_keys import url_key

PATHS = ["/", *(f"/s{n}" for n in range(11))]


def sheet(path, footer="", paths=PATHS):
    menu = "".join(f'<a href="{each}">Sheet {each}</a>' for each in paths)
    own = "".join(f"<p>{prose(f'{path} {n}')}</p>" for n in range(3))
    side = f"<p>{prose('side')}</p>"
    body = f"<div>{menu}</div><div class=w><div class=x><h1>Sheet {path}</h1>{own}</div><div>{side}</div></div>"
    return Answer(f"<title>Sheet {path}</title>{body}<footer>{footer}</footer>")


@pytest.fixture
def site(server):
    server.serve({path: sheet(path) for path in PATHS})


def test_pages_read_before_the_rule_was_known_are_read_again(site, crawl):
    assert prose("side") not in crawl().text("llms-full.txt")


@pytest.mark.two_parsers
def test_the_order_of_the_crawl_does_not_change_a_pages_text(site, server, crawl):
    first = crawl().records("pages.jsonl")
    server.serve({path: sheet(path, paths=[PATHS[n - 1]]) for n, path in enumerate(PATHS)})
    second = crawl(folder="chain").records("pages.jsonl")
    assert {path: row["markdown"] for path, row in first.items()} == {path: second[path]["markdown"] for path in second}


def test_a_large_wave_begins_with_the_pages_that_the_final_rule_is_learnt_from(server, crawl):
    paths = [f"/s{n}" for n in range(300)]
    server.serve({"/": sheet("/", paths=paths)} | {path: sheet(path, paths=[]) for path in paths})
    result = crawl()
    requested = [path for path in server.targets if path in paths]
    by_rank = sorted(paths, key=lambda path: rank_for_a_sample(url_key(server.origin + path)))
    assert set(requested[:CANDIDATES]) == set(by_rank[:CANDIDATES])
    assert sorted(requested) == sorted(paths)
    assert len(result.sitemap) == 301


@pytest.mark.two_parsers
def test_a_repeat_run_takes_a_large_wave_in_the_order_of_its_urls(server, crawl):
    paths = [f"/s{n}" for n in range(300)]
    server.serve({"/": sheet("/", paths=paths)} | {path: sheet(path, paths=[]) for path in paths})
    crawl()
    server.log.clear()
    crawl()
    first_batch = [path for path in server.targets if path in paths][:16]
    assert set(first_batch) == set(sorted(paths)[:16])


def test_a_motto_is_cut_only_where_other_pages_have_it_too(server, crawl):
    def with_a_motto(path, motto):
        return Answer(sheet(path).body.replace("<h1>", f'<h1 class="site-subtitle">{motto}</h1><h1>'))

    server.serve({path: with_a_motto(path, "Fair winds to all") for path in PATHS})
    server.serve({"/s4": with_a_motto("/s4", "Closed for dredging until May")})
    text = crawl().text("llms-full.txt").partition("\n---\n")[2]
    assert "Fair winds to all" not in text
    assert "Closed for dredging until May" in text


def test_learning_a_rule_is_no_change_of_the_site(site, server, crawl):
    server.serve({path: sheet(path, paths=PATHS[:2]) for path in PATHS[:2]})
    crawl()
    server.serve({path: sheet(path) for path in PATHS})
    changes = json.loads(crawl().text("changes.json"))
    assert len(changes["added"]) == 10
    assert changes["modified"] == []


def test_a_page_with_text_of_its_own_in_the_sites_footer_is_named_and_explained(site, server, crawl, sitecrawl):
    server.serve({"/s4": sheet("/s4", f"<p>{prose('only here', 120)}</p>")})
    result = crawl()
    assert f"--content-selector names the content:\n  {server.origin}/s4 (" in result.stderr
    assert "/s5" not in result.stderr
    assert "/s4</a> <small>" in result.text("report.html").partition("Text kept")[2]
    shown = sitecrawl("explain", "out", "/s4", "--dropped").stdout
    assert prose("only here", 120) in shown.partition("of the whole page [page-footer]\n")[2]


def test_a_lost_table_of_short_cells_is_named_too(site, server, crawl):
    rows = "".join(f"<tr><td>Part {n}<td>{n} mm" for n in range(120))
    server.serve({"/s4": sheet("/s4", f"<table>{rows}</table>")})
    assert f"names the content:\n  {server.origin}/s4 (" in crawl().stderr


def test_a_notice_above_the_heading_of_half_the_pages_stays(server, crawl):
    notice = '<div class="old">This way of doing it is deprecated. Use <a href="/s1">the new one</a>.</div><h1>'
    server.serve({path: sheet(path) for path in PATHS})
    server.serve({path: Answer(sheet(path).body.replace("<h1>", notice)) for path in PATHS[::2]})
    assert crawl().text("llms-full.txt").count("[the new one]") == 6


def test_only_a_published_page_has_dropped_text(server, crawl, sitecrawl):
    server.serve({"/": html("Home")})
    crawl()
    assert "not a published page" in sitecrawl("explain", "out", "/none", "--dropped").error(2)


def test_an_articles_date_and_authors_stand_below_its_source(server, crawl):
    byline = "<footer><time>2 April 2025</time><a rel=author>Ann Reed</a></footer>"
    server.serve({"/": html("Home", ["/a"]), "/a": html("Refit", main=f"<p>{prose(1)}</p>{byline}")})
    assert f"Source: {server.origin}/a\nPublished: 2025-04-02\nAuthors: Ann Reed\n\n" in crawl().text("llms-full.txt")
