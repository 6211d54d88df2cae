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
        "/_print/": ("generated", book(lambda name: prose(name, 400))),
        "/_print/sequel": ("page", book(lambda name: prose(f"more {name}", 400))),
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


MEMBERS = {
    name: f"(const {name.title()}Options *options, unsigned int timeout, bool wait_for_{name}) const"
    for name in ("hoist", "reef", "furl", "trim")
}
CHAPTERS = ("hulls", "masts", "ropes")


def kind_among(offline, site, path):
    offline.serve({"/": html("Home", site), **site})
    return offline.publish().records("pages.jsonl")[path]["kind"]


def kind_of_a_member_list(offline, lead_in, remark):
    """The class's page links back to the list, and to more pages than the list does."""
    members = "".join(f'<h2 id="{name}">{name}{rest}</h2><p>{prose(name)}</p>' for name, rest in MEMBERS.items())
    rows = "".join(
        f'<tr><td><a href="/sail.html#{name}">{name}</a>{rest}<td>{remark(name)}' for name, rest in MEMBERS.items()
    )
    site = {
        "/sail.html": html("Sail", main=members + items("/sail-members.html", "/mast.html")),
        "/mast.html": html("Mast"),
        "/sail-members.html": html("Sail Member List", main=f"<p>{lead_in}</p><table>{rows}</table>"),
    }
    return kind_among(offline, site, "/sail-members.html")


LEAD_IN = 'This is the complete list of members for <a href="/sail.html">Sail</a>, including all inherited members.'


def test_a_list_of_members_with_only_a_lead_in_is_left_out(offline):
    assert kind_of_a_member_list(offline, LEAD_IN, lambda _: "inline") == "generated"


def test_a_list_of_members_with_remarks_of_its_own_stays(offline):
    assert kind_of_a_member_list(offline, LEAD_IN, lambda name: prose(f"on {name}", 6)[:-1]) == "page"


def test_a_list_of_members_with_an_introduction_stays(offline):
    introduction = "Call these in the order given, and never from two threads at once, or the sail will tear."
    assert kind_of_a_member_list(offline, introduction, lambda _: "") == "page"


def test_a_list_of_whole_pages_with_a_lead_in_stays_though_named_like_an_index(offline):
    site = {f"/{name}.html": html(name) for name in CHAPTERS}
    site["/classes.html"] = html("Classes", main=f"<p>We teach these classes every spring.</p>{items(*site)}")
    assert kind_among(offline, site, "/classes.html") == "page"


def kind_of_a_list_of_places(offline, places):
    site = {
        f"/{name}.html": html(
            name, main="".join(f'<h2 id="{part}">{part} {name}</h2><p>{prose(part + name)}</p>' for part in "abc")
        )
        for name in CHAPTERS
    }
    links = "".join(f'<li><a href="/{name}.html#{part}">{part} {name}</a>' for name, part in places)
    site["/list.html"] = html("List", main=f"<ul>{links}</ul>")
    return kind_among(offline, site, "/list.html")


def test_an_alphabetical_index_beside_the_chapters_is_left_out(offline):
    assert kind_of_a_list_of_places(offline, [(name, part) for part in "abc" for name in CHAPTERS]) == "listing"


def test_a_table_of_contents_beside_the_chapters_stays(offline):
    assert kind_of_a_list_of_places(offline, [(name, part) for name in CHAPTERS for part in "abc"]) == "page"


def test_a_list_of_places_in_the_authors_own_order_stays(offline):
    assert kind_of_a_list_of_places(offline, [(name, part) for part in "cab" for name in CHAPTERS[::-1]]) == "page"


def test_a_page_named_like_an_index_stays_for_a_short_sentence_of_its_own(offline):
    text = '<p>We host weddings for up to 80 guests.</p><p>See <a href="/hall.html#plan">the plan</a> to book.</p>'
    site = {"/hall.html": html("Hall"), "/functions.html": html("Functions", main=text)}
    assert kind_among(offline, site, "/functions.html") == "page"
