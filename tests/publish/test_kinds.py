"""Each rule that leaves a page out or makes it optional: what it takes, and the nearest page that it must leave."""

import pytest
from support.pages import html, items, prose

from sitecrawl.models import Page
from sitecrawl.publish.outline.kinds import Role, labelled_kind, role_of
from sitecrawl.snapshot.run import StoredPage


def role_at(path, **facts):
    url = f"https://a.example{path}"
    page = StoredPage(url, 1, None, 1, Page(url, **facts), [], [])
    return role_of(page, labelled_kind(page, 0).kind, 0)


@pytest.mark.parametrize(
    ("optional", "content"),
    [
        ("/privacy", "/essays/privacy"),
        ("/en/about/imprint", "/printing/imprint"),
        ("/shop/terms-of-sale", "/shop/terms"),
        ("/legal/suppliers", "/guides/legal/suppliers"),
        ("/legacy/install", "/legacy-systems/install"),
        ("/_modules/pilot.html", "/modules/pilot.html"),
        ("/api/chart_8h_source.html", "/api/open-source.html"),
        ("/src/pilot/lib.rs.html", "/src/building.html"),
        ("/api/package-tree.html", "/api/decision-tree.html"),
        ("/?attachment_id=4", "/?page_id=4"),
        ("/wiki/Talk:Tides", "/wiki/Help:Tides"),
    ],
)
def test_a_path_makes_a_page_optional(optional, content):
    assert role_at(optional) is Role.OPTIONAL
    assert role_at(content) is Role.CONTENT


def test_terms_are_legal_only_if_the_title_agrees():
    assert role_at("/terms", title="Terms of Use") is Role.OPTIONAL
    assert role_at("/terms", title="Nautical terms") is Role.CONTENT


def test_a_post_in_an_archive_is_not_outdated():
    assert role_at("/archives/tides", kind="article") is Role.CONTENT


def test_each_rule_leaves_out_its_page_and_not_the_one_beside_it(offline):
    chapters = {f"/{name.lower()}": name for name in ("Hulls", "Masts", "Ropes")}
    form = "<form><label>Name <input name=name></label><button>Send</button></form>"
    teasers = "".join(f'<h2><a href="{path}">{name}</a></h2><p>In stock</p>' for path, name in chapters.items())

    def book(text_of):
        return "".join(f"<h2>{name}</h2><p>{text_of(name)}</p>" for name in chapters.values())

    expected = {
        "/_modules/pilot.html": ("generated", f"<pre>{prose('code')}</pre>"),
        "/_modules/about.html": ("page", f"<p>{prose('modules')}</p><pre>import pilot</pre>"),
        "/api/hierarchy.html": ("generated", items(*chapters)),
        "/crew/hierarchy.html": ("page", f"<p>{prose('ranks')}</p>{items(*chapters)}"),
        "/whole": ("generated", book(lambda name: prose(name, 400))),
        "/sequel": ("page", book(lambda name: prose(f"more {name}", 400))),
        "/cart": ("utility", "<p>It is empty.</p>"),
        "/git/checkout": ("page", f"<p>{prose('checkout')}</p>"),
        "/write": ("utility", form),
        "/visit": ("page", f"<p>{prose('visit')}</p>{form}"),
        "/parts": ("page", f"<p>{prose('parts')}</p>{teasers}"),
        "/parts?colour=pink": ("listing", "<p>Nothing was found.</p>"),
        "/parts?help=sizes": ("page", f"<p>{prose('sizes')}</p>"),
    }
    site = {path: html(name, main=f"<p>{prose(name, 400)}</p>") for path, name in chapters.items()}
    site |= {path: html(f"Page {path}", main=main) for path, (_, main) in expected.items()}
    offline.serve({"/": html("Home", site), **site})
    records = offline.publish().records("pages.jsonl")
    assert {path: records[path]["kind"] for path in expected} == {path: kind for path, (kind, _) in expected.items()}
