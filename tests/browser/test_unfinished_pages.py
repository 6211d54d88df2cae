"""Pages that scripts finish, in real Chromium. The tests share three crawls."""

import json
import time
from typing import NamedTuple

import pytest
from support.command import Result
from support.forks import run_fork
from support.pages import html, pages, prose
from support.server import Answer, Server

from sitecrawl.crawler.browser.trials import PAGES_TRIED

# The fixtures that start processes are this module's own, so conftest.py does not mark these tests.
pytestmark = pytest.mark.slow

LATE = prose("late")
TABS = """<form action="/sent"><div role=tablist>
    <button type=button role=tab aria-selected=true>Python</button>
    <button type=button role=tab>Rust</button>
    <a role=tab href="javascript:void(0)">Go</a>
    <button role=tab>Submit</button>
    <button><span role=tab>Inside</span></button>
    <a role=tab href="/elsewhere">Link</a>
    <a role=tab href="#/route">Route</a>
    <button type=button role=tab onclick="location.href = location.origin + '/left'">Leave</button>
    </div><div role=tabpanel id=panel>Install it for Python.</div></form>"""
SWITCH_TABS = """for (const tab of document.querySelectorAll('[role=tab]')) tab.addEventListener('click', () => {
    fetch('/clicked/' + tab.textContent); panel.textContent = `Install it for ${tab.textContent}.` })"""


class Crawl(NamedTuple):
    result: Result
    requested: list

    def markdown(self, url):
        return self.result.records("pages.jsonl")[url]["markdown"]


def scripted(title, markup, script):
    return html(title, main=f"<p>{prose(title)}</p>{markup}<script>{script}</script>")


def fills(title, markup):
    return scripted(title, "<div id=slot><p>Loading…</p></div>", f"slot.innerHTML = {json.dumps(markup)}")


def crawled(folders, site, *flags):
    root = folders.mktemp("unfinished")
    with Server() as server:
        server.serve(site)
        result = Result(*run_fork(["crawl", server.origin, "-o", "out", *flags], root), root / "out")
        return Crawl(result, server.targets)


@pytest.fixture(scope="module")
def auto(tmp_path_factory):
    """With the default --js. Each folder has a layout of its own."""

    def stuck(title):
        # It takes the placeholder away and adds nothing.
        script = f"<script>fetch('/ran/{title}'); slot.remove()</script>"
        content = f"<h1>{title}</h1><p>{prose(title)}</p><p id=slot>Loading…</p>"
        return Answer(f'<title>{title}</title><div id="shop"><article class="ware">{content}</article></div>{script}')

    site = {
        "/placeholder": fills("Placeholder", f"<p>{LATE}</p>"),
        "/hidden": scripted("Hidden", f"<div id=rest hidden><p>{prose('rest', 200)}</p></div>", "rest.hidden = false"),
        "/static": scripted("Static", "", "fetch('/ran-static')"),
        "/tabs": scripted("Tabs", TABS, SWITCH_TABS),
        **{f"/shop/{name}": stuck(name) for name in ("rope", "sail", "oar", "pump", "flag", "lamp")},
    }
    late = site["/shop/flag"]
    site["/shop/flag"] = lambda seen: time.sleep(0.5) or late
    return crawled(tmp_path_factory, {"/": html("Home", site), **site})


@pytest.fixture(scope="module")
def always(tmp_path_factory):
    more = json.dumps(f'<p>{LATE}</p><p><a href="/found-late">The next chapter</a></p>')
    on_sight = f"new IntersectionObserver(([seen]) => seen.isIntersecting && (end.innerHTML = {more})).observe(end)"
    long = scripted("Long", '<div style="height: 5000px"></div><div id=end></div>', on_sight)
    site = {"/": long, "/found-late": scripted("Tabs", TABS, SWITCH_TABS)}
    return crawled(tmp_path_factory, site, "--js", "always")


@pytest.fixture(scope="module")
def never(tmp_path_factory):
    with Server() as other:
        frames = f'<iframe src="/framed"></iframe><iframe src="{other.origin}/advert"></iframe>'
        home = html("Home", ["/placeholder"], main=f"<p>{prose('Home')}</p>{frames}")
        return crawled(
            tmp_path_factory, {"/": home, "/placeholder": fills("Half", LATE), **pages("/framed")}, "--no-js"
        )


def test_a_page_with_a_placeholder_is_rendered(auto):
    assert auto.markdown("/placeholder").endswith(f"{prose('Placeholder')}\n\n{LATE}")


def test_text_that_a_script_reveals_is_published(auto):
    assert prose("rest", 200) in auto.markdown("/hidden")


def test_a_finished_page_with_scripts_is_not_rendered(auto):
    assert "/static" in auto.result.sitemap
    assert "/ran-static" not in auto.requested


def test_a_layout_that_gains_nothing_stops_being_rendered(auto):
    assert sum(path.startswith("/ran/") for path in auto.requested) == PAGES_TRIED


def test_pages_that_gain_nothing_are_all_published(auto):
    assert sum(path.startswith("/shop/") for path in auto.result.sitemap) == 6


def test_the_trial_takes_the_first_pages_by_url_and_names_the_others(auto):
    assert sorted(path for path in auto.requested if path.startswith("/ran/")) == ["/ran/flag", "/ran/lamp", "/ran/oar"]
    assert "/shop/pump" in auto.result.stderr.partition("Not rendered")[2]


def test_a_tab_with_no_panel_has_its_page_rendered(auto):
    assert "Install it for Rust." in auto.markdown("/tabs")


def test_text_that_loads_on_scrolling_is_published(always):
    assert LATE in always.markdown("/")


def test_a_link_that_loads_on_scrolling_is_followed(always):
    assert "/found-late" in always.result.sitemap


@pytest.mark.parametrize("label", ["Python", "Rust", "Go"])
def test_each_tab_s_panel_is_published_under_its_label(always, label):
    assert f"**{label}**\n\nInstall it for {label}." in always.markdown("/found-late")


@pytest.mark.parametrize("label", ["Submit", "Inside", "Link", "Route"])
def test_a_tab_that_submits_or_navigates_is_not_clicked(always, label):
    assert "/clicked/Rust" in always.requested
    assert f"/clicked/{label}" not in always.requested


def test_a_tab_s_script_cannot_leave_the_page(always):
    assert always.result.outcomes["/found-late"] == "published"
    assert "/left" not in always.requested


def test_without_a_browser_an_unfinished_page_is_published_with_a_warning(never):
    assert prose("Half") in never.markdown("/placeholder")
    assert "/placeholder" in never.result.stderr.partition("text may be missing")[2]


def test_a_frame_of_the_same_site_is_followed(never):
    assert "/framed" in never.result.sitemap


def test_a_frame_of_another_site_is_no_link(never):
    assert "/advert" not in never.result.outcomes
