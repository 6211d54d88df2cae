"""Which pages are of another version, and the translations that sitemap.xml names."""

import pytest
from lxml import etree
from support.pages import html, pages, prose
from support.server import Answer

NOW, THEN = ["intro", "firing", "glazing", "cooling"], ["intro", "burn", "coat", "rest"]
MENU = '<div class="versions"><a class="is-latest" href="/2.4/intro">2.4</a> <a href="/1.0/intro">1.0</a></div>'


def serve_versions(offline, head):
    site = {f"/2.4/{name}": html(f"New {name}", head=head(name)) for name in NOW}
    site |= {f"/1.0/{name}": html(f"Old {name}", head=head(name)) for name in THEN}
    offline.serve({"/": html("Home", site), **site})


@pytest.mark.parametrize(
    "head",
    [lambda name: MENU, lambda name: f'<link rel="canonical" href="/2.4/{name}">' * (name in NOW)],
    ids=["menu", "canonicals"],
)
def test_a_version_whose_pages_were_renamed_is_known_by_what_the_site_says(offline, head):
    serve_versions(offline, head)
    result = offline.publish()
    assert "/1.0/burn" not in result.text("llms.txt")
    assert f"Source: {offline.origin}/1.0/burn\nVersion: 1.0\n" in result.text("llms-full.txt")
    assert "Version: 2.4" not in result.text("llms-full.txt")


def test_a_numbered_folder_with_pages_of_its_own_is_no_version(offline):
    serve_versions(offline, lambda name: "")
    assert "/1.0/burn" in offline.publish().text("llms.txt")


def test_a_version_may_be_a_parameter(offline):
    site = pages(*(f"/{name}{query}" for name in NOW for query in ("", "?version=1.0")))
    offline.serve({"/": html("Home", site), **site})
    result = offline.publish()
    assert "version=" not in result.text("llms.txt")
    assert "version=" in result.text("llms-full.txt")


def alternates_in(result):
    links = etree.fromstring(result.text("sitemap.xml").encode()).iter("{http://www.w3.org/1999/xhtml}link")
    return [(link.get("hreflang"), link.get("href").split("/", 3)[3]) for link in links]


def test_the_sitemap_has_the_alternates_that_pages_declare_less_dead_ones(offline):
    head = "".join(f'<link rel="alternate" hreflang="{tag}" href="/{tag}/">' for tag in ("de", "fr"))
    offline.serve({"/": html("Home", head=head), "/de/": html("Start")})
    assert alternates_in(offline.publish()) == [("de", "de/")]


def test_the_sitemap_has_the_alternates_of_the_sites_own_sitemap(server, crawl):
    link = f'<x:link rel="alternate" hreflang="de" href="{server.origin}/krug"/>'
    namespaces = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:x="http://www.w3.org/1999/xhtml"'
    own = f"<urlset {namespaces}><url><loc>{server.origin}/jug</loc>{link}</url></urlset>"
    server.serve({"/": html("Home"), "/sitemap.xml": Answer(own, kind="application/xml"), **pages("/jug", "/krug")})
    assert alternates_in(crawl()) == [("de", "krug")]


def test_the_small_file_takes_guides_before_any_reference(offline):
    paths = [*(f"/reference/{name}" for name in "abc"), *(f"/use/deep/down/{name}" for name in "xyz")]
    offline.serve({"/": html("Home", paths), **{path: html(path, main=f"<p>{prose(path, 600)}</p>") for path in paths}})
    assert offline.publish(small_tokens=4000).sources_in("llms-small.txt") == ["/", *paths[3:]]


def test_explain_and_init_name_the_rules(offline, command, tmp_path):
    site = pages("/sails/jib", "/sails/main", "/ropes/sheet", "/ropes/halyard")
    offline.serve({"/": html("Pilot", site), **site})
    offline.publish()
    assert "Sails [folders]" in command("explain", "out", "/sails/jib").stdout
    command("init", "out")
    assert 'name = "Sails"  # by folders' in (tmp_path / "sitecrawl.toml").read_text()
