"""Parts of a page that look like a theme's, and are the author's."""

import pytest
from support.pages import prose

import sitecrawl

ANCHORS = '<ul><li><a href="#a">Kept</a></li><li><a href="#b">Bravo</a></li></ul>'
SENTENCE = "<p>Kept, since it says at some length how the thing is set up on a boat.</p>"
CARDS = '<h3><a href="/a">Alpha</a></h3><h3><a href="/b">Bravo</a></h3>'


def markdown_of(body):
    html = f"<title>Refit</title><main><h1>Refit</h1><p>{prose(1)}</p>{body}</main>"
    return sitecrawl.convert(html, url="https://a.example/refit").markdown


@pytest.mark.parametrize(
    "body",
    [
        f"<h2>Implementations</h2>{ANCHORS}",
        f"<p>There are two ways to do it.</p>{ANCHORS}",
        f'<section id="comment-block"><h2>Comment block</h2>{SENTENCE}</section>',
        f'<div id="recommended-settings"><h2>Recommended settings</h2>{SENTENCE}<a href="/a">Alpha</a></div>',
        f'<div class="section level2" id="cookie-banner"><h2>The banner</h2>{SENTENCE}</div>',
        f"<section><h2>Related products</h2>{SENTENCE}{CARDS}</section>",
        f"<section><h2>Results</h2><p>{prose(2)}</p><footer>Kept: an earlier figure was wrong.</footer></section>",
        '<div id="tabs"><ul><li><a href="#t1">Kept</a><li><a href="#t2">Mac</a></ul>'
        '<div id="t1">a</div><div id="t2">b</div></div>',
    ],
)
def test_it_stays(body):
    assert "Kept" in markdown_of(body)


@pytest.mark.parametrize("body", [f"<h2>Contents</h2>{ANCHORS}", f'<div class="toc">{ANCHORS}</div>'])
def test_a_table_of_the_pages_own_contents_goes(body):
    assert "[Kept]" not in markdown_of(f'{body}<h2 id="a">Kept</h2><p>One.</p><h2 id="b">Bravo</h2><p>Two.</p>')


def test_links_within_the_page_that_say_more_than_its_headings_stay():
    assert "[Kept]" in markdown_of(f'<div class="toc">{ANCHORS}</div><h2 id="a">One</h2><h2 id="b">Two</h2>')


@pytest.mark.parametrize(
    "opener",
    [
        "<button>How long?</button>",
        '<a href="javascript:void(0)">How long?</a>',
        '<div><span role="button">How long?</span></div>',
        "<h3>How long?</h3>",
        "<div>How long?</div>",
    ],
)
def test_hidden_text_that_a_control_or_its_heading_unfolds_stays(opener):
    markdown = markdown_of(f'<div>{opener}<div style="display:none">Six weeks.</div></div>')
    assert "How long?" in markdown
    assert "Six weeks." in markdown


@pytest.mark.parametrize(
    "body",
    [
        "<p>Shown.</p><div hidden>Gone.</div>",
        "<h3>Fees</h3><div hidden>Gone.</div><p>Shown.</p>",
        "<button>Copy</button><div hidden>Gone.</div>",
        "<form><button>Send</button><div hidden>Gone.</div></form>",
        '<button>More</button><ul hidden><li><a href="/a">Gone</a></ul>',
        '<button>Terms</button><div aria-modal="true" hidden>Gone.</div>',
    ],
    ids=["no opener", "the heading has other text", "a status", "a form's answer", "a menu", "a dialog"],
)
def test_other_hidden_text_goes(body):
    assert "Gone" not in markdown_of(body)


@pytest.mark.parametrize(
    "body",
    [
        '<a href="#t">Data</a><p>Shown.</p><div id="t" hidden>Kept</div>',
        '<p>It starts <span hidden>Kept, and goes on at some length after a click.</span><a href="#">Mehr</a></p>',
        '<p><span aria-hidden="true">★★★★☆</span> <span class="sr-only">Kept: four of five</span></p>',
        "<textarea readonly>listen Kept;</textarea>",
        '<input readonly value="npm i Kept">',
        '<div class="breadcrumb-area"><h2>Regatta</h2><p>Kept, 1 June</p><ul><li><a href="/">Home</a></ul></div>',
        '<h2>Lunch</h2><ul class="menu"><li><a href="/soup">Kept onion soup</a> £5</ul>',
        '<table class="sidebar"><tr><th>Of<td><a href="/a">Kept by the harbour trust</a></table>',
    ],
    ids=["a tab", "read more", "a rating", "a text box", "a field", "a title band", "a bill of fare", "an infobox"],
)
def test_what_looks_hidden_or_like_a_menu_stays(body):
    assert "Kept" in markdown_of(body)


@pytest.mark.parametrize("name", ["min-h-[calc(100vh-var(--navbar-height))]", "md:menu", "bg-sidebar", "has-navbar"])
def test_a_utility_class_does_not_make_links_a_menu(name):
    assert "Alpha" in markdown_of(f'<div class="{name}">{CARDS}</div>')


def test_links_in_a_box_named_as_a_menu_go():
    assert "Alpha" not in markdown_of(f'<div class="side-navbar">{CARDS}</div>')


@pytest.mark.parametrize("crumbs", ["<span>Yard</span><span>Refit</span>", '<a href="/">Yard</a> / Refit'])
def test_breadcrumbs_go_with_or_without_links(crumbs):
    assert "Yard" not in markdown_of(f'<div class="breadcrumbs">{crumbs}</div>')


def test_a_sentence_about_breadcrumbs_stays():
    assert "Roll" in markdown_of('<p class="breadcrumbs">Roll the fish in them twice.</p>')


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Press <button>Copy</button> to duplicate it.</p>", "Press Copy to duplicate it."),
        ('<p>See <a href="#s5">§</a> 5.</p>', "§"),
        ("<table><tr><th>A<th>B<tr><td>SSO<td><input type=checkbox checked disabled></table>", "| SSO | [x] |"),
        (
            "<pre>" + "".join(f'<div><i class="token number">{n}</i><i> knot</i></div>' for n in (1, 2, 3)) + "</pre>",
            "1 knot\n2 knot",
        ),
    ],
)
def test_what_looks_like_a_control_or_a_line_number_stays(body, expected):
    assert expected in markdown_of(body)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vor 3 Tagen", "2025-04-02"),
        ("about an hour ago", "2025-04-02"),
        ("Launch day", "Launch day"),
        ("10:15", "10:15"),
    ],
)
def test_a_time_is_written_as_its_date_only_if_it_is_shown_as_an_age(text, expected):
    assert markdown_of(f'<p>Sent <time datetime="2025-04-02T10:15:00Z">{text}</time></p>').endswith(f"Sent {expected}")
