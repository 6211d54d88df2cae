from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sitecrawl.text.plain import escape_inline, markdown_line, markdown_link, one_line, shorten

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
markup = st.lists(st.sampled_from([*"\\`*_[]()<>&#!-+~=|:;1. aé", "amp;", "http://x", "@b"]), min_size=1).map("".join)


@given(markup.filter(str.strip))
def test_any_line_reads_back_as_itself(text):
    html = READER.render(markdown_line(text))
    assert html.count("<") == 2
    assert unescape(html) == f"<p>{one_line(text)}</p>\n"


@given(markup.filter(str.strip))
def test_any_title_makes_exactly_one_link(title):
    html = READER.renderInline(markdown_link(title, "https://example.com/a(1)"))
    assert html.count("<") == 2
    assert unescape(html) == f'<a href="https://example.com/a%281%29">{one_line(title)}</a>'


@pytest.mark.parametrize("text", ["snake_case", "2 * 3", "a < b > c", "R&D", "x[0]", r"C:\Users", "#1 - (a)"])
def test_harmless_punctuation_is_left_alone(text):
    assert escape_inline(text) == text


def test_controls_go_and_joiners_stay():
    assert one_line("a\x1b[31m\u202e\u200b\nb\u200d\u200c") == "a[31m b\u200d\u200c"


def test_shortening_prefers_a_sentence_and_never_cuts_a_word():
    assert shorten("Use it, e.g. Here. Then go on for long.", 30) == "Use it, e.g. Here."
    assert shorten("alpha beta, gamma delta", 15) == "alpha beta…"
