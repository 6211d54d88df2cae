from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sitecrawl.text.markdown import (
    code_block_spans,
    heading_level,
    lines_outside_code,
    split_blocks,
    without_link_targets,
)
from sitecrawl.text.plain import escape_inline, markdown_line, markdown_link, one_line
from sitecrawl.text.sentences import shorten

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


def test_chinese_after_a_latin_name_is_not_cut_down_to_the_name():
    assert shorten("Vue " + "用户界面" * 10, 21) == "Vue " + "用户界面" * 4 + "…"


@pytest.mark.parametrize("text", ["Issue #", "C#", "#", "#######"])
def test_a_heading_keeps_the_hashes_that_its_text_ends_with(text):
    assert READER.render(f"## {markdown_line(text)}") == f"<h2>{text}</h2>\n"


@pytest.mark.parametrize(("block", "level"), [("## Kiln", 2), ("#kiln", 0), ("####### Kiln", 0), (" Kiln", 0)])
def test_the_level_of_a_heading(block, level):
    assert heading_level(block) == level


@pytest.mark.parametrize(
    "first", ["````md\n```\n\n```\n````", " ```\n a\n\n b\n ```", "- a\n\n  b", "``` a`b ``` is inline code"]
)
def test_a_block_ends_only_at_a_blank_line_outside_code_and_lists(first):
    assert split_blocks(f"{first}\n\nAfter") == [first, "After"]


def test_code_in_a_list_is_skipped_up_to_its_own_fence():
    lines = ["1. ````", "   ```", "   ````", "After"]
    assert [line for _, line in lines_outside_code(lines)] == ["1. ````", "After"]


@pytest.mark.parametrize("code", ["```sh\nls\n```", "1. ````\n   ```\n\n   ````", "> - ```\n>   ls\n>   ```"])
def test_a_code_block_spans_its_whole_lines(code):
    markdown = f"Before\n\n{code}\n\nAfter `a`"
    assert [markdown[start:end] for start, end in code_block_spans(markdown)] == [code]


def test_link_targets_go_except_in_code():
    assert without_link_targets("[Kiln](/k) `[a](b)`") == "Kiln `[a](b)`"
