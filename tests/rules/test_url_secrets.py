import pytest

from sitecrawl import convert
from sitecrawl.rules.url_secrets import tokens_in, without_pairs


@pytest.mark.parametrize(
    "pair",
    ["token=abc", "access_token=x", "X-Amz-Signature=9f", "api_key=pots", "key=k3v9q1x7m2c8", "_share=A9b7Xq2LmP4z"],
)
def test_a_token_is_known_by_its_name_or_its_look(pair):
    assert tokens_in(f"lang=en&{pair}") == [pair]


@pytest.mark.parametrize(
    "pair", ["key=DOCS", "title=Main_Page", "topic=release-2026-notes", "docid=3f2a9c1d7e5b", "author=ann", "token="]
)
def test_what_picks_a_page_is_no_token(pair):
    assert tokens_in(pair) == []


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ("/a?t=1", "/a"),
        ("/a?t=1&b=2", "/a?b=2"),
        ("/a?b=2&amp;t=1&amp;c=3#d", "/a?b=2&amp;c=3#d"),
        ("/a;t=1?b=2", "/a?b=2"),
        ("/a?t=12&at=1", "/a?t=12&at=1"),
    ],
)
def test_only_that_pair_is_taken_out(given, left):
    assert without_pairs(given, ["t=1"]) == left


def test_a_well_known_session_id_leaves_our_links_and_stays_in_code_and_on_other_sites():
    other = "https://talks.example/?session=how-we-moor-in-a-gale-at-night"
    html = f"""<p><a href="/b;jsessionid=A1?n=2#top">B</a> <img src="/c.png?PHPSESSID=k3" alt="C">
    <a href="{other}">Talk</a> <code>/d?PHPSESSID=k3</code></p>"""
    expected = f"[B](https://a.example/b?n=2#top) ![C](https://a.example/c.png) [Talk]({other}) `/d?PHPSESSID=k3`"
    assert convert(html, url="https://a.example/").markdown == expected
