"""Whether a response is text, and whether its page needs a browser."""

import pytest
from support.pages import prose

from sitecrawl.extract.api_viewer import has_a_viewer
from sitecrawl.extract.decode import expand_xhtml, is_binary
from sitecrawl.extract.page import extract_page
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Extraction


@pytest.mark.parametrize("body", [b"\x89PNG\r\n\x1a\n\0\0\0", b"%PDF-1.7"])
def test_an_image_or_a_pdf_is_binary_whatever_its_header_says(body):
    assert is_binary(body, "text/html")


@pytest.mark.parametrize(
    "body",
    [b"a\0b\0c", b"\x1b[1m\t\v\f\r\n" * 9, "tides".encode("utf-16")],
    ids=["two stray bytes", "a coloured log", "utf-16"],
)
def test_text_with_control_bytes_is_not_binary(body):
    assert not is_binary(body, "text/plain")


def test_xhtml_gets_end_tags_except_for_void_elements():
    assert expand_xhtml('<a id="x"/><br/>', is_xhtml=True) == '<a id="x"></a><br/>'


def reason_to_render(markup):
    return extract_page(f'<script src="/a.js"></script>{markup}', "https://a.example/", Extraction()).needs_script


@pytest.mark.parametrize("text", ["Loading...", "You need to enable JavaScript to run this app."])
def test_a_page_that_is_only_a_placeholder_needs_a_browser(text):
    assert "placeholder" in reason_to_render(f"<p>{text}</p>")


@pytest.mark.parametrize(
    "markup",
    ["<p>Closed for the winter.</p>", f'<div id="app"></div><main><h1>Tides</h1><p>{prose(1)}</p></main>'],
    ids=["a short page", "text beside an empty widget"],
)
def test_a_page_with_text_needs_no_browser(markup):
    assert not reason_to_render(markup)


@pytest.mark.parametrize(("tag", "is_a_viewer"), [("script", True), ("pre", False)])
def test_a_call_starts_an_api_viewer_only_in_a_script(tag, is_a_viewer):
    assert has_a_viewer(Tree(f"<{tag}>SwaggerUIBundle({{}})</{tag}>")) == is_a_viewer
