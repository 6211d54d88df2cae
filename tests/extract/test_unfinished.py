"""The signs that scripts will add to a page, read from its HTML alone."""

import json

import pytest
from support.pages import html, prose

from sitecrawl.crawler.browser.trials import has_gained
from sitecrawl.extract.page import extract_page
from sitecrawl.models import Extraction

SCRIPT = '<script src="/a.js"></script>'
ARTICLE = f"<p>{prose('article', 200)}</p>"


def read(markup, head=SCRIPT, **how):
    body = html("Tides", head=head, main=f"<p>{prose('opening', 20)}</p>{markup}").body
    return extract_page(body, "https://a.example/", Extraction(), **how)


def tabs(second, panels="<div role=tabpanel id=one>Use pip.</div>"):
    first = "<button role=tab aria-selected=true aria-controls=one>Python</button>"
    return f"<div><div role=tablist>{first}{second}</div>{panels}</div>"


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Loading…</p>",
        "<div>Loading</div>",
        "<p>Wird geladen...</p>",
        "<p>Loading prices, please wait.</p>",
        "<h2>Loading…</h2>",
        "<ul><li>Fetching results...</li></ul>",
        "<table><tr><th>Port<th>Height<tr><td colspan=2>Loading...</table>",
        '<div class="card-skeleton"></div>',
        "<div aria-busy=true></div>",
        "<div role=progressbar></div>",
        "<div v-cloak>{{ height }}</div>",
    ],
)
def test_a_placeholder_beside_text_is_a_sign(markup):
    assert read(markup).unfinished == "its content holds a placeholder"


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Loading cargo is slow.</p>",
        "<p>Please wait for the pilot.</p>",
        "<h2>Loading</h2><p>Heavy goods go low.</p>",
        "<ul><li>loading</li><li>ready</li></ul>",
        "<pre>Loading...</pre>",
        "<p><code>Loading...</code></p>",
        '<img class="loading" src="/a.png" alt="A chart">',
        "<div role=progressbar aria-valuenow=40></div>",
        "<p>Write {{ height }} in the template.</p>",
        f'<div class="loader">{ARTICLE}</div>',
    ],
    ids=lambda markup: markup[:40],
)
def test_content_that_only_resembles_a_placeholder_is_no_sign(markup):
    assert not read(markup).unfinished


@pytest.mark.parametrize(("kind", "is_a_sign"), [("button", True), ("submit", False)])
def test_a_button_after_a_list_in_a_form_is_a_sign_unless_it_submits(kind, is_a_sign):
    rows = "".join(f'<li><a href="/{n}">Tide</a> {prose(n)}</li>' for n in range(3))
    assert bool(read(f"<form><ul>{rows}</ul><button type={kind}>Mehr</button></form>").unfinished) == is_a_sign


def test_a_placeholder_outside_the_content_is_no_sign():
    assert not read("</main><footer><p>Loading…</p></footer>").unfinished


@pytest.mark.parametrize("markup", ["<p>Loading…</p>", f"<div hidden>{ARTICLE}</div>"], ids=["placeholder", "hidden"])
def test_a_page_without_scripts_is_finished(markup):
    assert not read(markup, head="").unfinished


@pytest.mark.parametrize("attributes", ["hidden", 'style="display: none"', "hidden role=article"])
def test_a_hidden_article_is_a_sign(attributes):
    assert read(f"<div {attributes}>{ARTICLE}</div>").unfinished == "most of its text is hidden"


@pytest.mark.parametrize(
    "markup",
    [
        f"<div hidden role=dialog>{ARTICLE}</div>",
        f'<div hidden class="cookie-notice">{ARTICLE}</div>',
        f'<div hidden><p><a href="/a">{prose("links", 200)}</a></p></div>',
        "<div hidden><p>Thank you for writing.</p></div>",
        f"{ARTICLE}<div hidden><p>{prose('aside')}</p></div>",
    ],
    ids=["dialog", "cookie notice", "links", "short", "less than is shown"],
)
def test_other_hidden_text_is_no_sign(markup):
    assert not read(markup).unfinished


@pytest.mark.parametrize(
    "second_tab",
    ["<button role=tab aria-controls=two>Rust</button>", '<a role=tab href="javascript:void(0)">Rust</a>'],
    ids=["button", "link to nowhere"],
)
def test_a_tab_with_no_panel_is_a_sign(second_tab):
    assert read(tabs(second_tab)).unfinished.endswith("not in the HTML: Rust")


@pytest.mark.parametrize(
    "second_tab",
    [
        '<a role=tab href="/rust">Rust</a>',
        '<a role=tab href="#/rust">Rust</a>',
        "<button role=tab disabled>Rust</button>",
    ],
    ids=["link", "route", "disabled"],
)
def test_a_tab_that_the_browser_would_not_open_is_no_warning(second_tab):
    assert not read(tabs(second_tab)).unfinished


def test_a_tab_whose_panel_is_hidden_is_no_warning():
    panels = "<div role=tabpanel id=one>Use pip.</div><div role=tabpanel id=two hidden>Use cargo.</div>"
    assert not read(tabs("<button role=tab aria-controls=two>Rust</button>", panels)).unfinished


def test_a_rendered_page_does_not_ask_for_the_browser():
    assert not read(tabs("<button role=tab>Rust</button>"), is_rendered=True).unfinished


def test_late_text_is_a_gain_though_it_has_no_new_word():
    assert has_gained(read(f"{ARTICLE}<p>Loading…</p>"), read(f"{ARTICLE}<p>{prose('late')}</p>"))


def test_a_placeholder_that_gives_way_to_nothing_is_no_gain():
    assert not has_gained(read("<p>Loading…</p>"), read(""))


@pytest.mark.parametrize(
    "markup",
    [
        '<button aria-expanded="false" aria-controls="a">Is there parking?</button><div id="a" hidden></div>',
        '<div><h3><button aria-expanded="false">Is there parking?</button></h3></div>',
        '<div><button aria-expanded="false">Is there parking?</button><div hidden></div></div>',
        "<fee-table></fee-table>",
    ],
)
def test_an_empty_panel_or_custom_element_is_a_sign(markup):
    assert read(markup).unfinished.endswith("is empty")


@pytest.mark.parametrize(
    "markup",
    [
        '<button aria-expanded="false" aria-controls="a">Is there parking?</button><div id="a" hidden>Yes.</div>',
        '<button aria-expanded="false" aria-haspopup="menu" aria-controls="a">Copy as</button><div id="a"></div>',
        '<ion-icon name="star"></ion-icon>',
        "<svg:fee-table></svg:fee-table>",
        "<h2>Fees <copy-link></copy-link></h2>",
        "<ul><li>Clay<li>Slip</ul><button>Print</button>",
    ],
)
def test_a_filled_panel_a_menu_or_an_icon_is_no_sign(markup):
    assert not read(markup).unfinished


def test_a_button_after_a_list_of_links_is_a_sign():
    assert (
        "button" in read('<ul><li><a href="/a">A</a><li><a href="/b">B</a></ul><p><button>Más</button></p>').unfinished
    )


def faq(question, answer):
    entity = {"@type": "Question", "name": question, "acceptedAnswer": {"@type": "Answer", "text": answer}}
    return f'<script type="application/ld+json">{json.dumps({"@type": "FAQPage", "mainEntity": [entity]})}</script>'


def test_an_answer_that_only_faq_data_holds_follows_its_question():
    page = read(f"<h3>Is there parking?</h3><h3>Other</h3>{faq('Is there parking?', '<p>Four <b>spaces</b>.</p>')}")
    assert "### Is there parking?\n\nFour spaces.\n\n### Other" in page.markdown


@pytest.mark.parametrize(("markup", "times"), [("<h3>Parking?</h3><p>Four spaces.</p>", 1), ("", 0)])
def test_faq_data_adds_no_answer_that_is_shown_or_whose_question_is_not(markup, times):
    assert read(markup + faq("Parking?", "Four spaces.")).markdown.count("Four spaces.") == times


def test_a_filled_slot_loses_its_default_and_an_empty_one_keeps_it():
    shadow = (
        '<template shadowrootmode="open"><p><slot name="price">on request</slot>, <slot>no notes</slot></p></template>'
    )
    assert read(f'<pot-card>{shadow}<span slot="price">£24</span></pot-card>').markdown.endswith("£24, no notes")
