"""A guess cuts only what the site proves to be the theme's. What a page has of its own is restored."""

import json
import random

import pytest
from support.pages import prose
from support.server import Answer

NAMES = ["Bilge", "Deck", "Galley", "Shower", "Ballast", "Fuel", "Anchor", "Bait", "Engine", "Fire", "Sump", "Tank"]
MENU = "".join(f'<a href="/{name}">{name}</a>' for name in NAMES)
HELP = '<div class="help"><p>Our workshop answers the telephone on every working day.</p><a href="/">Home</a></div>'
FOOTER = "<footer>Made in a shed.</footer>"
PLACES = ("above", "top", "middle", "end", "below", "beside")


def pump(name, wrapper="main", **extra):
    """`extra` has HTML for any of PLACES."""
    at = dict.fromkeys(PLACES, "") | extra
    following = NAMES[(NAMES.index(name) + 1) % len(NAMES)]
    pager = f'<div class="turn">Next: <a href="/{following}">{following} pump</a></div>'
    text = f"<p>{prose(name)}</p>{at['middle']}<p>{prose(f'{name} 2')}</p>"
    content = f'<div class="text">{at["top"]}<h1>{name} pump</h1>{text}{at["end"]}{pager}</div>'
    inner = f'<{wrapper} class="page">{at["above"]}{content}{at["below"]}{HELP}</{wrapper}>'
    return Answer(
        f'<title>{name} pump</title><div class="w"><div class="m">{MENU}</div>{inner}{at["beside"]}</div>{FOOTER}'
    )


def site(page_for):
    home = Answer(f"<title>Pumps</title><h1>Pumps</h1><p>{prose('home')}</p>{MENU}")
    return {"/": home} | {f"/{name}": page_for(name) for name in NAMES}


@pytest.fixture
def pumps(offline):
    def publish(page_for):
        offline.serve(site(page_for))
        return offline.publish()

    return publish


def texts(result):
    return {path[1:]: row["markdown"] for path, row in result.records("pages.jsonl").items() if path != "/"}


def test_the_themes_parts_go(server, crawl):
    server.serve(site(pump))
    assert texts(crawl())["Deck"] == f"# Deck pump\n\n{prose('Deck')}\n\n{prose('Deck 2')}"


@pytest.mark.parametrize("place", ["end", "below"])
def test_the_one_page_whose_label_differs_keeps_it(pumps, place):
    def page(name):
        return pump(name, **{place: f'<div class="safety">{"NOT " * (name == "Fuel")}Potable</div>'})

    pages = texts(pumps(page))
    assert pages["Fuel"].endswith("NOT Potable")
    assert "Potable" not in pages["Deck"]


def test_a_table_beside_the_region_stays_whole_with_no_main_element(pumps):
    def page(name):
        table = f"<table><tr><th>Make<td>Ours<tr><th>Flow<td>{NAMES.index(name)} l</table>"
        return pump(name, "div", below=f"<div><h2>Data</h2>{table}</div>")

    assert all(part in texts(pumps(page))["Deck"] for part in ("## Data", "Ours", "1 l"))


@pytest.mark.parametrize("place", ["above", "top", "middle"])
def test_a_warning_that_every_page_has_above_or_among_its_text_stays(pumps, place):
    warning = '<div class="x">Disconnect the battery before you open the case</div>'
    pages = texts(pumps(lambda name: pump(name, **{place: warning})))
    assert all("Disconnect the battery" in text for text in pages.values())


@pytest.mark.parametrize("place", ["below", "beside"])
def test_a_label_that_half_the_pages_have_stays(pumps, place):
    pages = texts(pumps(lambda name: pump(name, **{place: "<div>Sold out</div>" * (NAMES.index(name) % 2)})))
    assert sum("Sold out" in text for text in pages.values()) == len(NAMES) / 2


def test_a_short_warning_above_every_page_stays(pumps):
    assert "販売終了。" in texts(pumps(lambda name: pump(name, above="<div>販売終了。</div>")))["Deck"]


def test_a_value_keeps_the_label_after_it(pumps):
    pages = texts(pumps(lambda name: pump(name, below=f"<div><div>{len(name)}{name}</div><div>litres</div></div>")))
    assert pages["Deck"].endswith("4Deck\n\nlitres")


def test_a_list_of_links_under_the_authors_heading_stays(pumps):
    parts = '<h2>Fits</h2><ul class="fits"><li><a href="/Bait">Bait</a><li><a href="/Sump">Sump</a></ul>'
    assert "[Sump]" in texts(pumps(lambda name: pump(name, middle=parts)))["Deck"]


def test_a_quotations_footer_is_not_taken_for_the_sites(pumps):
    quote = "<blockquote><p>It held.</p><footer>The {} yard</footer></blockquote>"
    pages = texts(pumps(lambda name: Answer(pump(name, beside=quote.format(name)).body.replace(FOOTER, ""))))
    assert "The Deck yard" in pages["Deck"]


def test_a_page_with_no_layout_rule_keeps_its_text_beside_main(pumps, offline):
    offline.serve({"/sale": Answer(f"<section>Ends on Friday</section><main><h1>Sale</h1><p>{prose(1)}</p></main>")})
    assert "Ends on Friday" in texts(pumps(lambda name: pump(name, end='<a href="/sale">Sale</a>')))["sale"]


def test_a_timer_in_the_sites_footer_goes(pumps):
    pages = texts(pumps(lambda name: Answer(pump(name).body.replace("a shed", f"{NAMES.index(name)} ms"))))
    assert "Made in" not in pages["Deck"]


@pytest.mark.parametrize(("excerpt", "stays"), [(prose("Deck", 9), False), ("It leaks after a year of use.", True)])
def test_a_teaser_goes_only_if_it_repeats_the_page_that_it_links_to(pumps, excerpt, stays):
    teaser = f'<div><h3><a href="/Deck">Deck pump</a></h3><p>{excerpt}</p><p>3 May 2025</p></div>'
    pages = texts(pumps(lambda name: pump(name, below=teaser * (name == "Fuel"))))
    assert (excerpt in pages["Fuel"]) == stays


@pytest.mark.parametrize(("marks", "stays"), [('title="Last update"', False), ('title="Launch"', True)])
def test_a_bare_date_goes_only_if_its_markup_calls_it_that_of_a_change(pumps, marks, stays):
    pages = texts(pumps(lambda name: pump(name, below=f"<div {marks}>{NAMES.index(name) + 1} May 2025</div>")))
    assert ("2 May 2025" in pages["Deck"]) == stays


def test_pages_that_differ_only_in_restored_text_are_not_merged(pumps, offline):
    link = '<a href="/Deck-2">Deck pump</a>'
    offline.serve({"/Deck-2": pump("Deck", end=link, below="<div>Model 2</div>")})
    result = pumps(lambda name: pump(name, end=link))
    assert "Model 2" in texts(result)["Deck-2"]
    assert "Deck" in texts(result)


def test_a_repeat_run_finds_no_change_in_restored_text_and_reports_an_edit_of_it(server, crawl):
    def page(name, price=9):
        return pump(name, below=f"<div>Price: {price}</div>" * (name == "Fuel"))

    server.serve(site(page))
    crawl()
    assert json.loads(crawl().text("changes.json"))["modified"] == []
    server.serve({"/Fuel": page("Fuel", price=11)})
    [change] = json.loads(crawl().text("changes.json"))["modified"]
    assert "-Price: 9\n+Price: 11" in change["diff"]


def test_explain_does_not_call_restored_text_left_out(pumps, command):
    pumps(lambda name: pump(name, below="<div>Recalled</div>" * (name == "Fuel")))
    shown = command("explain", "out", "/Fuel", "--dropped").stdout
    assert "[rest-of-main]\n  Our workshop" in shown
    assert "Recalled" not in shown


def test_a_heading_that_says_more_than_the_title_reaches_the_full_text(pumps):
    result = pumps(lambda name: Answer(pump(name).body.replace("<h1>Fuel pump", "<h1>Half price until May")))
    assert "\n## Half price until May\n" in result.text("llms-full.txt")
    assert "## Deck pump" not in result.text("llms-full.txt")


PLANTS = (
    "<p>Recalled: {}.</p>",
    '<div class="badge">{}</div>',
    '<div class="nav">See <a href="https://parts.example/a">{}</a></div>',
    "<p>Updated 3 March 2024: {} leaks.</p>",
    "<div><table><tr><th>Seal<td>{}</table></div>",
    "<div><pre>prime {}</pre></div>",
    '<blockquote><p>It held.</p><footer><a href="https://notes.example/">{}</a></footer></blockquote>',
    '<div><h3><a href="/Deck">Deck pump</a></h3><p>Unlike {}.</p></div>',
    '<ul class="menu"><li><a href="/Deck">{}</a></ul>',
    '<div><button>Why?</button><div class="hidden">{}</div></div>',
    '<aside><a href="https://notes.example/">{}</a></aside>',
    "<footer>Checked by {}</footer>",
)


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_planted_in_a_page_is_published(pumps, seed):
    """Every page gets a word of its own in one place that all share, and another in a place of its own."""
    pick = random.Random(seed)
    shared_place, shared_plant = pick.choice(PLACES), pick.choice(PLANTS)
    words = {name: ["".join(pick.choices("bdgklmnprstaeiou", k=12)) for _ in range(2)] for name in NAMES}

    def page(name):
        extra = dict.fromkeys(PLACES, "")
        extra[shared_place] += shared_plant.format(words[name][0])
        extra[pick.choice(PLACES)] += pick.choice(PLANTS).format(words[name][1])
        return pump(name, **extra)

    pages = texts(pumps(page))
    assert [(name, word) for name in NAMES for word in words[name] if word not in pages[name]] == []
