import pytest
from support.pages import html, meta, prose

from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.snapshot.run import PageText

PROMO = "Sign up for the course and save a fifth this month."
SHARED = [
    "## Access",
    "This needs a token with the scope to write.",
    "| a |\n| --- |\n| b c d e |",
    "## Usage",
    "```sh\npip install tide\n\ntide\n```",
    "**Returns**",
    "None",
]


def page(number, *more):
    return "\n\n".join([f"# Page {number}", prose(number), *SHARED, prose(-number - 1), *more])


def pages(count, more, path="main", folder=""):
    return [PageText(f"{folder}/{n}", page(n, *more(n)), path) for n in range(count)]


def test_what_all_pages_end_with_goes():
    site = pages(5, lambda n: ["## Stay in touch", PROMO, f"[Top](/{n}#top)"])
    for order in (site, site[::-1]):
        assert Boilerplate(order).strip(site[2]) == page(2)


def test_what_all_pages_open_with_stays():
    site = [PageText(f"/{n}", f"# Page {n}\n\nDisconnect the mains first.\n\n{prose(n)}", "main") for n in range(10)]
    assert Boilerplate(site).strip(site[0]) == site[0].markdown


def test_what_four_pages_in_five_repeat_stays():
    site = pages(20, lambda n: [PROMO] * (n % 5 > 0))
    assert Boilerplate(site).strip(site[1]) == site[1].markdown


@pytest.mark.parametrize(("count", "stays"), [(5, True), (8, False)])
def test_what_all_pages_of_a_layout_repeat_goes_unless_they_are_few(count, stays):
    posts = pages(count, lambda n: [PROMO], "article", "/blog")
    assert (PROMO in Boilerplate([*posts, *pages(20, lambda n: [])]).strip(posts[0])) == stays


def test_steps_and_warnings_stay_though_every_page_has_them():
    site = pages(10, lambda n: ["> [!WARNING]\n> This erases the disk.", "1. Open the port.\n2. Log in."])
    assert Boilerplate(site).strip(site[0]) == site[0].markdown


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("Last updated on {month} {n}, 2025 by Skipper {n}", False),
        ("Zuletzt geändert am {n}.3.2025", False),
        ("Source: [chart{n}.c](https://code.example/blob/main/chart{n}.c)", False),
        ('Retrieved from "[P{n}](https://wiki.example/?oldid={n})"', False),
        ("Last modified {month} {n}, 2025: [Tidy page {n} (a1b2c3{n})](https://code.example/c/{n})", False),
        ("This page was last edited on {n} {month} 2025, at 10:0{n}.", False),
        ("Updated {n} {month} 2014: do not use", True),
        ("Updated {n} {month} 2014. This flaw lets anyone open the valve.", True),
        ("Updated {n} {month} 2014 for valve {n}", True),
        ("Next edition: {n} {month} 2026", True),
        ("First published {n} {month} 1950 by Alder House", True),
        ("Fixed in commit [ab12c0{n}](https://code.example/commit/ab12c0{n})", True),
        ("Source: <https://news.example/{n}>", True),
        ("Entries close on {month} {n}, 2025", True),
        ("Price: {n}.50", True),
        ("Homepage: [https://{n}.example](https://{n}.example)", True),
    ],
)
def test_a_closing_line_goes_if_it_only_says_when_or_from_what_the_page_was_made(line, stays):
    site = pages(9, lambda n: [line.format(n=n + 1, month=["May", "June", "April"][n % 3])])
    assert (Boilerplate(site).strip(site[3]) == site[3].markdown) == stays


def test_a_pages_only_content_stays():
    only = PageText("/only", f"# Course\n\n{PROMO}", "main")
    assert Boilerplate(pages(5, lambda n: [PROMO])).strip(only) == only.markdown


def test_a_crawl_drops_the_template_the_title_suffix_and_the_site_wide_description(server, crawl):
    paths, head = ["/", "/a", "/b", "/c", "/d"], meta("description", "Charts for every coast.")
    for path in paths:
        title, main = f"{path[1:].upper() or 'Home'} | Pilot", f"<p>{prose(path, 9)}</p><p>{PROMO}</p>"
        server.serve({path: html(title, paths, head=head, main=main)})
    result = crawl()
    assert PROMO not in result.text("llms-full.txt")
    record = result.records("pages.jsonl")["/a"]
    assert (record["title"], record["description"]) == ("A", prose("/a", 9))
    assert result.text("llms.txt").startswith("# Pilot\n\n> Charts for every coast.\n")


def test_a_warning_from_reading_names_the_page(server, crawl):
    server.serve({"/": html("Home")})
    assert f"check the selector:\n  {server.origin}/\n" in crawl("--content-selector", "#none").stderr
