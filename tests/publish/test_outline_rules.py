"""Sections, titles and notes, made from converted pages with no crawl."""

import json

import pytest
from support.pages import html, items, meta, prose

from sitecrawl import convert
from sitecrawl.options import PublishOptions
from sitecrawl.publish.outline import Source, build_outline
from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.kinds import labelled_kind
from sitecrawl.snapshot.run import StoredPage

ORIGIN = "https://a.example"


def whole_outline(site):
    """`site` has the HTML of each path. The start page is made up unless it is among them."""
    pages, menus = {}, {}
    for number, (path, text) in enumerate({"/": html("Home").body, **site}.items()):
        facts = convert(text, url=ORIGIN + path)
        own = {repr(menu): menu for menu in facts.menus}
        menus |= own
        pages[facts.url] = StoredPage(facts.url, min(number, 1), None, number + 1, facts, list(own), [])
    home = pages[f"{ORIGIN}/"].facts
    source = Source(
        host="a.example",
        folder_depth=0,
        pages=pages.values,
        facts_of=lambda url: pages[url].facts,
        kind_of=lambda page: labelled_kind(page, 0).kind,
        menus=lambda digests: [(digest, menus[digest]) for digest in digests],
        home_links=home.links,
        home_markdown=home.markdown,
    )
    return build_outline(source, EditorialRules(PublishOptions(), home.url), is_main=True)


def outline(site):
    """The entries of each section."""
    return {section.name: section.entries for section in whole_outline(site).sections}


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


@pytest.mark.parametrize(("pages", "note"), [(3, "Downloads; Hull 0; Mast 0"), (4, "")])
def test_a_note_leaves_out_a_heading_that_many_pages_have(pages, note):
    parts = "<h2>Downloads</h2><pre>a</pre><h2>Hull {0}</h2><pre>b</pre><h2>Mast {0}</h2><pre>c</pre>"
    assert first_entry({f"/{n}": html(f"Boat {n}", main=parts.format(n)).body for n in range(pages)}).note == note


def test_descriptions_that_a_generator_copied_from_the_pages_come_last():
    main = "<h2>Hull</h2><pre>oak</pre><h2>Mast</h2><pre>fir</pre><h2>Sail</h2><pre>flax</pre>"
    site = {
        f"/{name}": html(name, head=meta("description", f"{name}Hull1oak Mast1fir."), main=main).body
        for name in ("Cutter", "Ketch", "Yawl")
    }
    assert first_entry(site).note == "Hull; Mast; Sail"


def titles_in(site):
    return [entry.title for entries in outline(site).values() for entry in entries][1:]


def test_each_section_title_and_note_names_its_rule():
    section = whole_outline(with_sidebar({"Sailing": ["/z", "/b"], "Anchoring": ["/y", "/c"]})).sections[1]
    assert section.rule == "sidebars"
    assert section.entries[0].title_rule == "title"
    assert section.entries[0].note_rule == "first-sentences"


def test_views_is_a_section_among_named_groups():
    groups = {"Models": ["/a", "/b"], "Views": ["/c", "/d"], "Controllers": ["/e", "/f"]}
    assert paths_in(with_sidebar(groups)) == {"Overview": ["/"], **groups}


def test_views_is_no_section_beside_other_captions():
    assert list(outline(with_sidebar({"Namespaces": ["/a", "/b"], "Views": ["/c", "/d"]}))) == ["Overview"]


def test_breadcrumbs_in_json_ld_give_sections():
    def page(path, group):
        steps = [
            {"name": "Home", "item": f"{ORIGIN}/"},
            {"name": group},
            {"item": {"@id": ORIGIN + path, "name": path}},
        ]
        data = json.dumps({"@type": "BreadcrumbList", "itemListElement": steps})
        return html(path, head=f'<script type="application/ld+json">{data}</script>').body

    groups = {"Firing": ["/a", "/c"], "Glazing": ["/b", "/d"]}
    site = {path: page(path, group) for group, paths in groups.items() for path in paths}
    assert paths_in(site) == {"Overview": ["/"], **groups}


def test_a_menu_that_is_written_twice_is_read_once():
    menu = items(*(f"/p{number}" for number in range(9)))
    [lines] = convert(html("Home", head=f"<aside>{menu}{menu}</aside>").body, url=f"{ORIGIN}/").menus
    assert len(lines) == 9


def test_a_sidebars_links_to_the_previous_and_next_pages_give_no_order():
    names = ["layout", "factory", "deploy"]
    site = {
        "/tutorial/": html("Tutorial", main=f"<p>{prose(1)}</p>{items(*(f'/tutorial/{name}' for name in names))}").body
    }
    for before, name, after in zip(["", *names], names, [*names[1:], ""], strict=False):
        previous, following = items(f"/tutorial/{before}"), items(f"/tutorial/{after}")
        pager = f"<aside><ul><li>Previous: {previous}<li>Next: {following}</ul></aside>"
        site[f"/tutorial/{name}"] = html(name, head=pager).body
    assert [title for title in titles_in(site) if title in names] == names


def test_pages_with_one_title_are_told_apart_in_words():
    site = {
        f"/lib/{name}/shared": html("Shared", main=f"<p>{prose(name)}</p>").body for name in ("time-zones", "locales")
    }
    assert sorted(titles_in(site)) == ["Shared (Locales)", "Shared (Time zones)"]


def test_a_title_is_not_cut_down_to_a_number():
    site = {f"/r/{number}": f"<title>stock: recipes: {number}</title><p>{prose(number)}</p>" for number in range(4)}
    assert titles_in(site)[0] == "stock: recipes: 0"


def test_the_name_is_the_start_pages_before_what_most_titles_share():
    site = {f"/p{number}": html(f"Topic {number} - Clay Lib").body for number in range(6)}
    site["/"] = (
        f'<header><a href="/">Potters Guild</a></header><main><h1>The Potters Guild</h1><p>{prose(1)}</p></main>'
    )
    found = whole_outline(site)
    assert (found.name, found.name_rule) == ("Potters Guild", "logo")


def test_the_summary_is_the_start_pages_description_before_a_sentence_about_a_part():
    site = {"/": html("potter", head=meta("description", "A friendly documentation builder.")).body}
    site["/plugins"] = html("Plugins", main="<p>A potter plugin is a function that runs at each stage.</p>").body
    assert whole_outline(site).summary == "A friendly documentation builder."


def test_a_description_that_two_pages_share_is_still_theirs():
    site = {
        f"/p{n}": html(f"P{n}", head=meta("description", prose(max(n, 1), 9)), main="<pre>a</pre>").body
        for n in range(8)
    }
    assert first_entry(site).note == prose(1, 9)
