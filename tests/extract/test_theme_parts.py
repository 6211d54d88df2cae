"""Each rule that cuts a theme's part from the content: what it takes, and the nearest thing that it must leave."""

import pytest
from support.pages import prose

from sitecrawl.extract.page import extract_page
from sitecrawl.models import Extraction

SECTIONS = '<h2 id="a">Hull</h2><p>Oak.</p><h2 id="b">Mast</h2><p>Fir.</p>'
CONTENTS = '<ul><li><a href="#a">Hull</a><li><a href="#b">Mast</a></ul>'
LINKS = '<a href="/a">Charts</a> <a href="/b">Tides</a> <a href="/c">Weather</a>'
SENTENCE = "The harbour dries out for three hours around low water."

# For each case: the rule, what it cuts, and what it leaves.
CASES = {
    "nav": ("navigation", f"<nav>{LINKS}</nav>", f"<p>{LINKS}</p>"),
    "dialog": ("dialog", '<div role="dialog">Sign up.</div>', '<div role="note">Sign up.</div>'),
    "sidebar": ("menu", f'<div class="sidebar">{LINKS}</div>', f'<div class="sidebar"><p>{SENTENCE}</p></div>'),
    "aside": ("menu", f"<aside>{LINKS}</aside>", f"<aside>{SENTENCE} {SENTENCE} {LINKS}</aside>"),
    "named pager": ("pager", f'<div class="pager">{LINKS}</div>', f'<p class="pager">{SENTENCE}</p>'),
    "next page": ("pager", '<p><a href="/b">Next page</a></p>', '<p><a href="/b">Next steps for a refit</a></p>'),
    "arrow": ("pager", '<p><a href="/b">← Tides</a></p>', f'<p>{SENTENCE} <a href="/b">← Tides</a></p>'),
    "labelled pager": (
        "pager",
        '<p>Next: <a href="/b">Tides</a>, Up: <a href="/">Pilot</a></p>',
        f'<p>Next: <a href="/b">Tides</a>. {SENTENCE}</p>',
    ),
    "bare pager": ("pager", "<ul><li>« Previous<li>Next »</ul>", "<ul><li>Previous tide<li>Next tide</ul>"),
    "edit link": (
        "prompt",
        '<p><a href="/e">Edit this page on GitHub</a></p>',
        '<p><a href="/e">Edit a route on the chart</a></p>',
    ),
    "question": ("prompt", "<p>Was this page helpful?</p>", f"<p>Is this useful? {SENTENCE} {SENTENCE}</p>"),
    "sharing": ("prompt", f'<div class="share">{LINKS}</div>', f'<div class="share">{SENTENCE}</div>'),
    "cookies": (
        "cookie-notice",
        '<div class="cookie-banner">We count visits.</div>',
        '<div class="cookie-recipe">Bake for ten minutes.</div>',
    ),
    "footer": (
        "footer",
        "<footer>Made in a shed.</footer>",
        "<blockquote><p>It held.</p><footer>The yard</footer></blockquote>",
    ),
    "contents": (
        "own-contents",
        f"<p>On this page:</p>{CONTENTS}{SECTIONS}",
        f"<p>On this page we repair two parts:</p>{CONTENTS}{SECTIONS}",
    ),
}


def read(markup):
    html = f"<title>Refit</title><main><h1>Refit</h1><p>{prose(1)}</p>{markup}</main>"
    return extract_page(html, "https://a.example/refit", Extraction())


@pytest.mark.parametrize("case", CASES)
def test_the_themes_part_is_cut_by_its_rule(case):
    rule, taken, _ = CASES[case]
    assert read(taken).cuts == [rule]


@pytest.mark.parametrize("case", CASES)
def test_the_nearest_content_is_not_cut(case):
    _, _, left = CASES[case]
    assert read(left).cuts == []


def test_a_table_of_contents_goes_with_its_title():
    assert "Jump to" not in read(f"<p>Jump to:</p>{CONTENTS}{SECTIONS}").markdown


def test_a_nav_with_no_end_tag_does_not_take_the_page():
    html = f"<nav>{LINKS}<main><h1>Refit</h1><p>{prose(1)}</p></main>"
    assert prose(1) in extract_page(html, "https://a.example/refit", Extraction()).markdown


def suspected(markup):
    return [suspect.text for suspect in read(markup).suspects]


def test_a_cut_link_to_a_file_is_noted_with_its_address():
    assert suspected('<aside><a href="/Hull.PDF">Download</a></aside>') == ["Download https://a.example/Hull.PDF"]


def test_a_cut_link_to_a_page_is_noted_by_its_text_alone():
    assert suspected('<aside><a href="/pdf">Download</a></aside>') == ["Download"]


def test_cut_punctuation_needs_no_proof():
    assert suspected("<footer><p>* * *</p><p>5</p></footer>") == ["5"]


def picture_links(*alts):
    return " ".join(f'<a href="/{n}"><img src="/{n}.gif" alt="{alt}"></a>' for n, alt in enumerate(alts))


def test_a_pager_of_pictures_goes_whole():
    assert ".gif" not in read(picture_links("Previous", "Up", "Next")).markdown


def test_a_line_of_other_linked_pictures_stays():
    assert read(picture_links("Hull", "Next year's rig")).markdown.count(".gif") == 2


def test_a_photo_between_arrows_stays():
    assert "/1.gif" in read(picture_links("Previous", "", "Next")).markdown


def test_a_picture_of_an_arrow_in_a_sentence_stays():
    assert ".gif" in read(f"<p>Press {picture_links('Next')} to go on.</p>").markdown


def test_a_photo_that_leads_to_the_next_stays():
    assert "/0.gif" in read(picture_links("Next")).markdown


def test_a_described_photo_between_arrows_stays():
    assert "/1.gif" in read(picture_links("Previous", "The quay", "Next")).markdown
