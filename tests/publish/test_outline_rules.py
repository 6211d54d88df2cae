"""Sections, titles and notes, made from converted pages with no crawl."""

from types import SimpleNamespace

import pytest
from support.pages import html, items, meta, prose

from sitecrawl import convert
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import labelled_kind
from sitecrawl.publish.outline.naming import PageNamer
from sitecrawl.publish.outline.sections import sections_of
from sitecrawl.publish.outline.structure import arrange_pages

ORIGIN = "https://a.example"


def outline(site):
    """The entries of each section. `site` has the HTML of each path but the start page."""
    pages, menus = [], {}
    for number, (path, text) in enumerate({"/": html("Home").body, **site}.items()):
        facts = convert(text, url=ORIGIN + path)
        menus |= (own := {repr(menu): menu for menu in facts.menus})
        pages.append(SimpleNamespace(url=facts.url, facts=facts, depth=min(number, 1), document=number, menus=own))
    naming, hints = PageNamer(lambda: pages, 1), StructureHints(lambda url: None)
    for page in pages:
        hints.add(naming.entry(page), page, labelled_kind(page, 1).kind)
    return {each.name: each.entries for each in sections_of(arrange_pages(hints, menus.items(), [], ()))}


def paths_in(site):
    return {name: [entry.url.removeprefix(ORIGIN) for entry in entries] for name, entries in outline(site).items()}


def first_entry(site):
    return outline(site)["Overview"][1]


def with_sidebar(groups):
    sidebar = "<aside>" + "".join(f"<h3>{name}</h3>{items(*paths)}" for name, paths in groups.items()) + "</aside>"
    return {path: html(path, head=sidebar).body for paths in groups.values() for path in paths}


def post(path, date, head=""):
    dated = f'<meta property="og:type" content="article"><meta property="article:published_time" content="{date}">'
    return html(path, head=dated + head).body


def test_a_caption_over_one_page_is_a_section_beside_a_larger_one():
    groups = {"Sailing": ["/z", "/b"], "Anchoring": ["/y"]}
    assert paths_in(with_sidebar(groups)) == {"Overview": ["/"], **groups}


def test_captions_that_each_have_one_page_are_no_sections():
    groups = {"Sailing": ["/z"], "Anchoring": ["/y"], "Mooring": ["/x"]}
    assert paths_in(with_sidebar(groups)) == {"Overview": ["/", "/z", "/y", "/x"]}


def test_a_tab_that_is_current_on_every_post_does_not_make_them_a_manual():
    tabs = f'<aside><ul><li class="active">Contents</li><li>About</li></ul>{items("/tags", "/feed")}</aside>'
    site = {f"/p{day}": post(f"/p{day}", f"2025-04-0{day}", tabs) for day in (1, 2, 3)}
    assert [path for paths in paths_in(site).values() for path in paths] == ["/", "/p3", "/p2", "/p1"]


def test_a_blogs_categories_are_its_sections_however_large_or_small():
    names = ["Hulls"] * 14 + ["Masts", "Masts", "Ropes"]
    site = {
        f"/p{n}": post(f"/p{n}", f"202{n % 2}-04-02", f'<meta property="article:section" content="{name}">')
        for n, name in enumerate(names)
    }
    assert set(outline(site)) == {"Overview", "Hulls", "Masts", "Ropes"}


def test_the_heading_replaces_a_title_that_is_only_a_version():
    page = f"<title>2.1.0</title><main><h1>Pilot 2.1.0</h1><p>{prose(1)}</p></main>"
    assert first_entry({"/new": page}).title == "Pilot 2.1.0"


@pytest.mark.parametrize(("pages", "note"), [(3, "Downloads; Hull 0; Mast 0"), (4, "Hull 0; Mast 0")])
def test_a_note_leaves_out_a_heading_that_many_pages_have(pages, note):
    parts = "<h2>Downloads</h2><pre>a</pre><h2>Hull {0}</h2><pre>b</pre><h2>Mast {0}</h2><pre>c</pre>"
    assert first_entry({f"/{n}": html(f"Boat {n}", main=parts.format(n)).body for n in range(pages)}).note == note


def test_descriptions_that_a_generator_copied_from_the_pages_come_last():
    main = "<h2>Hull</h2><pre>oak</pre><h2>Mast</h2><pre>fir</pre>"
    site = {
        f"/{name}": html(name, head=meta("description", f"{name}Hull1oak Mast1fir."), main=main).body
        for name in ("Cutter", "Ketch", "Yawl")
    }
    assert first_entry(site).note == "Hull; Mast"
