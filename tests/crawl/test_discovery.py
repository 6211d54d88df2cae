"""Pages that no plain link leads to, and forms that stand in their way."""

from urllib.parse import quote

import pytest
from support.pages import html, moved, pages, prose

AGE_CHECK = html("Age check", main='<p>Are you 18 or over?</p><form method="post"><button>Yes</button></form>')


def test_a_translation_that_only_hreflang_names_is_followed(server, crawl):
    server.serve({"/": html("Home", head='<link rel="alternate" hreflang="de" href="/jugs">'), **pages("/jugs")})
    assert crawl("--no-js").sitemap == ["/", "/jugs"]


@pytest.mark.parametrize(
    "main",
    [
        """<div onclick="location.href='/jugs'">Jugs</div>""",
        '<select onchange="location=this.value"><option value="/jugs">Jugs</select>',
    ],
    ids=["onclick", "select"],
)
def test_a_plain_address_outside_a_link_is_followed(offline, main):
    offline.serve({"/": html("Home", main=f"<p>{prose(1)}</p>{main}"), **pages("/jugs")})
    assert offline.publish().sitemap == ["/", "/jugs"]


def test_an_option_or_a_script_that_is_no_address_is_not_followed(offline):
    main = """<select><option value="jugs">Jugs</select><div onclick="location.href='/p/' + id">Go</div>"""
    offline.serve({"/": html("Home", main=f"<p>{prose(1)}</p>{main}")})
    assert list(offline.publish().outcomes) == ["/"]


def test_a_form_that_many_pages_are_sent_to_is_blocked(server, crawl):
    ciders = [f"/cider/{number}" for number in range(4)]
    server.serve({"/": html("Home", ciders)})
    server.otherwise = lambda seen: AGE_CHECK if seen.target.startswith("/age") else sent_to_the_check(seen.target)
    result = crawl()
    assert result.sitemap == ["/"]
    assert result.outcomes["/age?back=%2Fcider%2F0"] == "blocked"


def test_a_form_that_old_addresses_moved_to_is_a_page(server, crawl):
    old = {f"/write-to-{name}": moved("/contact") for name in ("us", "sales", "support")}
    server.serve({"/": html("Home", old), **old, "/contact": AGE_CHECK})
    assert crawl().sitemap == ["/", "/contact"]


def test_a_site_that_mostly_leads_to_one_other_host_names_the_flag(offline):
    guides = {f"/guide/{number}": moved(f"https://docs.b.example/{number}") for number in range(30)}
    offline.serve({"/": html("Home", guides), **guides})
    assert "--allow-host docs.b.example" in offline.publish().stderr


def test_stubs_and_error_pages_of_a_build_folder_are_not_called_unlinked(sitecrawl, tmp_path):
    files = {
        "index.html": html("Home").body,
        "old.html": '<meta http-equiv="refresh" content="0; url=/">',
        "404.html": html("Not found").body,
        "lost.html": html("Lost").body,
    }
    (tmp_path / "dist").mkdir()
    for name, body in files.items():
        (tmp_path / "dist" / name).write_text(body)
    result = sitecrawl("crawl", "dist", "--base-url", "https://a.example", "-o", "out")
    said = result.stderr + result.text("urls.jsonl")
    assert [name for name in files if name in said] == ["lost.html"]


def test_a_build_folders_start_page_cannot_send_the_crawl_to_the_network(server, sitecrawl, tmp_path):
    server.serve(pages("/docs/"))
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/index.html").write_text(f'<meta http-equiv="refresh" content="0; url={server.origin}/docs/">')
    result = sitecrawl("crawl", "dist", "--base-url", "https://a.example", "-o", "out")
    assert server.targets == []
    assert "index.html redirects there" in result.stderr


def sent_to_the_check(target):
    return moved(f"/age?back={quote(target, safe='')}", 302)


def test_a_long_login_page_that_a_redirect_leads_to_is_blocked(offline):
    login = html("Log in", main=f'<p>{prose(1, 300)}</p><form><input type="password"></form>')
    offline.serve({"/": html("Home", ["/edit"]), "/edit": moved("/login?to=edit", 302), "/login?to=edit": login})
    assert offline.publish().outcomes["/login?to=edit"] == "blocked"
