"""Learning which shapes of URL give no page, without losing one."""

from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode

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
    assert len(result.sitemap) == 61
    assert tools_asked(server) == 7
    [line] = [line for line in result.stderr.splitlines() if "--allow-trap" in line]
    assert "Skipped 53 URLs" in line
    assert "/melden" in line


@pytest.mark.usefixtures("archive")
def test_a_repeat_run_tests_it_again_with_a_few_requests(server, crawl):
    crawl()
    server.log.clear()
    crawl()
    assert tools_asked(server) == 3
    server.serve(pages(*(f"{path}/melden" for path in ITEMS)))
    assert len(crawl().sitemap) == 121


@pytest.mark.usefixtures("archive")
def test_each_run_samples_other_urls_so_that_none_is_skipped_for_ever(server, crawl):
    asked = []
    for _ in range(3):
        server.log.clear()
        crawl()
        asked += [target for target in server.targets if target.endswith("/melden")]
    assert len(set(asked)) == len(asked) == 13


@pytest.mark.usefixtures("archive")
@pytest.mark.parametrize("how", ["a page in the sample", "a page in the sitemap", "a failure", "--allow-trap"])
def test_the_shape_is_fetched_whole_for(server, crawl, how):
    crawl(folder="first")
    sampled = next(target for target in server.targets if target.endswith("/melden"))
    changes = {
        "a page in the sample": pages(sampled),
        "a page in the sitemap": {**pages("/item/1/melden"), "/sitemap.xml": sitemap(f"{server.origin}/item/1/melden")},
        "a failure": {sampled: Answer("Down", 500)},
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
    assert set(result.sources_in("llms-full.txt")) - {"/", "/shop/"} == set(products)
    assert len(server.log) < 160
    assert max(path.count("/") for path in result.sitemap) == 3


def empty_calendar(seen):
    """Each year, month and day links to the one before, the one after, and those inside it."""
    if not seen.target.startswith("/cal/"):
        return Answer("", 404)
    year, month, day = [*map(int, seen.target.split("/")[2:]), 0, 0][:3]
    first = date(year, month or 1, day or 1)
    steps = [first + timedelta(days) for days in ((-1, 1) if day else (-1, 32) if month else (-1, 366))]
    form = "%Y/%m/%d" if day else "%Y/%m" if month else "%Y"
    inner = [] if day else [f"{seen.target}/{n:02}" for n in range(1, 29 if month else 13)]
    links = [*(step.strftime(f"/cal/{form}") for step in steps), *inner]
    return html(first.strftime(form), links, main="<p>No events.</p>")


@pytest.mark.parametrize("flags", [(), ("--max-pages", "60")], ids=["no limit", "a limit that its sample fills"])
def test_a_calendar_that_branches_is_cut(server, crawl, flags):
    server.otherwise = empty_calendar
    server.serve({"/": html("Home", ["/cal/2026/03", "/about"]), **pages("/about")})
    assert set(crawl(*flags).sitemap) <= {"/", "/about", "/cal/2026/02", "/cal/2026/03", "/cal/2026/04"}
    assert len(server.log) < 200


@pytest.mark.parametrize("limit", [20, 60], ids=["reached while the calendar is sampled", "reached after that"])
def test_a_sample_that_is_not_published_does_not_use_up_the_limit_on_pages(server, crawl, limit):
    chapters = [f"/chapter-{n:02}" for n in range(70)]
    server.otherwise = empty_calendar
    server.serve({"/": html("Home", ["/cal/2026/03", chapters[0]])})
    server.serve({path: html(path, chapters[n + 1 : n + 2]) for n, path in enumerate(chapters)})
    published = crawl("--max-pages", str(limit)).sitemap
    assert len(published) == limit
    assert chapters[limit - 10] in published
    assert chapters[-1] not in server.targets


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


@pytest.mark.parametrize("dead", [Answer("", 404), html("Filled", head=NOINDEX)], ids=["missing", "noindex"])
def test_an_entry_is_fetched_whatever_its_neighbours_gave(server, crawl, dead):
    server.serve({"/": html("Jobs", ITEMS), **dict.fromkeys(ITEMS, dead), **pages("/item/37")})
    assert crawl().sitemap == ["/", "/item/37"]


def test_one_request_shows_that_a_family_of_links_are_files(server, crawl):
    files = {f"/data/{name}.csv": Answer("a,b", kind="text/csv") for name in "abcdef"}
    server.serve({"/": html("Home", files), **files})
    outcomes = crawl().outcomes
    assert {outcomes[path] for path in files} == {"not-html"}
    assert sum(target.endswith(".csv") for target in server.targets) == 1


def test_pages_whose_names_end_like_files_are_all_fetched(server, crawl):
    formats = pages("/formats/sitemap.xml", "/formats/pom.xml", "/formats/web.xml")
    server.serve({"/": html("Home", formats), **formats})
    assert set(crawl().sitemap) == {"/", *formats}


def test_a_price_list_is_followed_to_its_end(server, crawl):
    for page in range(1, 41):
        rows = "".join(f"<tr><td>B-{page * 70 + row}<td>{page * 3 + row}.50" for row in range(8))
        server.serve(
            {f"/prices/{page}": html("Prices", [f"/prices/{min(page + 1, 40)}"], main=f"<table>{rows}</table>")}
        )
    server.serve({"/": html("Home", ["/prices/1"])})
    assert "/prices/40" in crawl().sitemap


def test_the_sortings_of_a_list_are_sampled_and_its_pager_is_followed(server, crawl):
    def listing(seen):
        query = dict(parse_qsl(seen.target.partition("?")[2]))
        page = int(query.get("page", 1))
        views = [query | {name: value} for name in ("hue", "fit", "make", "sort") for value in "abcd"]
        views = [view | {"page": 1} for view in views] + [query | {"page": min(page + 1, 6)}]
        cards = "".join(f'<h3><a href="{path}">Coat {path}</a></h3>' for path in ITEMS[page * 10 - 10 : page * 10])
        return html("Coats", [f"/shop?{urlencode(view)}" for view in views], main=cards)

    server.otherwise = lambda seen: listing(seen) if seen.target.startswith("/shop") else Answer("", 404)
    server.serve({"/": html("Home", ["/shop"]), **pages(*ITEMS)})
    assert set(crawl().sitemap) >= set(ITEMS)
    assert sum("?" in target for target in server.targets) < 200


def test_old_revisions_that_a_timeline_links_to_are_tools_of_their_pages(server, crawl):
    revisions = {f"{path}?version=1": html("Old", head=NOINDEX) for path in ITEMS}
    server.serve({"/": html("Home", [*ITEMS, "/timeline"]), "/timeline": html("Timeline", revisions)})
    server.serve({**pages(*ITEMS), **revisions})
    crawl()
    assert sum("version" in target for target in server.targets) < 10


def test_the_letters_of_an_index_are_published_though_they_only_repeat_other_pages(server, crawl):
    topics = [f"/topics/{n}" for n in range(5)]
    letters = [f"/index-{letter}.html" for letter in "abcdefghijklmnopqrstuvwxyz"]
    links = "".join(f'<li><a href="{path}">Topic {path}</a>' for path in topics)
    server.serve({"/": html("Home", ["/letters.html", *topics]), "/letters.html": html("Letters", letters)})
    server.serve({path: html(f"Topic {path}") for path in topics})
    server.serve({path: html(f"Index {path[7]}", main=f"<ul>{links}</ul>") for path in letters})
    outcomes = crawl().outcomes
    assert {outcomes[path] for path in letters} == {"published"}
