"""Where the sections of llms.txt come from."""

import json
from itertools import pairwise

import pytest
from support.pages import html, items, pages, prose, sitemap

BOOK = {"Overview": ["/"], "Sailing": ["/z", "/b"], "Anchoring": ["/y", "/a"]}
PAGES = ["/z", "/b", "/y", "/a"]


@pytest.mark.parametrize(
    "sidebar",
    [
        "<aside><ul><li><details><summary>Sailing</summary>{}</details></li><li>Anchoring{}</li></ul></aside>",
        "<aside><section><div><h2>Sailing</h2></div>{}</section><section><div><h2>Anchoring</h2></div>{}</section></aside>",
        "<nav><div><button>Sailing</button><div>{}</div></div><div><button>Anchoring</button><div>{}</div></div></nav>",
        '<div class="sidebar"><p class="caption">Sailing</p>{}<h3>Anchoring</h3>{}</div>',
    ],
)
def test_a_sidebar_gives_sections_and_their_order(server, crawl, sidebar):
    sidebar = sidebar.format(items("/z", "/b"), items("/y", "/a"))
    server.serve({"/": html("Home", sorted(PAGES)), **{path: html(path, head=sidebar) for path in PAGES}})
    result = crawl()
    assert list(result.sections.items()) == list(BOOK.items())
    assert result.sources_in("llms-full.txt") == ["/", *PAGES]


def test_so_do_up_and_next_links(server, crawl):
    relations = {"/z": ("/", "/b"), "/b": ("/z", "/y"), "/y": ("/", "/a"), "/a": ("/y", "")}
    titles = {"/z": "Part I. Sailing", "/y": "Part II. Anchoring"}
    for path, (up, following) in relations.items():
        head = f'<link rel="up" href="{up}">' + f'<link rel="next" href="{following}">' * bool(following)
        server.serve({path: html(titles.get(path, path), head=head)})
    server.serve({"/": html("Home", sorted(PAGES))})
    assert list(crawl().sections.items()) == list(BOOK.items())


def test_so_do_breadcrumbs(server, crawl):
    server.serve({"/": html("Home", PAGES)})
    for name, paths in list(BOOK.items())[1:]:
        trail = f'<ol class="breadcrumb"><li><a href="/">Home</a></li><li>{name}</li><li aria-current>Here</li></ol>'
        server.serve({path: html(path, head=trail) for path in paths})
    assert list(crawl().sections.items()) == list(BOOK.items())


def test_so_does_a_table_of_contents(server, crawl):
    contents = f"<h2>Sailing</h2>{items('/z', '/b')}<h2>Anchoring</h2>{items('/y', '/a')}"
    server.serve({"/": html("Home", main=contents), **pages(*PAGES)})
    assert list(crawl().sections.items()) == list(BOOK.items())


def test_one_folder_that_holds_everything_is_opened_and_namesakes_are_told_apart(server, crawl):
    paths = [f"/docs/{folder}/{page}" for folder in ("rigging", "sails") for page in ("9", "10")]
    server.serve({"/": html("Home"), "/sitemap.xml": sitemap(*(server.origin + path for path in paths))})
    server.serve({path: html(f"Lesson {path[-1]}", main=f"<p>{prose(path)}</p>") for path in paths})
    result = crawl()
    assert result.sections == {"Overview": ["/"], "Rigging": paths[:2], "Sails": paths[2:]}
    assert result.records("pages.jsonl")["/docs/sails/9"]["title"] == "Lesson 9 (Sails)"


def test_titles_group_a_flat_site(server, crawl):
    titles = {f"/{n}": f"{'Knots' if n % 2 else 'Tides'}: lesson {n}" for n in range(32)}
    server.serve({"/": html("Home", titles), **{path: html(title) for path, title in titles.items()}})
    assert {name: len(links) for name, links in crawl().sections.items()} == {"Overview": 1, "Tides": 16, "Knots": 16}


def test_lone_pages_keep_their_place_and_a_menus_own_title_is_no_section(server, crawl):
    groups = [f"<li>{name}{items(*paths)}</li>" for name, paths in list(BOOK.items())[1:]]
    sidebar = f"<aside><h3>Navigation</h3><ul>{groups[0]}{items('/p')[4:-5]}{groups[1]}</ul></aside>"
    server.serve({"/": html("Home", PAGES)})
    for path, following in pairwise(["/z", "/b", "/p", "/y", "/a", "/"]):
        title = "Mooring" if path == "/p" else path
        server.serve({path: html(title, head=f'<link rel="next" href="{following}">{sidebar}')})
    assert list(crawl().sections) == ["Overview", "Sailing", "Mooring", "Anchoring"]


def test_a_sidebar_that_shows_only_the_open_group_is_joined_from_all_pages(server, crawl):
    book = {"Sailing": ["/z", "/b", "/k"], "Anchoring": ["/y", "/a", "/m"]}
    for opened, paths in book.items():
        groups = (
            f'<li><a href="{each[0]}">{name}</a>{items(*each[1:]) * (name == opened)}</li>'
            for name, each in book.items()
        )
        sidebar = f"<aside><ul>{''.join(groups)}</ul></aside>"
        server.serve({path: html(path, head=sidebar) for path in paths})
    server.serve({"/": html("Home", ["/y", "/z"])})
    assert list(crawl().sections.items()) == [("Overview", ["/"]), *book.items()]


def test_a_top_bar_names_the_folders(server, crawl):
    bar = '<header><nav><a href="/g/">Guides</a><a href="/r/">Reference</a></nav></header>'
    paths = ["/g/", "/g/a", "/g/b", "/r/", "/r/a", "/r/b"]
    server.serve({"/sitemap.xml": sitemap(*(server.origin + path for path in paths))})
    server.serve({path: html(f"Topic {n}", head=bar) for n, path in enumerate(["/", *paths])})
    assert crawl().sections == {"Overview": ["/"], "Guides": paths[:3], "Reference": paths[3:]}


def serve_a_blog(server, facts_of):
    paths = [f"/{2024 + n // 3}/0{n + 1}/post-{n}/" for n in range(6)]
    widget = f"<aside><h2>Recent posts</h2>{items(*paths[-3:])}</aside>"
    server.serve({"/": html("Home", paths)})
    for n, path in enumerate(paths):
        facts = {"@type": "BlogPosting", "datePublished": f"{path[1:5]}-{path[6:8]}-01", **facts_of(n)}
        server.serve(
            {path: html(f"Post {n}", head=f'<script type="application/ld+json">{json.dumps(facts)}</script>{widget}')}
        )
    return paths[::-1]


def test_a_blog_goes_by_year_newest_first(server, crawl):
    newest_first = serve_a_blog(server, lambda _: {})
    assert list(crawl().sections.items()) == [
        ("Overview", ["/"]),
        ("2025", newest_first[:3]),
        ("2024", newest_first[3:]),
    ]


def test_a_blog_with_categories_goes_by_them(server, crawl):
    newest_first = serve_a_blog(server, lambda n: {"articleSection": ["Navigation", "Repairs"][n % 2]})
    assert crawl().sections == {"Overview": ["/"], "Navigation": newest_first[1::2], "Repairs": newest_first[::2]}


def test_a_wikis_namespaces_are_sections_and_its_tabs_are_not(server, crawl):
    paths = [f"/wiki/{space}:{name}" for space in ("Help", "Recipe") for name in ("One", "Two", "Three")]
    for path in paths:
        server.serve({path: html(path[6:], head=f"<nav><h3>Views</h3>{items(path, '/')}</nav>")})
    server.serve({"/": html("Home", paths)})
    assert {name: len(links) for name, links in crawl().sections.items()} == {"Overview": 1, "Help": 3, "Recipe": 3}
