import pytest
from support.pages import prose

import sitecrawl
from sitecrawl.extract.markdown import native

URL = "https://a.example/docs/guide"
STORY = [
    "The harbour at Westport dries out for three hours around low water, so plan to arrive near the top of the tide.",
    "Visitors should call the harbour master before they enter, because the channel moves after every winter storm.",
    "Once inside, you will find good holding in mud, and the wall gives shelter from all but an easterly wind.",
]


def links(*names):
    return "".join(f'<li><a href="/{name}">{name}</a></li>' for name in names)


def convert(html, **options):
    return sitecrawl.convert(html, url=URL, **options)


def test_a_page_with_no_landmark_is_scored():
    page = convert(
        f"""<title>Entering Westport</title><div id="top"><ul>{links("Home", "Charts", "Shop", "Sign in")}</ul></div>
        <div id="wrap"><div class="post"><h1>Entering Westport</h1><p>{STORY[0]}</p><p>Be early.</p>
        <div class="box"><pre>call --channel 12</pre></div><p>{STORY[1]}</p><p>{STORY[2]}</p></div>
        <div class="widget"><h3>Popular posts</h3><ul>{links("Ten best anchors", "Why I sold my boat")}</ul></div>
        </div>
        <div id="bottom"><p>Copyright 2026 Westport Press. All rights reserved.</p></div>"""
    )
    parts = ["# Entering Westport", STORY[0], "Be early.", "```\ncall --channel 12\n```", *STORY[1:]]
    assert page.markdown == "\n\n".join(parts)


def test_a_page_that_hides_itself_until_its_script_runs_is_read():
    assert STORY[0] in convert(f'<div style="display:none"><h1>Westport</h1><p>{STORY[0]}</p></div>').markdown


def test_selectors_override():
    html = "<main><p>Main.</p></main><nav class=x><p>One.</p><p class=ad>Ad.</p></nav><p class=x>Two.</p>"
    assert convert(html, content_selector=".x", remove_selector=".ad").markdown == "One.\n\nTwo."
    missed = convert(html, content_selector="#none")
    assert missed.markdown == "Main."
    assert "matches nothing" in missed.warnings[0][0]
    with pytest.raises(sitecrawl.UsageError, match="not a CSS selector"):
        convert(html, remove_selector="p[")


@pytest.mark.parametrize(
    ("options", "markdown"),
    [
        ({"links": "text"}, "See this ![chart](https://a.example/c.png)."),
        ({"images": "alt"}, "See [this](https://a.example/x) chart ."),
        ({"links": "text", "images": "drop"}, "See this ."),
    ],
)
def test_links_and_images_can_be_left_out(options, markdown):
    assert convert('<p>See <a href="/x">this</a> <img src="/c.png" alt="chart">.', **options).markdown == markdown


def test_a_loss_in_conversion_is_a_warning(monkeypatch):
    monkeypatch.setattr(native, "write", lambda blocks: "Little.")
    html = f"<h2>A</h2><p>{prose(1)}</p><pre>x</pre><table><tr><th>a<th>b<tr><td>c<td>d</table>"
    [(_, detail)] = convert(html, converter="native").warnings
    assert detail.startswith("1 code block, 1 table, 1 heading, about ")


def test_metadata():
    data = '{"@graph": [{"@type": "WebSite", "name": "Pilot"}, {"dateModified": "2026-03-02T10:00:00Z"}]}'
    page = convert(
        f"""<html lang="en_GB"><title>Pilot: Westport - by day | Pilot</title>
        <script type="application/ld+json">{data}</script>
        <meta property="article:published_time" content="1 March 2026"><main><h1>Arriving</h1><p>By A. Skipper</p>
        <p>{" ".join(STORY)}</p><a href="b#x">b</a></main>"""
    )
    assert page.title == "Westport - by day"
    assert page.language == "en-GB"
    assert page.links == ["https://a.example/docs/b"]
    assert page.published == "2026-03-01"
    assert page.modified == "2026-03-02T10:00:00+00:00"
    assert page.description == " ".join(STORY[:2])


def test_bytes_and_xhtml_are_read():
    xhtml = '<?xml version="1.0"?><html><head><meta charset="latin1"/><script src="a.js"/></head><p>café</p></html>'
    assert convert(xhtml).markdown == convert(xhtml.encode("latin1")).markdown == "café"


def test_deep_nesting_is_read():
    assert "bottom" in convert("<main>" + "<div><span>" * 2000 + "bottom").markdown


def test_cards_that_are_alike_stay_whole():
    cards = "".join(
        f'<div class="card"><h3>Plan {n}</h3><div class="price">${n}0/month</div><p>{text}</p></div>'
        for n, text in enumerate(STORY)
    )
    markdown = convert(f"<main><h1>Moorings</h1><p>{prose(1, 200)}</p><div>{cards}</div></main>").markdown
    assert all(f"### Plan {n}\n\n${n}0/month" in markdown for n in range(3))


def test_the_native_converter_adds_no_escape_of_its_own():
    html = "<main><ol start=9><li><p>x</p><p><a href=/b>a</a> - z, a\\b</p></ol></main>"
    texts = {sitecrawl.convert(html, url="https://a.example/", converter=c).markdown for c in ("native", "markdownify")}
    assert texts == {"9. x\n\n   [a](https://a.example/b) - z, a\\b"}


def long_article(end):
    parts = "".join(f"<div class=part><h2>Leg {n}</h2><p>{' '.join(STORY)} Leg {n}.</p></div>" for n in range(12))
    return (
        f"<title>Westport</title><div id=top><ul>{links('Home', 'Shop')}</ul></div><div><h1>Westport</h1>{parts}{end}"
    )


@pytest.mark.parametrize(
    "end",
    [
        "<div><table><tr><th>Chart<th>Seller<tr><td><a href=/c>C12</a><td><a href=/s>Wanted</a></table></div>",
        "<div class=part><dl><dt><a href=/b>Bar</a></dt><dd>Wanted</dd></dl></div>",
        "<div class=social-embed><blockquote><p>Wanted</p>Ann <a href=//b.example>2 May</a></blockquote></div>",
        f"<h2>Further reading</h2><ul>{links('Wanted', 'Tides')}</ul>",
    ],
    ids=["table", "definition", "quoted post", "closing list"],
)
def test_the_classifier_leaves_no_hole_in_the_region_that_it_picks(end):
    assert "Wanted" in convert(long_article(end)).markdown


@pytest.mark.parametrize(
    "end",
    [
        '<section role="doc-endnotes"><ol><li><a href="//b.example">Wanted</a></ol></section>',
        '<footer role="doc-endnotes"><p><a href="//b.example">Wanted</a></p></footer>',
        '<blockquote><p>Aye.</p><footer><a href="//b.example">Wanted</a></footer></blockquote>',
    ],
    ids=["notes", "notes in a footer", "a quotation's source"],
)
def test_marked_notes_and_sources_stay_on_a_lone_page(end):
    assert "Wanted" in convert(long_article(end)).markdown


CARDS = "".join(f"<div><h3><a href=/{n}>Other {n}</a></h3><p>{STORY[n]}</p></div>" for n in range(3))


def test_a_box_of_teasers_after_the_articles_box_goes():
    article = f"<div><h1>Westport</h1><p>{prose(1)}</p><p>{' '.join(STORY)}</p></div>"
    assert "Other" not in convert(f"{article}<div><h2>Meistgelesen</h2>{CARDS}</div>").markdown


def test_teasers_under_a_bare_heading_are_the_content():
    assert convert(f"<div><h1>Westport</h1></div><div>{CARDS}</div>").markdown.count("Other") == 3


def test_a_pager_of_bare_arrows_goes_with_the_title_between_them():
    arrows = [f'<td><a accesskey="{key}" href="/{key}"><img src="/{key}.png" alt="{key}"></a>' for key in "pn"]
    pager = f'<table class="navigation"><tr>{arrows[0]}<th>The Pilot Book{arrows[1]}</table>'
    assert convert(f"<main>{pager}<h1>Tides</h1><p>{STORY[0]}</p></main>").markdown == f"# Tides\n\n{STORY[0]}"


@pytest.mark.parametrize(
    ("text", "stays"),
    [("© 2026 Westport Press.", False), ("Pilot is a trademark of Westport Press.", False), (STORY[1], True)],
)
def test_a_box_named_footer_goes_if_it_is_fine_print(text, stays):
    page = convert(f'<main><h1>Tides</h1><p>{STORY[0]}</p><div id="footer"><p>{text}</p></div></main>')
    assert (text in page.markdown) == stays


@pytest.mark.parametrize(
    "page",
    [
        '<h1><a href="/">Westport Pilot</a></h1><h1>Edition 2.1</h1>',
        '<h1 class="site-subtitle">Fair winds to all</h1><h1>Edition 2.1</h1>',
    ],
    ids=["name", "motto"],
)
def test_an_h1_in_the_banner_is_not_the_pages_heading(page):
    markdown = convert(f"<title>Westport Pilot: 2.1</title>{page}<p>{STORY[0]}</p>").markdown
    assert markdown == f"# Edition 2.1\n\n{STORY[0]}"


def test_a_code_figure_names_its_language_beside_highlight():
    figure = '<figure class="highlight scala"><table><tr><td class="code"><pre>val tide = 4</pre></table></figure>'
    assert "```scala\nval tide = 4\n```" in convert(f"<main><h1>Tides</h1>{figure}</main>").markdown
