"""Where a page leads, and what its menus and breadcrumbs say of its site."""

import pytest
from support.pages import prose

from sitecrawl.extract.links import Base, file_labels
from sitecrawl.extract.page import extract_page
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Extraction
from sitecrawl.scope.preview import PreviewMap

SITE = "https://a.example"
URL = f"{SITE}/docs/refit?v=1"


def base():
    return Base(URL, PreviewMap("", ""), has_routes=False)


def read(markup):
    return extract_page(f"<title>Refit</title>{markup}<main><h1>Refit</h1><p>{prose(1)}</p></main>", URL, Extraction())


def items(*labels):
    return "".join(f'<li><a href="/{number}">{label}</a></li>' for number, label in enumerate(labels))


@pytest.mark.parametrize(
    ("reference", "target"),
    [
        ("hull", f"{SITE}/docs/hull"),
        ("../_static/a.png", f"{SITE}/_static/a.png"),
        ("?v=2", f"{SITE}/docs/refit?v=2"),
        ("https:?v=2", f"{SITE}/docs/refit?v=2"),
        ("#keel", f"{URL}#keel"),
        ("hull#the keel", f"{SITE}/docs/hull#the%20keel"),
    ],
)
def test_a_reference_is_resolved_as_a_browser_does_it(reference, target):
    assert base().target(reference) == target


@pytest.mark.parametrize(
    "markup",
    [
        "<div onclick=\"location.href='/hull'\">Hull</div>",
        '<select><option value="/hull">Hull</select>',
        '<iframe src="/hull"></iframe>',
    ],
)
def test_a_click_a_choice_or_a_frame_may_lead_to_a_page(markup):
    assert read(markup).links == [f"{SITE}/hull"]


@pytest.mark.parametrize(
    "markup",
    [
        "<div onclick=\"location.href='/hull/' + id\">Hull</div>",
        '<form><select name="folder"><option value="/hull">Hull</select></form>',
        '<iframe src="https://b.example/hull"></iframe>',
    ],
    ids=["a computed address", "a form's data", "another site's frame"],
)
def test_what_only_resembles_a_link_leads_nowhere(markup):
    assert read(markup).links == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Tide tables (PDF, 2 MB)", ["Tide tables"]),
        ("Tide tables (2026)", ["Tide tables (2026)"]),
        ("Download the PDF here", []),
        ("Download the tide tables", ["Download the tide tables"]),
    ],
)
def test_a_files_label_is_what_its_link_says_of_its_subject(text, labels):
    found = file_labels(Tree(f'<a href="/tides.pdf">{text}</a>'), base())
    assert [label for _, label in found] == labels


@pytest.mark.parametrize(
    ("label", "kept"), [("Hull (opens in a new tab)", "Hull"), ("Hull (open boats)", "Hull (open boats)")]
)
def test_a_menus_label_loses_only_a_hint_for_screen_readers(label, kept):
    [menu] = read(f"<nav><ul>{items(f'<span>{label}</span>', 'Mast')}</ul></nav>").menus
    assert [text for _, text, _ in menu] == [kept, "Mast"]


@pytest.mark.parametrize(("label", "is_a_menu"), [("Next page:", False), ("Next steps", True)])
def test_a_bar_that_turns_the_page_is_no_menu(label, is_a_menu):
    assert bool(read(f"<nav><ul>{items('Hull', label)}</ul></nav>").menus) == is_a_menu


def test_breadcrumbs_lose_their_separators_and_end_above_the_page():
    trail = '<ol class="breadcrumb"><li><a href="/">Yard</a> » <li>/ Oak / Fir<li>Refit</ol>'
    assert read(trail).trail == [("Yard", f"{SITE}/"), ("Oak / Fir", None)]


@pytest.mark.parametrize(("heading", "is_listed"), [("See also", False), ("Reference", True)])
def test_an_index_does_not_list_the_pages_that_it_only_refers_to(heading, is_listed):
    more = f'<h2>{heading}</h2><ul><li><a href="/ropes">Ropes</a></ul>'
    html = f"<main><h1>Refit</h1><ul>{items('Hull', 'Mast', 'Keel')}</ul>{more}</main>"
    labels = [label for _, label, _ in extract_page(html, URL, Extraction()).contents]
    assert "Hull" in labels
    assert ("Ropes" in labels) == is_listed
