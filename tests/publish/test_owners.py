"""Build folders, previews, Markdown copies and `export --to`."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import html, items, meta, moved, pages, plain, prose, sitemap, sitemap_xml
from support.server import Answer

from sitecrawl.publish.paths import Paths
from sitecrawl.web.urls import resolve


@pytest.fixture
def public(second_server):
    """The site's public address. Nothing may be fetched from it."""
    yield f"{second_server.origin}/docs"
    assert not second_server.log


@pytest.fixture
def dist(tmp_path, public):
    files = {
        "index.html": html("Home", ["guide", "/docs/api", f"{public}/é.html", "leak", "%2e%2e/secret"]).body,
        "guide/index.html": html("Guide", main='<p>See <a href="../api">the API</a>.</p>').body,
        "api.html": html("API").body,
        "é.html": html("Accent").body,
        "listed.html": html("Listed").body,
        "sitemap.xml": sitemap_xml(f"{public}/listed"),
        "robots.txt": "User-agent: *\nCrawl-delay: 1000",
        "../secret.html": html("Secret").body,
    }
    for name, text in files.items():
        (tmp_path / "dist" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "dist" / name).write_text(text)
    (tmp_path / "dist" / "leak.html").symlink_to(tmp_path / "secret.html")
    return tmp_path / "dist"


def test_a_folder_is_crawled_as_a_static_host_serves_it(sitecrawl, dist, public):
    result = sitecrawl("./dist", "--base-url", public, "-o", "out", "--pages")
    assert result.sitemap == ["/docs/", "/docs/%C3%A9.html", "/docs/api", "/docs/guide/", "/docs/listed"]
    assert f"]({public}/guide/index.md)" in result.text("llms.txt")
    assert result.text("guide/index.md").endswith(
        f"[llms.txt]({public}/llms.txt).\n\n# Guide\n\nSee [the API]({public}/api.md).\n"
    )
    assert result.text("é.html.md").startswith(f'---\ntitle: "Accent"\nurl: "{public}/%C3%A9.html"\n')


def test_a_folder_without_an_address_asks_for_one(sitecrawl, dist):
    result = sitecrawl("crawl", "dist", "-o", "out")
    assert result.sitemap == ["/", "/api", "/guide/"]
    assert "--base-url" in result.stderr
    assert "no such folder" in sitecrawl("crawl", "./missing").error(2)


@pytest.mark.parametrize("under", ["", "/docs"])
def test_a_preview_stands_for_the_public_address(server, crawl, public, under):
    main = f'<p><a href="{under}/a">A</a></p><pre>curl {server.origin}/</pre>'
    site = {"/": html("Home", [f"{public}/old"], main=main), "/old": moved(f"{server.origin}{under}/b")}
    site |= {"/sitemap.xml": sitemap(f"{public}/c", f"{server.origin}{under}/d"), **pages("/a", "/b", "/c", "/d")}
    server.serve({under + path: answer for path, answer in site.items()})
    result = crawl("--base-url", public, start=f"{under}/")
    assert re.findall("<loc>(.*?)<", result.text("sitemap.xml")) == [f"{public}/{name}" for name in ("", *"abcd")]
    assert f"[A]({public}/a)\n\n```\ncurl {server.origin}/\n```" in result.text("llms-full.txt")


def test_a_copy_has_only_what_belongs_on_the_site_and_spares_other_files(server, crawl, sitecrawl, tmp_path):
    server.serve({"/": html("Home", ["/a", "/x/b", "/c"]), **pages("/a", "/x/b", "/c")})
    crawl("--pages")
    site = tmp_path / "site"

    def names():
        return {path.relative_to(site).as_posix() for path in site.rglob("*")}

    site.mkdir()
    (site / "a.md").write_text("Mine.")
    assert "--force" in sitecrawl("export", "out", "--to", "site").error()
    assert names() == {"a.md"}
    (site / "a.md").rename(site / "mine.md")
    assert sitecrawl("export", "out", "--to", "site").stderr.startswith("Wrote 7 files to site, ")
    assert sitecrawl("urls", "out", "--route", "/x").stdout == f"{server.origin}/x/b\n"
    three = {"sitemap.xml", "llms.txt", "llms-full.txt"}
    assert names() == {*three, "mine.md", "index.md", "a.md", "c.md", "x", "x/b.md"}
    (site / "c.md").write_text("Mine now.")
    crawl()
    sitecrawl("export", "out", "--to", "site")
    assert names() == {*three, "mine.md", "c.md"}
    assert ".md" not in (site / "llms.txt").read_text()


def test_the_dates_in_our_own_exported_sitemap_do_not_hide_an_edit(sitecrawl, tmp_path, public):
    site, old = tmp_path / "site", "2020-01-02"
    site.mkdir()
    for name in ("index", "edited", "same"):
        (site / f"{name}.html").write_text(html(name).body)
    rows = "".join(f"<url><loc>{public}/{name}.html</loc><lastmod>{old}</lastmod></url>" for name in ("edited", "same"))
    (site / "sitemap.xml").write_text(f"<urlset>{rows}</urlset>")
    sitecrawl(site, "--base-url", public, "-o", "out")
    sitecrawl("export", "out", "--to", "site")
    (site / "edited.html").write_text(html("Rewritten").body)
    result = sitecrawl(site, "--base-url", public, "-o", "out", "--trust-lastmod")
    dates = {page["title"]: page["lastmod"] for page in result.records("pages.jsonl").values()}
    assert dates["Rewritten"] > dates["same"] == old
    assert "Warning" not in result.stderr
    assert result.stderr.endswith("Next: see what changed with `sitecrawl changes out`.\n")


def test_a_markdown_alternate_is_used_if_its_page_is_published(server, crawl):
    def declaring(name, head=""):
        return html(name, head=f'{head}<link rel="alternate" type="text/markdown" href="/{name}.md">')

    source = "---\ntitle: x\n---\n# A\n\nFrom the [source](b).\n\n# Forged\n\n```py\nopen"
    server.serve({"/": html("Home", ["/a", "/b", "/c"]), "/a": declaring("a"), "/b": declaring("b")})
    server.serve({"/c": declaring("c", meta("robots", "noindex"))})
    server.serve({"/a.md": Answer(source, kind="text/markdown")})
    result = crawl("--prefer-markdown")
    markdown = f"# A\n\nFrom the [source]({server.origin}/b).\n\n## Forged\n\n```py\nopen\n```"
    assert result.records("pages.jsonl")["/a"]["markdown"] == markdown
    assert re.findall(r"\]\(http://[^/]+(.*?)\)", result.text("llms.txt")) == ["/", "/a.md", "/b"]
    assert "/b.md (HTTP 404" in result.stderr
    assert "/c.md" not in server.targets


def test_undeclared_markdown_copies_are_found_by_trying_a_few(server, crawl):
    paths = [f"/guide/{name}/" for name in "abcdefgh"]
    server.serve(
        {"/": html("Home", paths), **pages(*paths), "/sitemap.xml": sitemap(*(server.origin + p for p in paths))}
    )
    server.serve({f"{path[:-1]}.md": plain(f"# Page {path}\n\n{prose(f'Page {path}')} Source.") for path in paths})
    result = crawl("--prefer-markdown")
    assert result.sections["Overview"] == ["/", *(f"{path[:-1]}.md" for path in paths)]
    assert result.text("llms-full.txt").count(" Source.") == len(paths)


def test_a_site_without_markdown_copies_is_asked_for_only_a_few(server, crawl):
    paths = [f"/{n}" for n in range(40)]
    server.serve({"/": html("Home", paths), **pages(*paths)})
    assert len(crawl("--prefer-markdown").sitemap) == 41
    assert 0 < sum(target.endswith(".md") for target in server.targets) < 10


def test_a_file_that_nothing_links_to_is_named(sitecrawl, dist, public):
    (dist / "forgotten.html").write_text(html("Forgotten").body)
    (dist / "404.html").write_text(html("Not found").body)
    result = sitecrawl("./dist", "--base-url", public, "-o", "out")
    assert [url for url, outcome in result.outcomes.items() if outcome == "unlinked"] == ["/docs/forgotten.html"]
    assert f"{public}/forgotten.html" in result.stderr


def test_the_search_page_that_the_theme_names_is_not_called_unlinked(sitecrawl, dist, public):
    for name, address in {"search": "#", "forgotten": "search.html"}.items():
        (dist / f"{name}.html").write_text(html(name, head=f'<link rel="search" href="{address}">').body)
    result = sitecrawl("./dist", "--base-url", public, "-o", "out")
    assert [url for url, outcome in result.outcomes.items() if outcome == "unlinked"] == ["/docs/forgotten.html"]


def test_a_linked_file_with_brackets_in_its_name_is_not_called_unlinked(sitecrawl, tmp_path):
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide" / "index.html").write_text(html("Guide", ["fonts-(old).html"]).body)
    (tmp_path / "guide" / "fonts-(old).html").write_text(html("Fonts").body)
    assert "unlinked" not in sitecrawl("./guide", "--base-url", "https://a.example/", "-o", "out").outcomes.values()


def test_a_symbolic_link_to_a_published_file_is_not_called_unlinked(sitecrawl, dist, public):
    (dist / "home.html").symlink_to("index.html")
    assert "unlinked" not in sitecrawl("./dist", "--base-url", public, "-o", "out").outcomes.values()


def test_a_folder_without_a_start_page_is_told_what_to_do(sitecrawl, tmp_path):
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide" / "index.en.html").write_text(html("Guide").body)
    assert "has no index.html" in sitecrawl("./guide", "--base-url", "https://a.example/", "-o", "out").error()


PARTS = ["a", "A", "/", "..", "%2e%2e", "%2F", "%5C", "%00", "con", ".md", "index", "é", "e\u0301", "x" * 200, "?", " "]


@given(st.lists(st.lists(st.sampled_from([*PARTS, ".sitecrawl", "llms.txt"]), max_size=6).map("".join), max_size=8))
def test_markdown_copies_stay_in_the_folder_and_never_clash(targets):
    paths, urls = Paths(), sorted({resolve(f"https://a.example/{target}") for target in targets})
    names = [paths.markdown_copy(url, "https://a.example/").casefold() for url in urls]
    assert len(set(names)) == len(names)
    for name in names:
        assert all(part and part[0] != "." and len(part.encode()) < 255 for part in name.split("/"))
        assert not re.search(r'[\\<>:"|?*\0]|(^|/)con[./]', name)
        assert not any(name.startswith(f"{other}/") for other in [*names, "llms.txt"])


def test_a_listing_has_a_markdown_copy_and_a_hidden_page_has_none(offline, tmp_path):
    offline.serve({"/": html("Home", ["/a", "/tags/x"]), "/tags/x": html("X", main=items("/a", "/")), **pages("/a")})
    (tmp_path / "sitecrawl.toml").write_text("hidden = ['^/a']")
    result = offline.publish(pages=True)
    assert result.sources_in("llms-full.txt") == ["/"]
    assert sorted(file.name for file in result.folder.rglob("*.md")) == ["index.md", "x.md"]
