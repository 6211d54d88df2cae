"""Whatever a page's text is, CommonMark reads the same text back."""

from html import escape

import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sitecrawl
from sitecrawl.text.markdown import split_blocks

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BITS = [*'ab1 *_`~[]()<>!#-+=|\\&.:$"é', "```", "1. ", "&amp;", "<b>", "](0)", "---", "http://a.b", "[^1]", "\ufdd0"]
TEXT = st.lists(st.sampled_from(BITS), min_size=1, max_size=6).map("".join)
INLINE = st.recursive(
    TEXT.map(escape) | TEXT.map(lambda text: f"<code>{escape(text)}</code>") | st.just("<br>"),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["em", "strong", "del"]), inner)
        | inner.map('<a href="/x">{}</a>'.format)
    ),
    max_leaves=6,
)
PLACES = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<ul><li>{}</li></ul>",
    "<ol><li>x<blockquote>{}</blockquote></li></ol>",
    "<table><tr><th>x</th><th>y</th></tr><tr><td>{}</td><td>z</td></tr></table>",
]
CODE = st.lists(st.sampled_from([*BITS[:-1], "\n", "\n\n", "\t", "  ", "# T\n\nSource: x"]), max_size=12).map("".join)

BLOCK = st.recursive(
    st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["p", "h3", "span"]), INLINE)
    | CODE.map(lambda code: f"<pre>{escape(code)}</pre>")
    | st.sampled_from(["<hr>", '<img src="/i.png" alt="a|[b]">', '<div class="math">\\[x_1\\]</div>']),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.builds("<{0}><li>{1}</li><li>{2}</li></{0}>".format, st.sampled_from(["ul", "ol"]), inner, inner)
        | st.builds('<blockquote class="{}">{}</blockquote>'.format, st.sampled_from(["", "note"]), inner)
        | st.builds("<table><tr><th>x<th>{}<tr><td>{}<td>z</table>".format, inner, inner)
    ),
    max_leaves=6,
)

CONVERTERS = ["markdownify", "native", "sitecrawl:MarkdownConverter"]
each_converter = pytest.mark.parametrize("converter", CONVERTERS)


def markdown_of(html, converter):
    page = sitecrawl.convert(
        f"<main>{html}</main>", url="https://a.example/", converter=converter, content_selector="main"
    )
    assert not page.warnings
    return page.markdown


def characters(html):
    return "".join(lxml.html.fromstring(f"<div>{html}</div>").text_content().replace("\ufdd0", "").split())


@each_converter
@given(inline=INLINE, place=st.sampled_from(PLACES))
@example(inline="<del>~a</del>", place=PLACES[0])
def test_text_reads_back_the_same(inline, place, converter):
    html = place.format(inline)
    assert characters(READER.render(markdown_of(html, converter))) == characters(html)


@each_converter
@given(code=CODE.map("start{}end".format), place=st.sampled_from(PLACES))
def test_code_is_exact_wherever_it_stands(code, place, converter):
    markdown = markdown_of(place.format(f"<pre>{escape(code)}</pre>") + "<p>after</p>", converter)
    assert [token.content for token in READER.parse(markdown) if token.type == "fence"] == [code + "\n"]
    assert split_blocks(markdown)[-1] == "after"
    assert not any("start" in block and "end" not in block for block in split_blocks(markdown))
    assert "\nSource: " not in markdown or "\n# " not in markdown


@given(html=BLOCK)
def test_all_converters_give_the_same_text(html):
    default, native, base_class = (
        sitecrawl.convert(f"<main>{html}</main>", url="https://a.example/", converter=name, content_selector="main")
        for name in CONVERTERS
    )
    assert default.markdown == native.markdown == base_class.markdown
    assert default.fingerprint == native.fingerprint == base_class.fingerprint
