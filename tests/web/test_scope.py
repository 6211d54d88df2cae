import pytest

from sitecrawl.scope import Filters, Scope

SITE = "https://docs.example.com"


def outcome(path, start="/", **filters):
    refusal = Scope.of(SITE + start, SITE + start, Filters(**filters)).refuse(SITE + path)
    return refusal and refusal.outcome


@pytest.mark.parametrize(
    ("path", "how", "expected"),
    [
        ("/guide", {"start": "/guide/intro.html"}, None),
        ("/guide-old/a", {"start": "/guide"}, "out-of-scope"),
        ("/api/a", {"start": "/guide", "routes": ["/api"]}, None),
        ("/guide/a", {"start": "/guide", "routes": ["/api"]}, "out-of-scope"),
        ("/blog/a", {"routes": ["/api"], "include": ["blog"]}, None),
        ("/blog/a", {"start": "/guide", "include": ["blog"]}, "out-of-scope"),
        ("/shop", {"include": ["^/blog"]}, "excluded"),
        ("/api/old", {"routes": ["/api"], "exclude": ["old$"]}, "excluded"),
        ("/a", {"exclude": ["docs"]}, None),
        ("/a", {"exclude": [r"example\.com/a"]}, "excluded"),
    ],
)
def test_route_or_include_admits_then_exclude_removes(path, how, expected):
    assert outcome(path, **how) == expected


def test_the_folder_is_the_one_typed_unless_the_start_url_redirects_out_of_it():
    assert Scope.of(f"{SITE}/guide", f"{SITE}/guide/v2/intro", Filters()).folder == "/guide"
    assert Scope.of(f"{SITE}/guide", f"{SITE}/manual/index.html", Filters()).folder == "/manual"


def test_www_and_http_are_the_same_site_but_a_subdomain_or_port_is_not():
    scope = Scope.of("https://example.com/", "https://example.com/", Filters())
    assert scope.respell("http://www.example.com/a?b") == "https://example.com/a?b"
    assert scope.refuse("https://shop.example.com/") == scope.refuse("https://example.com:8443/")
    assert scope.refuse("https://shop.example.com/").outcome == "out-of-scope"
