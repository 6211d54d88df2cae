import pytest

from sitecrawl.web.urls import folder_of, is_loopback, is_public, resolve, without_login


def test_credentials_and_other_schemes_never_become_urls():
    assert resolve("https://me:secret@example.com/a@b") == "https://example.com/a@b"
    for reference in ("mailto:a@b.c", "file:///x", "http://["):
        assert resolve(reference, "https://example.com/") is None


@pytest.mark.parametrize(
    ("path", "folder"),
    [("/docs/", "/docs"), ("/docs", "/docs"), ("/docs/intro.html", "/docs"), ("/3.11", "/3.11"), ("/a.php?x", "")],
)
def test_only_a_page_extension_marks_a_file(path, folder):
    assert folder_of(f"https://example.com{path}") == folder


def test_kinds_of_host():
    hosts = ["127.0.0.2:80", "[::1]", "app.localhost", "10.0.0.1", "wiki", "example.com"]
    assert [host for host in hosts if is_loopback(f"http://{host}/")] == ["127.0.0.2:80", "[::1]", "app.localhost"]
    assert [host for host in hosts if is_public(f"http://{host}/")] == ["example.com"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("See https://me:pa/ss@example.com/a", "See https://example.com/a"),
        ("me:secret@example.com", "example.com"),
        ("Write to ann@example.com", "Write to ann@example.com"),
        ("https://example.com/@ann", "https://example.com/@ann"),
    ],
)
def test_only_a_login_is_hidden(text, shown):
    assert without_login(text) == shown
