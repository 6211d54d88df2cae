import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitecrawl.rules.same_page import loose_key
from sitecrawl.rules.url_keys import url_key, without_tracking
from sitecrawl.web.urls import resolve

words = st.text("abcXYZ019_~-é日", min_size=1, max_size=6)
paths = st.lists(words, max_size=4)
queries = st.dictionaries(words, words, max_size=4).map(lambda pairs: [f"{k}={v}" for k, v in pairs.items()])


def build(path, query=(), origin="https://example.com"):
    return f"{origin}/{'/'.join(path)}{'?' if query else ''}{'&'.join(query)}"


def key(url):
    return url_key(resolve(url))


@given(paths, queries, st.randoms(use_true_random=False))
def test_every_spelling_of_a_url_has_one_key(path, query, random):
    def escape(word):
        style = random.choice(["%{:02x}", "%{:02X}"])
        return "".join("".join(map(style.format, c.encode())) if random.random() < 0.5 else c for c in word)

    origin = random.choice(["HTTPS://EXAMPLE.com", "https://example.com:443", "http://www.example.com:80"])
    noisy_query = [*query, "utm_source=letter", "PHPSESSID=1f"]
    random.shuffle(noisy_query)
    respelled = build(["x", "..", ".", *map(escape, path)], noisy_query, origin) + "#part"
    assert key(respelled) == key(build(path, query))


@given(paths, queries, paths, queries)
def test_different_urls_have_different_keys(path, query, other_path, other_query):
    is_same = (path, set(query)) == (other_path, set(other_query))
    assert (key(build(path, query)) == key(build(other_path, other_query))) == is_same


@given(st.text() | st.text("/.?#%:@[]\\ \t&=;a1"))
def test_resolving_any_text_gives_nothing_or_a_settled_url(reference):
    if url := resolve(reference, "https://example.com/a/b"):
        assert resolve(url) == url
        assert url.isascii()
        assert url_key(without_tracking(url)) == url_key(url)


@pytest.mark.parametrize(
    ("one", "other"),
    [("/a", "/a/"), ("/a", "/A"), ("/a%2Fb", "/a/b"), ("/?t=1&t=2", "/?t=2&t=1"), ("/?a=1%262", "/?a=1&2")],
)
def test_spellings_that_a_server_may_tell_apart_stay_apart(one, other):
    assert key(f"https://example.com{one}") != key(f"https://example.com{other}")


@pytest.mark.parametrize(
    ("written", "requested"),
    [
        ("/a?b=1&utm_medium=x&a=2;c", "/a?b=1&a=2;c"),
        ("/a;jsessionid=9F?gclid=1", "/a"),
        ("/shop/(X(1)S(k3v9x0))/a.aspx", "/shop/a.aspx"),
        ("/wiki/(S)-Ibuprofen/(A(B))-form/", "/wiki/(S)-Ibuprofen/(A(B))-form/"),
        ("/(F(k3v9x0))/a.aspx", "/(F(k3v9x0))/a.aspx"),
        ("/a?ASPSESSIONIDQQ1=x&mc_cid=1&_ga=2", "/a"),
        ("/map?utm=32N&gallery=1", "/map?utm=32N&gallery=1"),
        ("/story?sid=42", "/story?sid=42"),
        ("/forum?sid=0123456789abcdef0123456789abcdef&t=7", "/forum?t=7"),
    ],
)
def test_only_tracking_and_session_parameters_are_dropped(written, requested):
    assert without_tracking(f"https://example.com{written}") == f"https://example.com{requested}"


def test_a_host_name_is_never_taken_for_a_session_parameter():
    assert without_tracking("https://a;jsessionid=1/b;jsessionid=2") == "https://a;jsessionid=1/b"


@pytest.mark.parametrize("path", ["/a", "/a/", "/a.html", "/a.htm", "/a/index.html"])
def test_a_loose_key_ignores_a_pages_ending(path):
    assert loose_key(f"https://example.com{path}") == "example.com/a"


@pytest.mark.parametrize("path", ["/a.pdf", "/a/index", "/a/reindex.html"])
def test_a_loose_key_keeps_any_other_ending(path):
    assert loose_key(f"https://example.com{path}") != "example.com/a"
