"""Each rule of `standardize` that removes something: what it takes, and the nearest thing that it must leave."""

import pytest
from support.pages import prose

from sitecrawl import convert
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.standardize import standardize
from sitecrawl.extract.standardize.nesting import MAX_NESTING, refuse_endless_nesting
from sitecrawl.extract.standardize.tabs import missing_tabs
from sitecrawl.extract.tree import Tree

URL = "https://a.example/"
INTRO = prose(1)


def read(body):
    """With a content selector, no rule outside `standardize` removes anything."""
    html = f"<!doctype html><main><p>{INTRO}</p>{body}</main>"
    markdown = convert(html, url=URL, converter="native", content_selector="main").markdown
    return markdown.replace(INTRO, "", 1).strip()


def cases(table):
    return pytest.mark.parametrize(("body", "expected"), table.values(), ids=table)


@cases(
    {
        "a theme's permalink": ('<h2>Kiln<a class="headerlink" href="#kiln">¶</a></h2>', "## Kiln"),
        "a word for a permalink": ('<h2>Kiln <a href="#kiln">Permalink</a></h2>', "## Kiln"),
        "a sign after a term": ('<div>Kiln <a href="#kiln">§</a></div>', "Kiln"),
        "a source link in brackets": ('<div><code>fire()</code><a href="/kiln.py">[source]</a></div>', "`fire()`"),
        "a source link to a line": ('<div><code>fire()</code><a href="/kiln.py#L9">View source</a></div>', "`fire()`"),
        "where it is defined": ('<p>Defined in <a href="/kiln.ts#L12">kiln.ts:12</a></p>', ""),
        "a scripted action": ('<div><a href="#">Copy to clipboard</a></div>', ""),
        "a button": ("<div><button>Add to basket</button></div>", ""),
        "an answer to click": ("<p>Was it useful? <button>Yes</button></p>", "Was it useful?"),
        "an action in a heading": ("<h2>Kiln <button>Copy the link</button></h2>", "## Kiln"),
        "a menu's button": ('<div><button aria-expanded="false">Products</button></div>', ""),
        "an icon's name": ('<p><i class="material-icons">arrow_back</i> Home</p>', "Home"),
        "a script": ("<p>Kiln<script>fire()</script></p>", "Kiln"),
    }
)
def test_a_control_goes(body, expected):
    assert read(body) == expected


@cases(
    {
        "a heading that is its own link": ('<h2><a href="#link">Link</a></h2>', "## Link"),
        "a sign in a sentence": ('<p>See <a href="/law#s4">§</a> 4.</p>', f"See [§]({URL}law#s4) 4."),
        "a sign in an index": ('<ul><li><a href="/signs#hash">#</a></li></ul>', f"- [#]({URL}signs#hash)"),
        "source in a sentence": ('<p>Read the <a href="/k#L9">source</a>.</p>', f"Read the [source]({URL}k#L9)."),
        "a download": ('<p><a href="/kiln.zip">Source code</a></p>', f"[Source code]({URL}kiln.zip)"),
        "more than where": ('<p>Defined in a loop: <a href="/k#L9">k</a></p>', f"Defined in a loop: [k]({URL}k#L9)"),
        "an action in a sentence": ('<p>Now press <a href="#">Copy</a> twice.</p>', "Now press Copy twice."),
        "a button in a sentence": ("<p>Press <button>Close</button> to finish.</p>", "Press Close to finish."),
        "a button that is the heading": ("<h2><button>Copy a kiln</button></h2>", "## Copy a kiln"),
        "a method": ("<div><button>GET /kilns</button></div>", "GET /kilns"),
        "a status": ("<div><button>404 Not found</button></div>", "404 Not found"),
        "a question": ('<div><button aria-expanded="false">Why clay?</button></div>', "Why clay?"),
        "an accordion's title": ('<div><button class="accordion-button">Returns</button></div>', "Returns"),
        "words in an icon's class": ('<p><i class="material-icons">Go back</i></p>', "*Go back*"),
    }
)
def test_what_only_looks_like_a_control_stays(body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "<p hidden>Glaze</p>",
        '<p style="color: red; visibility: hidden">Glaze</p>',
        '<p style="text-indent: -9999px">Glaze</p>',
        '<p style="opacity: 0">Glaze</p>',
        '<span class="sr-only">Glaze</span>',
        '<span class="icon" aria-hidden="true">Glaze</span>',
        "<button>Copy</button><div hidden>Glaze</div>",
        '<h2>Shop</h2><div hidden><a href="/glaze">Glaze</a></div>',
    ],
)
def test_hidden_text_goes(body):
    assert "Glaze" not in read(body)


@pytest.mark.parametrize(
    "body",
    [
        '<p hidden="until-found">Glaze</p>',
        '<p style="text-indent: -20px">Glaze</p>',
        '<p style="opacity: 0.8">Glaze</p>',
        '<p style="opacity: 0; transform: translateY(9px)">Glaze</p>',
        '<span aria-hidden="true">Glaze</span>',
        '<div id="a" hidden>Glaze</div><p><b onclick="show(\'a\')">More</b></p>',
        '<div class="accordion"><div hidden>Glaze</div></div>',
        "<p>What makes it shine?</p><div hidden>Glaze</div>",
        "<h2>Finish</h2><div hidden>Glaze</div>",
        f"<div hidden><h1>Glaze</h1><p>{prose(2)}</p></div>",
    ],
)
def test_text_that_a_visitor_can_see_stays(body):
    assert "Glaze" in read(body)


def test_a_hidden_copy_in_markdown_goes_despite_its_link_targets():
    words = prose("copy", 30)
    body = f'<p><a href="/clay">Clay</a> {words}</p><div class="hidden">[Clay](/elsewhere) {words}</div>'
    assert read(body).count(words) == 1


@cases(
    {
        "a named gutter": ('<pre><span class="ln">1</span>load\n<span class="ln">2</span>fire</pre>', "load\nfire"),
        "a number that cannot be selected": ('<pre><span style="user-select: none">1 </span>load</pre>', "load"),
        "a prompt that cannot be selected": ('<pre><span style="user-select: none">$ </span>load</pre>', "$ load"),
        "rows that count up": ("<pre><div><i>7</i><b>a</b></div><div><i>8</i><b>b</b></div></pre>", "a\nb"),
        "rows that do not": ("<pre><div><i>7</i><b>a</b></div><div><i>9</i><b>b</b></div></pre>", "7a\n9b"),
        "a column of numbers": ("<table><tr><td><pre>1\n2</pre><td><pre>load\nfire</pre></table>", "load\nfire"),
        "a button": ("<pre><button>Copy</button>load</pre>", "load"),
        "blank lines before it": ("<pre>\n \n\n  load</pre>", "  load"),
    }
)
def test_code_loses_only_its_line_numbers_and_controls(body, expected):
    assert read(body) == f"```\n{expected}\n```"


def test_a_column_of_numeric_input_stays():
    assert "12" in read("<table><tr><th>Input<th>Output<tr><td><pre>12</pre><td><pre>144</pre></table>")


@cases(
    {
        "a prefix": ('<pre class="language-Python3">x</pre>', "python"),
        "a wrapper": ('<div data-lang="elixir"><pre>x</pre></div>', "elixir"),
        "Hexo": ('<figure class="highlight lua"><pre>x</pre></figure>', "lua"),
        "Sphinx's default": ('<div class="highlight-default"><pre><span class="n">x</span></pre></div>', "python"),
        "Sphinx's default, not Python": ('<div class="highlight-default"><pre>x</pre></div>', ""),
        "plain text": ('<pre class="language-plaintext">x</pre>', ""),
        "a well-known class": ('<pre class="ruby">x</pre>', "ruby"),
        "another class": ('<pre class="wide">x</pre>', ""),
        "markup": ('<pre data-lang="c`++ ">x</pre>', "c++"),
    }
)
def test_the_language_of_code(body, expected):
    assert read(body) == f"```{expected}\nx\n```"


@cases(
    {
        "a tracking pixel": ('<img src="/t.gif" width="1">', ""),
        "a small image": ('<img src="/t.gif" width="16">', f"![]({URL}t.gif)"),
        "a framed advertisement": ('<iframe src="/ads"></iframe>', ""),
        "a framed player": ('<iframe src="/Embed/1"></iframe>', f"[Embedded content]({URL}Embed/1)"),
        "a drawing of figures": ("<svg><text>10</text><text>20</text></svg>", ""),
        "a drawing with labels": ("<svg><text>Load</text><text>Fire</text></svg>", "Diagram: Load; Fire"),
    }
)
def test_media_leaves_something_only_if_it_is_content(body, expected):
    assert read(body) == expected


@cases(
    {
        "a title that names the kind": ('<div class="tip"><p class="title">Tip:</p>Wait.</div>', "> [!TIP]\n> Wait."),
        "another title": (
            '<div class="tip"><p class="title">Glaze</p>Wait.</div>',
            "> [!TIP]\n> **Glaze**\n>\n> Wait.",
        ),
        "an emoji by itself": ('<div class="tip"><i>💡</i>Wait.</div>', "> [!TIP]\n> Wait."),
        "an emoji in the text": ('<div class="tip">💡 Wait.</div>', "> [!TIP]\n> 💡 Wait."),
    }
)
def test_a_callout_loses_only_what_repeats_its_kind(body, expected):
    assert read(body) == expected


@cases(
    {
        "an age": ('<time datetime="2024-05-03T09:00Z">3 days ago</time>', "2024-05-03"),
        "a date": ('<time datetime="2024-05-03T09:00Z">3 May 2024</time>', "3 May 2024"),
    }
)
def test_a_time_is_rewritten_only_if_it_is_an_age(body, expected):
    assert read(body) == expected


@cases(
    {
        "a comment": (r'<span class="math">\(x % why\)</span>', "$x$"),
        "a per cent sign": (r'<span class="math">\(5\% x\)</span>', r"$5\% x$"),
        "a bar of no thickness": ('<math><mfrac linethickness="0px"><mi>n</mi><mi>k</mi></math>', r"${n \atop k}$"),
        "a thin bar": ('<math><mfrac linethickness="0.5px"><mi>n</mi><mi>k</mi></math>', r"$\frac{n}{k}$"),
    }
)
def test_a_formula_loses_only_what_is_not_drawn(body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    ("attribute", "missing"),
    [("", "Glaze"), ('href="#glaze"', "Glaze"), ('href="/glaze"', ""), ('href="#/glaze"', ""), ("disabled", "")],
)
def test_a_tab_lacks_its_panel_unless_it_leads_elsewhere_or_is_disabled(attribute, missing):
    tabs = f'<a role="tab" aria-selected="true">Clay</a><a role="tab" {attribute}>Glaze</a>'
    tree = Tree(f'<div><div role="tablist">{tabs}</div><div role="tabpanel">Stoneware</div></div>')
    standardize(tree.body)
    assert missing_tabs(tree.body) == missing


def test_endless_nesting_is_refused():
    with pytest.raises(UnreadableError, match="nested"):
        refuse_endless_nesting("<div>" * (MAX_NESTING + 1))


def test_a_long_flat_page_is_not_refused():
    refuse_endless_nesting("<div><p>Clay</div>" * (MAX_NESTING + 1))
