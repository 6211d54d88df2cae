"""The name, the summary, and the titles and notes of pages."""

from collections import Counter

import pytest
from support.pages import html, meta, prose
from support.server import Answer

from sitecrawl import convert
from sitecrawl.models import Page
from sitecrawl.publish.outline.identity import site_name, site_summary
from sitecrawl.publish.outline.labels import as_name
from sitecrawl.rules.titles import own_title

DISHES = ["Soup", "Stew", "Bread", "Pie", "Tea"]
HOME = "https://a.example/"


@pytest.mark.parametrize(
    "label", ["Menu Close", "Section Navigation", "Views", "Cart", "03", "March 2026", "Copyright © 1997", "☰"]
)
def test_a_control_a_caption_or_a_month_names_no_section(label):
    assert as_name(label) == ""


@pytest.mark.parametrize(("label", "name"), [("🚀 Guides ▸", "Guides"), ("Part II. C++", "C++"), ("2026", "2026")])
def test_a_name_loses_its_decoration(label, name):
    assert as_name(label) == name


@pytest.mark.parametrize(
    "title", ["Home | Pilot", "Pilot - Home", "Top (Pilot)", "Welcome to Pilot’s documentation!", "— Pilot"]
)
def test_the_name_is_the_sites_alone(title):
    assert site_name(Page(HOME, title=title), Counter(), []).text == "Pilot"


@pytest.mark.parametrize(
    ("title", "heading", "own"),
    [
        ("Tides (Pilot)", "", "Tides"),
        ("Tides [Pilot]", "", "Tides"),
        ("Read a chart — read_chart • Pilot", "Read a chart", "Read a chart — read_chart"),
    ],
)
def test_a_title_loses_the_sites_name_and_keeps_a_functions(title, heading, own):
    assert own_title(title, heading, {"Pilot"}, knows_the_site=True) == own


@pytest.mark.parametrize(
    "first", ["Release 4.2 came out in March.", "48 results - showing 1 to 12.", "Licensed under the MIT licence."]
)
def test_the_summary_says_what_the_thing_is(first):
    definition = "Pilot is a library that draws charts for small boats."
    home = convert(html("Pilot", main=f"<p>{first}</p><p>{definition}</p>").body, url=HOME)
    assert site_summary("Pilot", home, home.markdown, []) == (definition, "definition", home.url)


def test_notes_say_what_each_page_is_for(server, crawl):
    reefing = "Reefing makes a sail smaller in a rising wind."
    site = {
        "/echo": html("How to reef", head=meta("description", "How to reef."), main=f"<p>{reefing}</p>"),
        "/digest": html("Digest", main=f"<p>{prose(1, 15)}</p><p>{reefing}</p>"),
        "/chatty": html("Knots", main="<p>Let's learn by example. A bowline makes a loop that will not slip.</p>"),
        "/late": html("Kedge", main="<p>Boats run aground on most days.</p><p>A kedge is a light second anchor.</p>"),
        "/manual": html("moor(1)", main=f"<h2>NAME</h2><p>moor - tie a boat up</p><h2>OPTIONS</h2><p>{prose(2)}</p>"),
        "/parts": html("Recipes", main="".join(f"<h2>{name}</h2><p>{prose(name, 20)}</p>" for name in DISHES)),
        "/pointer": html("Tides", main="<p>Tides are the daily rise of the sea. See the tables for details.</p>"),
        "/bare": html("Flags", main="<h2>Alpha</h2><pre>A</pre><h2>Bravo</h2><pre>B</pre><h2>Charlie</h2><pre>C</pre>"),
    }
    server.serve({"/": html("Home", site), **site})
    notes = {path: record["description"] for path, record in crawl().records("pages.jsonl").items() if path != "/"}
    assert notes == {
        "/echo": reefing,
        "/digest": prose(1, 15),
        "/chatty": "A bowline makes a loop that will not slip.",
        "/late": "A kedge is a light second anchor.",
        "/manual": "Tie a boat up",
        "/parts": prose(DISHES[0], 20),
        "/pointer": "Tides are the daily rise of the sea.",
        "/bare": "Alpha; Bravo; Charlie",
    }


@pytest.mark.parametrize(
    ("lead_in", "openings"),
    [
        ("Ce cours vous donne les bases des données relationnelles afin de :", []),
        ("Ce cours aborde les trois grands thèmes des bases relationnelles :", ["relationnelles."]),
    ],
)
def test_a_lead_in_is_an_opening_only_if_it_reads_alone(lead_in, openings):
    page = convert(html("Cours", main=f"<p>{lead_in}</p><ul><li>Un</li></ul>").body, url="https://a.example/")
    assert [text.split()[-1] for text in page.openings] == openings


def test_a_checkbox_s_label_is_no_opening():
    label = '<p><input type="checkbox" id="c"><label for="c">Tell me about courses for my crew.</label></p>'
    page = convert(html("Contact", main=f"{label}<p>{prose(1, 15)}</p>").body, url="https://a.example/")
    assert page.openings == [prose(1, 15)]


def test_the_heading_replaces_a_title_that_is_the_pages_id(server, crawl):
    page = Answer(f"<title>knots:reef_knot</title><main><h1>The reef knot</h1><p>{prose(1)}</p></main>")
    server.serve({"/": html("Home", ["/wiki?id=knots:reef_knot"]), "/wiki?id=knots:reef_knot": page})
    assert "- [The reef knot](" in crawl().text("llms.txt")


def test_a_menus_label_replaces_a_title_that_only_repeats_the_url(server, crawl):
    menu = '<aside><a href="/chat">Chat Application</a><a href="/b">Bravo</a></aside>'
    server.serve({"/": html("Home", head=menu), "/b": html("Buoys", head=menu)})
    server.serve({"/chat": Answer(f"<title>Chat</title>{menu}<main><p>{prose(1)}</p></main>")})
    assert [page["title"] for page in crawl().records("pages.jsonl").values()][1:] == ["Chat Application", "Buoys"]
