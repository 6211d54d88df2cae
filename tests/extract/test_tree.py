import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import sitecrawl.extract
from sitecrawl.extract.dom import make, select, set_attribute
from sitecrawl.extract.page import extract_page
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Extraction

HTML = """<!doctype html><div id=Top class="Side-Bar a,b"><p hidden>One<a href="#x)" rel="next prev">Two</a></p></div>
<svg><foreignObject></foreignObject><a xlink:href="/drawn"></a></svg><ul><li><ul><li>Inner</ul></ul>"""


@pytest.mark.parametrize(
    "selector",
    [
        "p, table",
        "nav p, div p",
        ".Side-Bar, .missing",
        "#Top > p[hidden]",
        "[class*=side-bar i]",
        "[class*='a,b'], [href$=')']",
        "a[rel~=prev]:not([download], nav *)",
        "*:is(nav, div):is(.missing, [id]) :is(a, button)",
        "li:has(> ol, > ul)",
        "div:not(:has(table, form))",
        "li:first-child",
        "foreignObject",
        "svg a[href]",
        "nav, :is(table, form) p, p:has(img)",
    ],
)
def test_a_narrowed_selector_finds_what_the_whole_one_does(selector):
    found, expected = ([node.html for node in kind(HTML).css(selector)] for kind in (Tree, LexborHTMLParser))
    assert found == expected


def test_what_the_page_lacks_is_left_out_of_a_selector():
    assert Tree(HTML).narrow("nav a, :is(table, div):not(form) > p, [role=main]") == "*:is(div):not(form) > p"


@pytest.mark.parametrize(
    "selector",
    [":is(div) a", ":where(#Top) a", ":has(> p) a", "body > :is(div) a", "p:has(a) :is(a)", "a:is(:is(div) *)"],
)
def test_a_function_matches_an_ancestor_above_the_parent(selector):
    tree = Tree(HTML)
    assert [node.text() for node in tree.css(selector)] == ["Two"]
    assert [node.text() for node in tree.css_as_written(selector)] == ["Two"]


def test_a_function_matches_an_earlier_sibling():
    assert Tree(HTML).css_first(":is(div) ~ ul")


def test_an_escaped_sign_in_a_class_is_no_combinator():
    assert Tree('<p class="a>">').css_as_written(r".a\>:not(b)")


def test_a_users_selectors_match_an_ancestor_above_the_parent():
    how = Extraction(content_selector=":is(main) p", remove_selector=(":is(main) b",))
    html = "<main><h2>Tides</h2><div><p>High <b>water</b></p></div></main>"
    assert extract_page(html, "https://example.com/a", how).markdown == "High"


def test_markup_that_a_step_adds_is_found():
    body = Tree(HTML).body
    assert not select(body, "table[role=grid], p.new")
    body.insert_child(make(body, "table", role="grid"), move=True)
    set_attribute(body.css_first("p"), "class", "new")
    assert [node.tag for node in select(body, "table[role=grid], p.new")] == ["p", "table"]


def test_no_step_sets_an_attribute_without_telling_the_tree():
    sources = Path(sitecrawl.extract.__file__).parent.rglob("*.py")
    setters = [path.name for path in sources if re.search(r"attr(?:ibute)?s\[.*\] = ", path.read_text("utf-8"))]
    assert setters == ["dom.py"]


def test_narrowing_changes_no_golden_page(monkeypatch):
    def read_all():
        files = sorted(Path(__file__).with_name("golden").glob("*.html"))
        return [extract_page(file.read_text("utf-8"), "https://example.com/a", Extraction()) for file in files]

    narrowed = read_all()
    monkeypatch.setattr(Tree, "narrow", lambda tree, selector: selector)
    assert narrowed
    assert narrowed == read_all()


@pytest.mark.parametrize("selector", ['[title="see :func(x)"]', "[title='see :func(x)']", r".a\31 :not(b)"])
def test_a_quoted_value_or_an_escape_opens_no_function(selector):
    assert Tree('<p class="a1" title="see :func(x)">').css_as_written(selector)
