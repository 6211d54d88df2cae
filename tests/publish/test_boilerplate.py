from support.pages import html, meta, prose

from sitecrawl.publish.boilerplate import Boilerplate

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


def test_what_most_pages_repeat_goes_but_not_code_labels_or_headings():
    pages = [(f"/{n}", page(n, "## Stay in touch", PROMO, f"[Top](/{n}#top)")) for n in range(5)]
    for order in (pages, pages[::-1]):
        assert Boilerplate(order).strip(*pages[2]) == page(2)


def test_what_half_of_the_pages_repeat_stays():
    pages = [(f"/{n}", page(n, *[PROMO] * (n % 2))) for n in range(10)]
    assert Boilerplate(pages).strip(*pages[1]) == pages[1][1]


def test_a_pages_only_content_stays():
    template = Boilerplate((f"/{n}", page(n, PROMO)) for n in range(5))
    assert template.strip("/only", f"# Course\n\n{PROMO}") == f"# Course\n\n{PROMO}"


def test_a_crawl_drops_the_template_the_title_suffix_and_the_site_wide_description(server, crawl):
    paths, head = ["/", "/a", "/b", "/c", "/d"], meta("description", "Charts for every coast.")
    for path in paths:
        server.serve(
            {path: html(f"Page {path} | Pilot", paths, head=head, main=f"<p>{prose(path, 9)}</p><p>{PROMO}</p>")}
        )
    result = crawl()
    assert PROMO not in result.text("llms-full.txt")
    record = result.records("pages.jsonl")["/a"]
    assert (record["title"], record["description"]) == ("Page /a", prose("/a", 9))
    assert result.text("llms.txt").startswith("# Pilot\n\n> Charts for every coast.\n")


def test_a_warning_from_reading_names_the_page(server, crawl):
    server.serve({"/": html("Home")})
    assert f"found without it:\n  {server.origin}/\n" in crawl("--content-selector", "#none").stderr
