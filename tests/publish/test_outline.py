import re

import pytest
from llms_txt import parse_llms_file
from support.command import target
from support.pages import html, meta, pages, prose, sitemap


def outline(result, name="llms.txt"):
    """Each section's name, with the targets of its links."""
    sections = re.findall(r"^## (.+)\n\n((?:- .+\n)+)", result.text(name), re.MULTILINE)
    return {title: [target(url) for url in re.findall(r"\]\((\S+?)\)", lines)] for title, lines in sections}


def items(*paths):
    return "<ul>" + "".join(f'<li><a href="{path}">Page {path}</a></li>' for path in paths) + "</ul>"


BOOK = {"Overview": ["/"], "Sailing": ["/z", "/b"], "Anchoring": ["/y", "/a"]}
PAGES = ["/z", "/b", "/y", "/a"]


@pytest.mark.parametrize(
    "sidebar",
    [
        "<aside><ul><li><details><summary>Sailing</summary>{}</details></li><li>Anchoring{}</li></ul></aside>",
        "<aside><section><div><h2>Sailing</h2></div>{}</section><section><div><h2>Anchoring</h2></div>{}</section></aside>",
        '<div class="sidebar"><p class="caption">Sailing</p>{}<h3>Anchoring</h3>{}</div>',
    ],
)
def test_a_sidebar_gives_sections_and_their_order(server, crawl, sidebar):
    sidebar = sidebar.format(items("/z", "/b"), items("/y", "/a"))
    server.serve({"/": html("Home", sorted(PAGES)), **{path: html(path, head=sidebar) for path in PAGES}})
    result = crawl()
    assert list(outline(result).items()) == list(BOOK.items())
    assert [*map(target, re.findall("^Source: (.+)", result.text("llms-full.txt"), re.MULTILINE))] == ["/", *PAGES]


def test_so_do_up_and_next_links(server, crawl):
    relations = {"/z": ("/", "/b"), "/b": ("/z", "/y"), "/y": ("/", "/a"), "/a": ("/y", "")}
    titles = {"/z": "Part I. Sailing", "/y": "Part II. Anchoring"}
    for path, (up, following) in relations.items():
        head = f'<link rel="up" href="{up}">' + f'<link rel="next" href="{following}">' * bool(following)
        server.serve({path: html(titles.get(path, path), head=head)})
    server.serve({"/": html("Home", sorted(PAGES))})
    assert list(outline(crawl()).items()) == list(BOOK.items())


def test_so_do_breadcrumbs(server, crawl):
    server.serve({"/": html("Home", PAGES)})
    for name, paths in list(BOOK.items())[1:]:
        trail = f'<ol class="breadcrumb"><li><a href="/">Home</a></li><li>{name}</li><li aria-current>Here</li></ol>'
        server.serve({path: html(path, head=trail) for path in paths})
    assert list(outline(crawl()).items()) == list(BOOK.items())


def test_so_does_a_table_of_contents(server, crawl):
    contents = f"<h2>Sailing</h2>{items('/z', '/b')}<h2>Anchoring</h2>{items('/y', '/a')}"
    server.serve({"/": html("Home", main=contents), **pages(*PAGES)})
    assert list(outline(crawl()).items()) == list(BOOK.items())


def test_one_folder_that_holds_everything_is_opened_and_namesakes_are_told_apart(server, crawl):
    paths = [f"/docs/{folder}/{page}" for folder in ("rigging", "sails") for page in ("9", "10")]
    server.serve({"/": html("Home"), "/sitemap.xml": sitemap(*(server.origin + path for path in paths))})
    server.serve({path: html(f"Lesson {path[-1]}", main=f"<p>{prose(path)}</p>") for path in paths})
    result = crawl()
    assert outline(result) == {"Overview": ["/"], "Rigging": paths[:2], "Sails": paths[2:]}
    assert result.records("pages.jsonl")["/docs/sails/9"]["title"] == "Lesson 9 (Sails)"


def test_titles_group_a_flat_site(server, crawl):
    titles = {f"/{n}": f"{'Knots' if n % 2 else 'Tides'}: lesson {n}" for n in range(32)}
    server.serve({"/": html("Home", titles), **{path: html(title) for path, title in titles.items()}})
    assert {name: len(links) for name, links in outline(crawl()).items()} == {"Overview": 1, "Tides": 16, "Knots": 16}


def test_lists_and_forms_stay_out_and_legal_pages_are_optional(server, crawl):
    listings = {
        path: html(path, main=items("/a", "/api/tags", path)) for path in ("/tags/x", "/page/2", "/genindex.html")
    }
    listings |= {"/login": html("Log in", main="<p>Your name?</p>"), "/_print/": html("All")}
    others = pages("/a", "/api/tags", "/privacy", "/archive/old")
    others["/search"] = html(
        "pilot search", main="<p>Find a harbour by its name or its code.</p><pre>pilot search</pre>"
    )
    server.serve({"/": html("Home", [*listings, *others]), **listings, **others})
    result = crawl()
    assert outline(result) == {
        "Overview": ["/", "/a", "/api/tags", "/search"],
        "Optional": ["/privacy", "/archive/old"],
    }
    assert result.text("llms-full.txt").count("\nSource: ") == 6
    assert len(result.sitemap) == len(result.records("pages.jsonl")) == 11


def test_a_note_never_just_repeats_the_title(server, crawl):
    main = "<p>Reefing makes a sail smaller in a rising wind.</p>"
    server.serve({"/": html("How to reef a sail", head=meta("description", "How to reef a sail."), main=main)})
    assert crawl().records("pages.jsonl")["/"]["description"] == "Reefing makes a sail smaller in a rising wind."


def test_other_languages_and_versions_get_their_own_indexes(server, crawl, sitecrawl):
    site = pages(*(f"{folder}/{name}" for folder in ("", "/v1.2", "/de") for name in "abc"), "/notes/3.1/only")
    for name in "abc":
        site[f"/de/{name}"].body = site[f"/de/{name}"].body.replace('"en"', '"de-DE"')
    server.serve({"/": html("Home", site), **site})
    result = crawl()
    assert outline(result) == {
        "Overview": ["/", "/a", "/b", "/c", "/notes/3.1/only"],
        "Optional": ["v1.2/llms.txt", "de/llms.txt"],
    }
    assert outline(result, "de/llms.txt") == {"Overview": ["/de/a", "/de/b", "/de/c"]}
    assert "/de/a" in result.text("de/llms-full.txt")
    assert result.text("llms-full.txt").index("/de/a") > result.text("llms-full.txt").index("/v1.2/c")
    assert outline(sitecrawl("export", "out", "--language", "de"))["Overview"] == ["/de/a", "/de/b", "/de/c"]
    assert result.text("llms-full.txt").count("\nSource: ") == 3
    assert not (result.folder / "de").exists()
    assert "one of de, en" in sitecrawl("export", "out", "--language", "fr").error(2)


@pytest.mark.parametrize("folders", [1, 3, 60])
def test_no_index_is_over_the_budget_and_every_page_is_a_few_hops_away(server, crawl, folders):
    paths = [f"/f{n % folders}/p{n}" for n in range(180)]
    server.serve({"/": html("Home", paths), **{path: html(f"T{path}") for path in paths}})
    result = crawl("--index-chars", "4000", "--split-tokens", "3000")
    found, indexes = set(), [result.folder / "llms.txt"]
    for _ in range(4):
        texts = {index: index.read_text() for index in indexes}
        assert all(len(text) <= 4000 and parse_llms_file(text).sections for text in texts.values())
        links = [(index, url) for index, text in texts.items() for url in re.findall(r"\]\((\S+?)\)", text)]
        found |= {target(url) for _, url in links if "://" in url}
        indexes = [index.parent / url for index, url in links if "://" not in url]
    assert (found, indexes) == ({"/", *paths}, [])
    parts = [result.text(f"llms-full-{n + 1}.txt") for n in range(len([*result.folder.glob("llms-full-*")]))]
    assert all(len(part.encode()) <= 4 * 3000 for part in parts)
    assert "".join(part[part.index("\n---") :] for part in parts) in result.text("llms-full.txt")
    assert sum(part.count("\nSource: ") for part in parts) == 181


CONFIG = """
max-depth = 1
name = "Pilot"
summary = "Charts."
details = "Read the tides first."
pinned = ['^/c$']
hidden = ['^/d', '^/nothing']
titles = { "/b/" = "Bravo" }
notes = { "/b" = "The second." }
sections = [{ name = "Start here", match = ['^/[bc]'] }, { name = "Overview" }]
extra_links = [{ title = "Code", url = "https://code.example/pilot", note = "The source." }]
"""


def test_editorial_choices(server, crawl, sitecrawl, tmp_path):
    server.serve({"/": html("Home", ["/a", "/b", "/c", "/d"]), "/a": html("A", ["/deep"]), **pages("/b", "/c", "/d")})
    (tmp_path / "sitecrawl.toml").write_text(CONFIG)
    result = crawl("--summary", "Maps.")
    assert list(outline(result).items()) == [
        ("Start here", ["/c", "/b"]),
        ("Overview", ["/", "/a"]),
        ("Optional", ["/pilot"]),
    ]
    assert result.text("llms.txt").startswith("# Pilot\n\n> Maps.\n\nRead the tides first.\n")
    assert f"- [Bravo]({server.origin}/b): The second.\n" in result.text("llms.txt")
    assert (result.outcomes["/deep"], "/d" in result.sitemap) == ("max-depth", True)
    assert "fits no page or section:\n  ^/nothing" in result.stderr
    (tmp_path / "sitecrawl.toml").write_text('name = "Edited"')
    assert sitecrawl("export", "out").text("llms.txt").startswith("# Edited\n\n> Maps.\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('sumary = "x"', "did you mean summary?"),
        ('[[sections]]\nname = "x"\nmach = ["y"]', "did you mean match"),
        ('[[extra_links]]\ntitle = "x"', "has no url"),
        ('hidden = ["\\d"]', "single quotes"),
        ("max_pages = -1", "--max-pages"),
    ],
)
def test_a_wrong_config_is_explained(crawl, tmp_path, text, words):
    (tmp_path / "sitecrawl.toml").write_text(text)
    error = crawl().error(2)
    assert words in error
    assert "sitecrawl.toml" in error


def test_lone_pages_keep_their_place_and_a_menus_own_title_is_no_section(server, crawl):
    groups = [f"<li>{name}{items(*paths)}</li>" for name, paths in list(BOOK.items())[1:]]
    sidebar = f"<aside><h3>Navigation</h3><ul>{groups[0]}{items('/p', '/q')[4:-5]}{groups[1]}</ul></aside>"
    server.serve({"/": html("Home", PAGES), **{path: html(path, head=sidebar) for path in [*PAGES, "/p", "/q"]}})
    assert list(outline(crawl())) == ["Overview", "Sailing", "Page /p; Page /q", "Anchoring"]
