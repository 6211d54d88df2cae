"""Learning which shapes of URL give no page, without losing one."""

from datetime import date, timedelta

import pytest
from support.pages import html, meta, pages, prose, sitemap
from support.server import Answer

NOINDEX = meta("robots", "noindex")
ITEMS = [f"/item/{n}" for n in range(60)]


def tools_asked(server):
    return sum(target.endswith("/melden") for target in server.targets)


@pytest.fixture
def archive(server):
    server.serve({"/": html("Home", ITEMS), **{path: html(path, [f"{path}/melden"]) for path in ITEMS}})
    server.serve({f"{path}/melden": html("Melden", head=NOINDEX) for path in ITEMS})


@pytest.mark.usefixtures("archive")
def test_a_shape_whose_sample_gives_no_page_is_skipped_and_named(server, crawl):
    result = crawl()
    assert (len(result.sitemap), tools_asked(server)) == (61, 16)
    assert list(result.outcomes.values()).count("trap") == 44
    assert "/item/{n}/melden gave no page); --allow-trap REGEX lifts that (44):" in result.stderr


@pytest.mark.usefixtures("archive")
def test_a_repeat_run_tests_it_again_with_a_few_requests(server, crawl):
    crawl()
    server.log.clear()
    crawl()
    assert tools_asked(server) == 3
    server.serve(pages(*(f"{path}/melden" for path in ITEMS)))
    assert len(crawl().sitemap) == 121


@pytest.mark.usefixtures("archive")
@pytest.mark.parametrize("how", ["a page in the sample", "a page in the sitemap", "a failure", "--allow-trap"])
def test_the_shape_is_fetched_whole_for(server, crawl, how):
    changes = {
        "a page in the sample": pages("/item/59/melden"),
        "a page in the sitemap": {**pages("/item/1/melden"), "/sitemap.xml": sitemap(f"{server.origin}/item/1/melden")},
        "a failure": {"/item/59/melden": Answer("Down", 500)},
    }
    server.serve(changes.get(how, {}))
    assert "trap" not in crawl(*["--allow-trap", "melden"] * (how == "--allow-trap")).outcomes.values()


@pytest.mark.usefixtures("archive")
def test_the_sample_does_not_depend_on_concurrency(crawl):
    assert crawl("--concurrency", "1").text("urls.jsonl") == crawl(folder="other").text("urls.jsonl")


def test_noindex_lists_that_lead_to_pages_are_all_fetched(server, crawl):
    lists = {f"/list/{n}": html("List", [f"/post-{n}"], head=NOINDEX) for n in range(30)}
    server.serve({"/": html("Home", lists), **lists, **pages(*(f"/post-{n}" for n in range(30)))})
    assert len(crawl().sitemap) == 31


def test_a_version_that_differs_in_one_page_keeps_it(server, crawl):
    site = {f"{folder}/p{n}": html(f"P{n}") for folder in ("", "/v1.0") for n in range(30)}
    site["/v1.0/p1"] = html("Only here")
    server.serve({"/": html("Home", site), **site})
    assert "/v1.0/p1" in crawl().sitemap


def test_a_limit_on_pages_still_goes_by_url(server, crawl):
    server.serve({"/": html("Home", ITEMS), **pages(*ITEMS)})
    assert crawl("--max-pages", "6").sitemap == ["/", *sorted(ITEMS)[:5]]


def test_facets_in_paths_are_cut(server, crawl):
    groups = [[f"{name}-{n}" for n in range(4)] for name in ("hue", "fit", "make", "cloth")]
    products = [f"/shop/coat-{n}" for n in range(12)]

    def listing(seen):
        chosen = [part for part in seen.target.split("/")[2:] if part]
        more = [f"{seen.target}{value}/" for values in groups if not set(values) & set(chosen) for value in values]
        cards = "".join(
            f'<h3><a href="{path}">Coat {path}</a></h3>' for path in products[len(seen.target) % 5 * bool(chosen) :]
        )
        return html(f"Coats {' '.join(chosen)}", more, main=cards) if seen.target.endswith("/") else Answer("", 404)

    server.otherwise = listing
    server.serve({"/": html("Home", ["/shop/"]), **pages(*products)})
    result = crawl()
    assert result.sources_in("llms-full.txt")[-12:] == sorted(products, key=lambda path: int(path[11:]))
    assert len(server.log) < 160
    assert max(path.count("/") for path in result.sitemap) == 3


def test_a_calendar_that_branches_is_cut(server, crawl):
    def calendar(seen):
        if not seen.target.startswith("/cal/"):
            return Answer("", 404)
        year, month, day = [*map(int, seen.target.split("/")[2:]), 0, 0][:3]
        first = date(year, month or 1, day or 1)
        steps = [first + timedelta(days) for days in ((-1, 1) if day else (-1, 32) if month else (-1, 366))]
        form = "%Y/%m/%d" if day else "%Y/%m" if month else "%Y"
        inner = [] if day else [f"{seen.target}/{n:02}" for n in range(1, 29 if month else 13)]
        return html(
            first.strftime(form), [*(step.strftime(f"/cal/{form}") for step in steps), *inner], main="<p>No events.</p>"
        )

    server.otherwise = calendar
    server.serve({"/": html("Home", ["/cal/2026/03", "/about"]), **pages("/about")})
    assert crawl().sitemap == ["/", "/about"]
    assert len(server.log) < 200


def test_articles_that_end_in_teasers_are_no_filtered_lists(server, crawl):
    languages, topics = [f"/sdk/lang-{n}" for n in "abcde"], [f"topic-{n}" for n in "abcdef"]
    site = {}
    for language in languages:
        cards = "".join(f'<h3><a href="{language}/{topic}">{topic}</a></h3>' for topic in topics)
        site[language] = html(language, main=cards)
        for path in (f"{language}/{topic}" for topic in topics):
            site[path] = html(path, main=f"<p>{prose(path, 600)}</p>{cards}")
    server.serve({"/": html("Home", [*languages, *(f"/{topic}" for topic in topics)]), **site})
    assert set(crawl().sitemap) >= site.keys()


@pytest.mark.parametrize("text", ["High water is {0}.4 m.", "The numbers are 2, {1}, 59."])
def test_days_that_differ_in_their_figures_are_pages(server, crawl, text):
    days = {f"/2026/03/{n:02}": html(f"March {n}", main=f"<p>{text.format(n, n + 9)}</p>") for n in range(1, 31)}
    server.serve({"/": html("Home", days), **days})
    assert len(crawl().sitemap) == 31
