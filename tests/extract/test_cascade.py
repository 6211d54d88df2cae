"""Which rule of a style sheet wins, on a desktop screen."""

import pytest

from sitecrawl import convert
from sitecrawl.extract.css import media
from sitecrawl.extract.css.sheets import imports_of


def is_shown(css, attributes=""):
    body = f'<main id="m"><h1>Jug</h1><p>In stock. <span class="state md:off" {attributes}>Sold out</span></p></main>'
    page = convert(f'<!doctype html><html class="no-js"><style>{css}</style>{body}', url="https://a.example/")
    return "Sold out" in page.markdown


@pytest.mark.parametrize(
    "css",
    [
        ".state {display: none}",
        ".state {display: inline} .state {display: none}",
        "#m span {display: none} main p .state {display: inline}",
        ".state {display: none !important} #m .state {display: inline}",
        ".state {display: none} :where(#m) span {display: inline}",
        ".state {display: none} @layer base {#m .state {display: inline}}",
        "@layer a, b; @layer b {.state {display: none}} @layer a {.state {display: inline}}",
        "main {.state {display: none}}",
        ":where(main, nav) .state {display: none}",
        r".md\:off {@media (width >= 48rem) {display: none}}",
        "@supports (display: grid) {.state {DISPLAY : None}}",
        ".state:not(:focus-within) {display: none}",
    ],
)
def test_a_rule_that_hides_wins(css):
    assert not is_shown(css)


@pytest.mark.parametrize(
    "css",
    [
        ".state {display: none} .state {display: inline}",
        ".state {display: none} p > span.state {display: inline}",
        "@media print {.state {display: none}}",
        "@media (max-width: 600px) {.state {display: none}}",
        ".state::after {display: none}",
        ".sold .state {display: none}",
        ".state:hover {display: none}",
        ".state {display: none} p:hover .state {display: inline}",
        ".no-js .state {display: none}",
        ".state:unknown {display: none}",
        "/* .state {display: none} */",
        "{{{ ;; @ .state",
    ],
)
def test_a_rule_that_hides_does_not_apply(css):
    assert is_shown(css)


@pytest.mark.parametrize(("selector", "expected"), [(".highlight .k", "Fire"), (".highlight .key", "**Fire**")])
def test_a_highlighters_rule_for_a_token_makes_no_emphasis(selector, expected):
    html = f'<style>{selector} {{font-weight: bold}}</style><p class="highlight"><span class="k key">Fire</span></p>'
    assert convert(html, url="https://a.example/", content_selector="body").markdown == expected


def test_a_style_attribute_beats_a_sheet():
    assert is_shown("#m .state {display: none}", 'style="display: inline"')


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("", True),
        ("only screen and (min-width: 48em)", True),
        ("print, (orientation: landscape)", True),
        ("not all and (min-width: 1024px)", False),
        ("(600px <= width < 1000px)", False),
        ("(min-width: 990px) and (max-width: 1400px)", True),
        ("(prefers-color-scheme: dark)", False),
        ("(min-resolution: 2dppx)", False),
    ],
)
def test_media_queries(query, holds):
    assert media.holds(query) == holds


def test_imports_are_resolved_and_those_for_print_are_left():
    text = '@import url(base.css); @import url("a/b.css") layer(x); @import "/c.css" screen; @import "p.css" print;'
    paths = ["/css/base.css", "/css/a/b.css", "/c.css"]
    assert imports_of(text, "https://a.example/css/site.css") == tuple(f"https://a.example{path}" for path in paths)
