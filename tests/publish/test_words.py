"""The name, the summary, and the titles and notes of pages."""

from collections import Counter

import pytest
from support.pages import html, prose

from sitecrawl import convert
from sitecrawl.models import Page
from sitecrawl.publish.outline.identity import site_name, site_summary
from sitecrawl.publish.outline.labels import as_name, is_a_widget, readable
from sitecrawl.publish.outline.notes import NoteWriter, descriptions_of, to_the_point
from sitecrawl.rules.titles import own_title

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
    summary = site_summary("Pilot", home, home.markdown, [])
    assert summary.text == definition
    assert summary.rule == "definition"
    assert summary.source == home.url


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


@pytest.mark.parametrize("label", ["Menus and dialogs", "Shopping", "Marching", "Copyrights explained", "3.11"])
def test_a_name_that_is_like_a_caption_or_a_month_stays(label):
    assert as_name(label) == label


@pytest.mark.parametrize("caption", ["Recent posts", "Tags:", "Other versions", "Next topic"])
def test_a_widget_is_known_by_its_caption(caption):
    assert is_a_widget(caption)


@pytest.mark.parametrize("caption", ["Recent changes to the API", "Tags and filters", "Next steps"])
def test_a_chapter_is_no_widget(caption):
    assert not is_a_widget(caption)


@pytest.mark.parametrize(("folder", "name"), [("02-api_keys", "API keys"), ("404-pages", "404 pages"), ("02", "02")])
def test_a_folder_loses_only_the_number_that_sorts_it(folder, name):
    assert readable(folder) == name


def test_a_name_that_only_begins_like_a_generic_title_stays():
    assert site_name(Page(HOME, title="Home Assistant"), Counter(), []).text == "Home Assistant"


def test_the_name_is_the_heading_where_titles_have_its_slug():
    home = Page(HOME, title="tide-tables 1.0", heading="Tide Tables")
    assert site_name(home, Counter({"tide-tables 1.0": 9}), []).text == "Tide Tables"


@pytest.mark.parametrize(
    ("description", "summary"),
    [
        pytest.param("Charts for small boats. Copyright 2020 Ann.", "Charts for small boats.", id="fine print"),
        pytest.param("Pilot is a checker of licences.", "Pilot is a checker of licences.", id="a definition"),
        pytest.param("a chart plotter for small boats:", "A chart plotter for small boats.", id="a lead-in"),
        pytest.param("npm packages for small boats", "npm packages for small boats", id="a name in lower case"),
    ],
)
def test_the_summary_is_tidied(description, summary):
    assert site_summary("Pilot", Page(HOME, description=description), "", []).text == summary


@pytest.mark.parametrize(
    ("description", "rule"),
    [
        ("Minima: a simple theme for writers.", "tagline"),
        ("charts, boats, tides, harbours", "tagline"),
        ("Pilot: charts, tides and routes for small boats.", "description"),
    ],
)
def test_a_tagline_beats_only_a_themes_description_or_keywords(description, rule):
    home = Page(HOME, description=description, tagline="Find your way at sea")
    assert site_summary("Pilot", home, "", []).rule == rule


@pytest.mark.parametrize(
    "source", ["![Logo](logo.png)", "<div align=center>", "{% include top %}", "Tides¶", "[[toc]]"]
)
def test_source_code_is_no_description(source):
    assert descriptions_of(Page(HOME, description=source)) == []


def test_a_description_may_mention_code():
    assert descriptions_of(Page(HOME, description="Write {name} for a value.")) == ["Write {name} for a value."]


@pytest.mark.parametrize(
    "text",
    [
        "Welcome aboard! Tides rise twice a day.",
        "Tides rise twice a day. For more, ask the harbour master.",
        "Tides rise twice a day. Kinds: spring neap",
    ],
)
def test_a_note_loses_its_preamble_and_its_pointers(text):
    assert to_the_point(text) == "Tides rise twice a day."


@pytest.mark.parametrize("text", ["High tides come twice a day.", "Tides rise. Seeing them takes hours."])
def test_a_sentence_that_only_begins_like_those_stays(text):
    assert to_the_point(text) == text


def note_for(title, **facts):
    return NoteWriter([]).note(Page(HOME, title=title, **facts), title).text


@pytest.mark.parametrize(("title", "is_kept"), [("Tides", False), ("Licence", True)])
def test_a_licence_is_the_note_only_of_the_page_about_it(title, is_kept):
    licence = "This program is free software; you can share it."
    assert note_for(title, openings=[licence]) == (licence if is_kept else "")


@pytest.mark.parametrize(("first", "is_kept"), [("These differ by coast.", False), ("It is wise to look.", True)])
def test_a_paragraph_that_refers_back_is_passed_over(first, is_kept):
    second = "Water rises twice a day."
    assert note_for("Tides", openings=[first, second]) == (first if is_kept else second)


@pytest.mark.parametrize(
    ("description", "is_kept"),
    [("Getting started", False), ("Water rises twice a day, and falls as", False), ("When the water rises.", True)],
)
def test_a_description_that_is_a_label_or_is_broken_off_is_passed_over(description, is_kept):
    opening = "Water rises twice a day, and falls as often."
    assert note_for("Tides", description=description, openings=[opening]) == (description if is_kept else opening)
