import pytest
from support.pages import html, meta, prose

from sitecrawl.extract.page import extract_page
from sitecrawl.models import Extraction
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.snapshot.run import PageText
from sitecrawl.text.markdown import without_markup
from sitecrawl.text.plain import opening_letters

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
    """Each of the blocks in `more` is a box."""
    boxes = [tuple(opening_letters(without_markup(block)) for block in more(n)) for n in range(count)]
    return [PageText(f"{folder}/{n}", page(n, *more(n)), path, boxes[n]) for n in range(count)]


def published(text, ending):
    """The first of ten pages that have their own `text` and one `ending`."""
    sources = (f"<main><h1>Pump {n}</h1>{text.format(prose(n))}{ending}</main>" for n in range(10))
    read = [extract_page(source, f"https://a.example/{n}", Extraction()) for n, source in enumerate(sources)]
    site = [PageText(each.url, each.markdown, "main", tuple(each.closing_boxes)) for each in read]
    assert "mains" in site[0].markdown
    return Boilerplate(site).strip(site[0])


@pytest.mark.parametrize(
    "ending",
    [
        "<div class=offer><h2>Offer</h2><p>Save on <a href=/shop>mains</a> cables.</p></div>",
        "<section class=offer><p>Save on mains cables.</p></section>",
        "<p class=offer>Save on mains cables.</p>",
        "<p style='font-size: small'>Save on mains cables.</p>",
        "<hr><p>Save on mains cables.</p>",
    ],
)
def test_an_ending_that_is_set_apart_goes(ending):
    assert published("<p>{}</p>", ending) == f"# Pump 0\n\n{prose(0)}"


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("<p>{}</p>", "<p><b>Warning:</b> disconnect the mains.</p>"),
        ("<p>{}</p>", "<h2>Step 3</h2><p>Reconnect the mains.</p>"),
        ("<p>{}</p>", "<ul><li>Reconnect the mains.<li>Close the lid.</ul>"),
        (
            "<p>{}</p>",
            "<div class=wide><table><tr><th>Fuse<th>Use<tr><td>A<td><ul><li>mains<li>lamp</ul></table></div>",
        ),
        (
            "<section><h2>Step 1</h2><p>{}</p></section>",
            "<section><h2>Step 2</h2><p>Reconnect the mains.</p></section>",
        ),
        ("<p>{}</p>", "<div class=ulist><ul><li>Reconnect the mains.<li>Close the lid.</ul></div>"),
        ("<p>{}</p>", "<h2>Step 3</h2><div class=body><div class=line><p>Reconnect the mains.</p></div></div>"),
        ("<div class=paragraph><p>{}</p></div>", "<div class=paragraph><p>Reconnect the mains.</p></div>"),
    ],
    ids=["warning", "step", "list", "list-table", "section", "wrapped list", "wrapped step", "wrapped line"],
)
def test_an_ending_in_the_authors_flow_stays_though_the_box_after_it_goes(text, ending):
    markdown = published(text, f"{ending}<div class=offer><p>{PROMO}</p></div>")
    assert "mains" in markdown
    assert PROMO not in markdown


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


@pytest.mark.parametrize(
    "block",
    [
        "> [!WARNING]\n> This erases the disk.",
        "> [!CAUTION]\n> This erases the disk.",
        "> [!IMPORTANT]\n> This erases the disk.",
        "1. Open the port.\n2. Log in.",
        "| Port | Use |\n| --- | --- |\n| 22 | Logging in |",
    ],
)
def test_steps_warnings_and_tables_stay_though_every_page_has_them(block):
    site = pages(10, lambda n: [block])
    assert Boilerplate(site).strip(site[0]) == site[0].markdown


@pytest.mark.parametrize("block", [f"> [!TIP]\n> {PROMO}", f"- {PROMO}", f"2026 is here. {PROMO}"])
def test_a_tip_or_a_plain_list_that_every_page_ends_with_goes(block):
    site = pages(10, lambda n: [block])
    assert Boilerplate(site).strip(site[0]) == page(0)


@pytest.mark.parametrize("label", ["**Before you start**", "Before you start:", "## Before you start"])
def test_a_label_stays_or_goes_with_what_it_introduces(label):
    above_steps = pages(10, lambda n: [label, "1. Open the port.\n2. Log in."])
    assert Boilerplate(above_steps).strip(above_steps[0]) == above_steps[0].markdown
    above_a_promotion = pages(10, lambda n: [label, PROMO])
    assert Boilerplate(above_a_promotion).strip(above_a_promotion[0]) == page(0)


def test_the_unit_of_a_pages_last_value_stays():
    site = pages(10, lambda n: [str(20 + n), "minutes", PROMO])
    assert Boilerplate(site).strip(site[0]) == page(0, "20", "minutes")


def test_code_that_every_page_ends_with_stays():
    site = pages(10, lambda n: ["```sh\ntide --help\n```"])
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
    only = PageText("/only", f"# Course\n\n{PROMO}", "main", (opening_letters(PROMO),))
    assert Boilerplate(pages(5, lambda n: [PROMO])).strip(only) == only.markdown


def test_a_crawl_drops_the_template_the_title_suffix_and_the_site_wide_description(server, crawl):
    paths, head = ["/", "/a", "/b", "/c", "/d"], meta("description", "Charts for every coast.")
    for path in paths:
        title, main = f"{path[1:].upper() or 'Home'} | Pilot", f"<p>{prose(path, 9)}</p><div>{PROMO}</div>"
        server.serve({path: html(title, paths, head=head, main=main)})
    result = crawl()
    assert PROMO not in result.text("llms-full.txt")
    record = result.records("pages.jsonl")["/a"]
    assert record["title"] == "A"
    assert record["description"] == prose("/a", 9)
    assert result.text("llms.txt").startswith("# Pilot\n\n> Charts for every coast.\n")


def test_a_warning_from_reading_names_the_page(offline):
    offline.serve({"/": html("Home")})
    assert f"check the selector:\n  {offline.origin}/\n" in offline.publish(content_selector="#none").stderr
