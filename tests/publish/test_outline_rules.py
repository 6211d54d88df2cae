"""Sections, titles and notes, made from converted pages with no crawl."""

import json
from itertools import pairwise

import pytest
from support.pages import html, items, meta, prose

from sitecrawl import convert
from sitecrawl.options import PublishOptions
from sitecrawl.publish.outline import Entry, Source, build_outline
from sitecrawl.publish.outline.editorial import EditorialRules
from sitecrawl.publish.outline.kinds import labelled_kind
from sitecrawl.publish.outline.naming import make_distinct
from sitecrawl.snapshot.run import StoredPage

ORIGIN = "https://a.example"
BOOK = {"Overview": ["/"], "Sailing": ["/z", "/b"], "Anchoring": ["/y", "/a"]}
DISHES = ["Soup", "Stew", "Bread", "Pie", "Tea"]
PAGES = ["/z", "/b", "/y", "/a"]


def facts_as_crawled(text, url):
    facts = convert(text, url=url)
    # convert() describes a page by its first paragraph if it has no description. A crawl does not.
    if 'name="description"' not in text:
        facts.description = ""
    return facts


def whole_outline(site):
    """`site` has the HTML, or the Answer, of each path. The start page is made up unless it is among them."""
    pages, menus = {}, {}
    for number, (path, page) in enumerate({"/": html("Home"), **site}.items()):
        facts = facts_as_crawled(page if isinstance(page, str) else page.body, ORIGIN + path)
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


@pytest.mark.parametrize(
    "sidebar",
    [
        "<aside><ul><li><details><summary>Sailing</summary>{}</details></li><li>Anchoring{}</li></ul></aside>",
        "<aside><section><div><h2>Sailing</h2></div>{}</section><section><div><h2>Anchoring</h2></div>{}</section></aside>",
        "<nav><div><button>Sailing</button><div>{}</div></div><div><button>Anchoring</button><div>{}</div></div></nav>",
        '<div class="sidebar"><p class="caption">Sailing</p>{}<h3>Anchoring</h3>{}</div>',
    ],
)
def test_a_sidebar_gives_sections_and_their_order(sidebar):
    sidebar = sidebar.format(items("/z", "/b"), items("/y", "/a"))
    site = {"/": html("Home", sorted(PAGES)), **{path: html(path, head=sidebar) for path in PAGES}}
    assert list(paths_in(site).items()) == list(BOOK.items())


def test_up_and_next_links_give_sections_and_their_order():
    relations = {"/z": ("/", "/b"), "/b": ("/z", "/y"), "/y": ("/", "/a"), "/a": ("/y", "")}
    titles = {"/z": "Part I. Sailing", "/y": "Part II. Anchoring"}
    site = {}
    for path, (up, following) in relations.items():
        head = f'<link rel="up" href="{up}">' + f'<link rel="next" href="{following}">' * bool(following)
        site |= {path: html(titles.get(path, path), head=head)}
    site |= {"/": html("Home", sorted(PAGES))}
    assert list(paths_in(site).items()) == list(BOOK.items())


def test_breadcrumbs_give_sections():
    site = {"/": html("Home", PAGES)}
    for name, paths in list(BOOK.items())[1:]:
        trail = f'<ol class="breadcrumb"><li><a href="/">Home</a></li><li>{name}</li><li aria-current>Here</li></ol>'
        site |= {path: html(path, head=trail) for path in paths}
    assert list(paths_in(site).items()) == list(BOOK.items())


def test_a_table_of_contents_gives_sections_and_their_order():
    contents = f"<h2>Sailing</h2>{items('/z', '/b')}<h2>Anchoring</h2>{items('/y', '/a')}"
    site = {"/": html("Home", main=contents), **{path: html(f"Page {path}") for path in PAGES}}
    assert list(paths_in(site).items()) == list(BOOK.items())


def test_titles_group_a_flat_site():
    titles = {f"/{n}": f"{'Knots' if n % 2 else 'Tides'}: lesson {n}" for n in range(32)}
    site = {"/": html("Home", titles), **{path: html(title) for path, title in titles.items()}}
    assert {name: len(links) for name, links in paths_in(site).items()} == {"Overview": 1, "Tides": 16, "Knots": 16}


def test_lone_pages_keep_their_place_and_a_menus_own_title_is_no_section():
    groups = [f"<li>{name}{items(*paths)}</li>" for name, paths in list(BOOK.items())[1:]]
    sidebar = f"<aside><h3>Navigation</h3><ul>{groups[0]}{items('/p')[4:-5]}{groups[1]}</ul></aside>"
    site = {"/": html("Home", PAGES)}
    for path, following in pairwise(["/z", "/b", "/p", "/y", "/a", "/"]):
        title = "Mooring" if path == "/p" else path
        site |= {path: html(title, head=f'<link rel="next" href="{following}">{sidebar}')}
    assert list(paths_in(site)) == ["Overview", "Sailing", "Mooring", "Anchoring"]


def test_a_sidebar_that_shows_only_the_open_group_is_joined_from_all_pages():
    book = {"Sailing": ["/z", "/b", "/k"], "Anchoring": ["/y", "/a", "/m"]}
    site = {}
    for opened, paths in book.items():
        groups = (
            f'<li><a href="{each[0]}">{name}</a>{items(*each[1:]) * (name == opened)}</li>'
            for name, each in book.items()
        )
        sidebar = f"<aside><ul>{''.join(groups)}</ul></aside>"
        site |= {path: html(path, head=sidebar) for path in paths}
    site |= {"/": html("Home", ["/y", "/z"])}
    assert list(paths_in(site).items()) == [("Overview", ["/"]), *book.items()]


def test_a_top_bar_names_the_folders():
    bar = '<header><nav><a href="/g/">Guides</a><a href="/r/">Reference</a></nav></header>'
    paths = ["/g/", "/g/a", "/g/b", "/r/", "/r/a", "/r/b"]
    site = {path: html(f"Topic {n}", head=bar) for n, path in enumerate(["/", *paths])}
    assert paths_in(site) == {"Overview": ["/"], "Guides": paths[:3], "Reference": paths[3:]}


def a_blog(facts_of):
    """The site, and the paths of its posts, newest first."""
    paths = [f"/{2024 + n // 3}/0{n + 1}/post-{n}/" for n in range(6)]
    widget = f"<aside><h2>Recent posts</h2>{items(*paths[-3:])}</aside>"
    site = {"/": html("Home", paths)}
    for n, path in enumerate(paths):
        facts = {"@type": "BlogPosting", "datePublished": f"{path[1:5]}-{path[6:8]}-01", **facts_of(n)}
        site |= {
            path: html(f"Post {n}", head=f'<script type="application/ld+json">{json.dumps(facts)}</script>{widget}')
        }
    return site, paths[::-1]


def test_a_blog_goes_by_year_newest_first():
    site, newest_first = a_blog(lambda _: {})
    assert list(paths_in(site).items()) == [
        ("Overview", ["/"]),
        ("2025", newest_first[:3]),
        ("2024", newest_first[3:]),
    ]


def test_a_blog_with_categories_goes_by_them():
    site, newest_first = a_blog(lambda n: {"articleSection": ["Navigation", "Repairs"][n % 2]})
    assert paths_in(site) == {"Overview": ["/"], "Navigation": newest_first[1::2], "Repairs": newest_first[::2]}


def test_a_wikis_namespaces_are_sections_and_its_tabs_are_not():
    paths = [f"/wiki/{space}:{name}" for space in ("Help", "Recipe") for name in ("One", "Two", "Three")]
    site = {}
    for path in paths:
        site |= {path: html(path[6:], head=f"<nav><h3>Views</h3>{items(path, '/')}</nav>")}
    site |= {"/": html("Home", paths)}
    assert {name: len(links) for name, links in paths_in(site).items()} == {"Overview": 1, "Help": 3, "Recipe": 3}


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


def test_descriptions_that_a_generator_copied_from_the_pages_are_not_used():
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
    assert found.name == "Potters Guild"
    assert found.name_rule == "logo"


def test_the_summary_is_the_start_pages_description_before_a_sentence_about_a_part():
    site = {"/": html("potter", head=meta("description", "A friendly documentation builder.")).body}
    site["/plugins"] = html("Plugins", main="<p>A potter plugin is a function that runs at each stage.</p>").body
    assert whole_outline(site).summary == "A friendly documentation builder."


def test_notes_say_what_each_page_is_for():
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
    notes = {entry.url.removeprefix(ORIGIN): entry.note for entry in outline(site)["Overview"][1:]}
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


def test_the_heading_replaces_a_title_that_is_the_pages_id():
    page = f"<title>knots:reef_knot</title><main><h1>The reef knot</h1><p>{prose(1)}</p></main>"
    assert first_entry({"/wiki?id=knots:reef_knot": page}).title == "The reef knot"


def test_a_menus_label_replaces_a_title_that_only_repeats_the_url():
    menu = '<aside><a href="/chat">Chat Application</a><a href="/b">Bravo</a></aside>'
    site = {"/": html("Home", head=menu), "/b": html("Buoys", head=menu)}
    site["/chat"] = f"<title>Chat</title>{menu}<main><p>{prose(1)}</p></main>"
    assert titles_in(site) == ["Chat Application", "Buoys"]


def test_pages_with_one_title_are_told_apart_by_their_routes():
    entries = [Entry.link(f"{ORIGIN}/#!/{name}", "Map", "") for name in ("north", "south")]
    make_distinct(entries)
    assert [entry.title for entry in entries] == ["Map (North)", "Map (South)"]


@pytest.mark.parametrize(("count", "section"), [(8, "Optional"), (7, "Overview")])
def test_numbered_pages_with_one_title_are_optional_only_if_they_are_many(count, section):
    site = {f"/guide-{n}": html(f"Guide {n}") for n in range(10)}
    site |= {f"/photo-{n}": html("Photo") for n in range(count)}
    assert "/photo-0" in paths_in(site)[section]


@pytest.mark.parametrize(
    ("category", "is_a_section"),
    [("Uncategorized", False), ("Default", False), ("2.0", False), ("Default settings", True)],
)
def test_a_placeholder_is_no_category(category, is_a_section):
    site = {
        f"/p{n}": post(f"/p{n}", "2025-04-02", f'<meta property="article:section" content="{name}">')
        for n, name in enumerate(["Hulls", "Hulls", "Masts", "Masts", category, category])
    }
    assert (category in outline(site)) is is_a_section


def test_a_numbered_folder_with_one_page_is_no_section_as_a_year_would_be():
    paths = [f"/{part}/{name}" for part in ("hulls", "masts") for name in "abc"]
    sections = paths_in({path: html(f"Page {path}") for path in [*paths, "/7/knots"]})
    assert list(sections) == ["Overview", "Hulls", "Masts"]


def test_a_note_made_of_questions_leaves_out_their_numbers():
    questions = ["Does it float?", "Who built it?", "Where is it moored?"]
    main = "".join(f"<h2>4.{n}. {question}</h2><pre>ask {n}</pre>" for n, question in enumerate(questions, 1))
    assert first_entry({"/faq": html("Boats", main=main)}).note == " ".join(questions)


def test_a_first_chapter_may_state_the_book_s_purpose_below_a_notice():
    purpose = "This guide describes the building of small wooden boats."
    home = html("Boats", head='<link rel="next" href="/start">', main="<p>It was made from two older leaflets.</p>")
    start = html("Start", main=f"<p>A newer edition can be had from the harbour office.</p><p>{purpose}</p>")
    assert whole_outline({"/": home, "/start": start}).summary == purpose


def notes_of_dishes(describe):
    site = {
        f"/{name}": html(name, head=meta("description", describe(name)), main=f"<p>{prose(name, 12)}</p>")
        for name in DISHES
    }
    return {entry.note for entry in outline(site)["Overview"][1:]}


def test_a_description_that_only_fills_a_template_gives_way_to_the_first_sentence():
    assert notes_of_dishes(lambda name: f"Reference for {name}") == {prose(name, 12) for name in DISHES}


def test_a_description_that_adds_to_a_template_is_the_note():
    def describe(name):
        return f"Reference for {name}, which takes {10 + DISHES.index(name)} minutes."

    assert notes_of_dishes(describe) == set(map(describe, DISHES))


def test_a_preformatted_manual_page_has_its_purpose_as_its_note():
    text = "MOOR(1)\n\n<b>NAME</b>\n       moor - tie a boat\n       to a buoy\n\nSYNOPSIS\n       moor BOAT\n"
    assert first_entry({"/moor": f"<title>moor(1)</title><pre>{text}</pre>"}).note == "Tie a boat to a buoy"


@pytest.mark.parametrize(
    ("text", "is_the_summary"),
    [
        ("We build small wooden boats in a shed by the river.", True),
        ("The command line arguments were: maker -dir html -local_icons boats.tex", False),
    ],
)
def test_an_about_page_gives_the_summary_only_with_a_sentence(text, is_the_summary):
    site = {"/": html("Boats", main=items("/about")), "/about": html("About this", main=f"<p>{text}</p>")}
    assert (whole_outline(site).summary == text) is is_the_summary
