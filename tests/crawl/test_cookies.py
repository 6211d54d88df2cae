import pytest
from support.pages import html, moved, pages
from support.server import Answer


def setting(*cookies):
    return [("Set-Cookie", f"{cookie}; Path=/") for cookie in cookies]


def sent_with(server, target):
    return [seen.headers["Cookie"] for seen in server.log if seen.target == target]


@pytest.mark.parametrize(("flags", "sent"), [((), None), (("--cookies",), "seen=home")])
def test_a_pages_cookie_is_sent_back_only_on_request(server, crawl, flags, sent):
    server.serve({"/": html("Home", ["/a"], headers=setting("seen=home")), **pages("/a")})
    crawl(*flags)
    assert sent_with(server, "/a") == [sent]


def test_a_renewal_of_the_users_cookie_is_kept_and_a_redirects_cookie_is_not(server, crawl):
    server.serve({"/": moved("/home", 302, setting("way=1")), **pages("/a")})
    server.serve({"/home": html("Home", ["/a"], headers=setting("sid=new", "seen=home"))})
    crawl("-H", "Cookie: sid=old")
    assert sent_with(server, "/a") == ["sid=new"]


@pytest.mark.parametrize("flags", [(), ("-H", "Cookie: lang=en")])
@pytest.mark.parametrize("switch", ["/language/de", "/?lang=de", "/de"])
def test_a_language_switch_does_not_turn_the_rest_of_the_crawl(server, crawl, flags, switch):
    def switching(seen):
        goal = "/de" if switch == "/de" else "/"
        return html("Start") if seen.headers["Cookie"] == "lang=de" else moved(goal, 302, setting("lang=de"))

    server.serve({"/": html("Home", [switch, "/a"]), switch: switching, "/a": html("A", ["/b"]), **pages("/b")})
    crawl(*flags)
    assert "lang=de" not in sent_with(server, "/b")


def test_a_cookie_that_a_gate_hands_out_is_kept(server, crawl):
    def guarded(seen):
        return html(seen.target, ["/a"]) if seen.headers["Cookie"] == "way=1" else moved("/hello", 302)

    server.serve({"/": moved("/hello", 302), "/hello": moved("/home", 302, setting("way=1"))})
    server.serve({"/home": guarded, "/a": guarded})
    assert crawl().sitemap == ["/a", "/home"]
    assert sent_with(server, "/a") == ["way=1"]


@pytest.mark.parametrize(
    "refusal",
    [
        Answer("No", 403),
        moved("/session-expired", 302),
        Answer(f"<style>{'p { margin: 0 } ' * 999}</style><h1>Please enable cookies</h1>"),
    ],
)
def test_the_cookie_that_lifts_a_refusal_is_kept_and_no_other(server, crawl, refusal):
    def guarded(seen):
        return html(seen.target, ["/b"]) if "pass=1" in (seen.headers["Cookie"] or "") else refusal

    server.serve({"/": html("Home", ["/a", "/c"], headers=setting("history=home", "pass=1", "seen=1"))})
    server.serve(dict.fromkeys(["/a", "/b", "/c"], guarded))
    result = crawl()
    assert result.sitemap == ["/", "/a", "/b", "/c"]
    assert sent_with(server, "/b") == ["pass=1"]
    assert "refuses requests without its cookie" in result.stderr


def test_pages_that_are_closed_anyway_are_not_all_tried_twice(server, crawl):
    closed = {f"/staff/{n}": Answer("No", 403) for n in range(5)}
    server.serve({"/": html("Home", closed, headers=setting("seen=home")), **closed})
    crawl("--concurrency", "1")
    assert sum(target in closed for target in server.targets) < 10


def test_a_cookie_goes_to_no_other_origin(server, second_server, crawl):
    server.serve({"/": html("Home", [f"{second_server.origin}/a"], headers=setting("sid=1"))})
    second_server.serve(pages("/a"))
    crawl("--cookies", "--allow-host", second_server.origin.removeprefix("http://"))
    assert sent_with(second_server, "/a") == [None]


def test_a_session_that_is_a_folder_of_the_path_is_in_no_file(server, crawl):
    def with_a_session(seen):
        session, _, name = seen.target.rpartition("/")
        if name not in ("", "a.aspx"):
            return Answer("", 404)
        if not session:
            return moved(f"/(S(k3v9x{len(server.log)}))/{name}", 302)
        return html(name or "Home", ["a.aspx", f"{session}/"])

    server.otherwise = with_a_session
    result = crawl()
    assert set(result.records("pages.jsonl")) == {"/", "/a.aspx"}
    for name in ("sitemap.xml", "llms-full.txt", "urls.jsonl"):
        assert "k3v9x" not in result.text(name)
