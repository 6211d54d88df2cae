"""Anchors, the parts that they lead to, and chunks, without a crawl."""

import pytest
from support.pages import html, prose

from sitecrawl import UsageError, convert
from sitecrawl.models import PublishedPage
from sitecrawl.publish.places import Places, names_defined_by
from sitecrawl.publish.writers.chunks import chunks_of

TEXT = f"<p>{prose(1)}</p>"


def places_in(main):
    page = convert(html("Manual", main=TEXT + main).body, url="https://a.example/")
    return Places(page.markdown, page.anchors)


def chunks_in(main, limit=100):
    places = places_in(main)
    markdown = "\n".join(places.lines)
    page = PublishedPage("https://a.example/", "Manual", "", "Docs", "en", 0, None, False, "", 0, [], markdown)
    return [chunk for chunk in chunks_of(page, places, limit) if chunk.headings]


@pytest.mark.parametrize(
    "section",
    [
        '<h2 id="reef">Reefing</h2><p>Shorten sail.</p>',
        '<section id="reef"><h2>Reefing</h2><p>Shorten sail.</p></section>',
        '<a name="reef"></a><h2>Reefing</h2><p>Shorten sail.</p>',
        '<h2><span id="reef"></span>Reefing</h2><p>Shorten sail.</p>',
        '<h2>Reefing</h2><p id="reef">Shorten sail.</p>',
    ],
)
def test_an_id_leads_to_its_section_wherever_it_stands(section):
    places = places_in(f"<h2>Before</h2>{TEXT}{section}<h2>After</h2>{TEXT}")
    assert places.part("reef") == "## Reefing\n\nShorten sail."


@pytest.mark.parametrize(
    "above",
    ['<table><tr><td>[<a href="/up">Up</a>]<td>[<a href="/next">Next</a>]</table>', "<p>New in 2.1</p>"],
    ids=["links", "label"],
)
def test_a_section_s_id_leads_to_its_heading_past_a_bar(above):
    section = f'<div id="reef">{above}<h2>Reefing</h2><p>Shorten sail.</p></div>'
    assert places_in(f"<h2>Before</h2>{TEXT}{section}").part("reef") == "## Reefing\n\nShorten sail."


def test_an_id_on_prose_above_a_heading_stays_with_that_prose():
    box = f'<div id="more"><p>{prose(2)}</p><h2>Reefing</h2><p>Shorten sail.</p></div>'
    assert places_in(f"<h2>Before</h2>{TEXT}{box}").part("more").startswith("## Before")


def test_a_table_of_contents_does_not_take_a_heading_s_id():
    contents = '<dl><dt><a href="#reef">Reefing</a></dt></dl>'
    assert places_in(f'{contents}<h2 id="reef">Reefing</h2>{TEXT}').all[-1].anchor == "reef"


def test_headings_with_one_name_keep_their_own_ids():
    places = places_in('<h2 id="a">Example</h2><p>First.</p><h2 id="b">Example</h2><p>Second.</p>')
    assert places.part("b") == "## Example\n\nSecond."


@pytest.mark.parametrize("wanted", ["opt-depth", "max_depth", "MAX_DEPTH"])
def test_a_definition_is_given_alone_by_its_id_or_its_term(wanted):
    terms = '<dt id="opt-depth">max_depth</dt><dd>In fathoms.</dd><dt id="opt-tide">tide</dt><dd>In feet.</dd>'
    part = places_in(f"<dl>{terms}</dl>").part(wanted)
    assert "In fathoms." in part
    assert "In feet." not in part


def test_a_list_item_with_an_id_and_a_bold_name_is_a_definition():
    items = "".join(f'<li><p><span id="p-{name}"></span><b>{name}</b> – the {name}.</p></li>' for name in ("x", "y"))
    assert places_in(f"<ul>{items}</ul>").part("p-y") == "- **y** – the y."


def test_a_bold_list_item_without_an_id_is_no_definition():
    assert places_in("<ul><li><b>Fast</b>: it is.</li><li><b>Small</b>: that too.</li></ul>").names() == []


def test_a_hash_in_code_is_no_heading():
    assert places_in("<h2>Setup</h2><pre>## comment\nmake</pre>").names() == ["Setup"]


def test_an_unknown_place_is_an_error_that_lists_the_headings():
    with pytest.raises(UsageError, match=r"'nowhere'.*Reefing; Tacking"):
        places_in(f"<h2>Reefing</h2>{TEXT}<h2>Tacking</h2>{TEXT}").part("nowhere")


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("class db.Field(name)", "Field"),
        ("-f, --force", "--force"),
        ("work_mem (integer)", "work_mem"),
        ("std::vec::Vec<T>", "Vec"),
        ("4.2. work_mem", "work_mem"),
    ],
)
def test_a_signature_defines_its_name(heading, name):
    assert name in names_defined_by(heading)


def test_a_sentence_does_not_define_its_last_word():
    assert names_defined_by("How to write a Field") == ["How to write a Field"]


def test_each_piece_of_a_table_has_its_header_row():
    rows = "".join(f"<tr><td>port {n}</td><td>{prose(n, 8)}</td></tr>" for n in range(30))
    chunks = chunks_in(f"<h2>Ports</h2><table><tr><th>Name</th><th>Notes</th></tr>{rows}</table>")
    assert len(chunks) > 3
    assert all("| Name | Notes |" in chunk.markdown for chunk in chunks)
    assert sum(chunk.markdown.count("| port ") for chunk in chunks) == 30


def test_each_piece_of_a_definition_has_its_term_and_its_anchor():
    paragraphs = "".join(f"<p>{prose(n, 40)}</p>" for n in range(5))
    _, *pieces = chunks_in(f'<h2>Options</h2><dl><dt id="d">max_depth</dt><dd>{paragraphs}</dd></dl>')
    assert pieces
    assert all("depth**" in piece.markdown and piece.anchor == "d" for piece in pieces)


def test_a_bare_heading_goes_with_what_follows():
    [chunk] = chunks_in(f"<h2>Part one</h2><h3>Reefing</h3><p>{prose(2, 30)}</p>")
    assert chunk.markdown.startswith("## Part one\n\n### Reefing")


def test_tiny_neighbours_are_joined_but_not_across_parents():
    tiny = "<h3>Red</h3><p>Port.</p><h3>Green</h3><p>Starboard.</p>"
    chunks = chunks_in(f"<h2>Lights</h2>{tiny}<h2>Buoys</h2>{tiny}")
    assert [chunk.headings for chunk in chunks] == [["Lights"], ["Buoys"]]


def test_a_chunk_s_text_has_its_path_and_no_link_targets():
    [chunk] = chunks_in('<h2><code>f(**kwargs)</code></h2><p>See <a href="/other">the rest</a>.</p>')
    assert chunk.text.startswith("Manual > f(**kwargs)\n\n")
    assert chunk.text.endswith("See the rest.")


def test_a_chapter_s_id_leads_to_the_whole_page_past_a_bar():
    bar = '<p>[<a href="/up">Up</a>] [<a href="/next">Next</a>]</p>'
    chapter = f'<div id="Sails">{bar}<h1>5 Sails</h1>{TEXT}<h2>5.1 Sails</h2><p>Shorten sail.</p></div>'
    page = convert(f"<title>Sails</title>{chapter}", url="https://a.example/")
    assert Places(page.markdown, page.anchors).part("Sails").startswith("# 5 Sails")


def test_each_of_many_index_marks_leads_to_the_term_below_them():
    marks = "".join(f'<span id="index-{number}"></span>\n' for number in range(10))
    terms = f"<dt>depth</dt><dd><p>In fathoms.</p>{marks}</dd><dt>tide</dt><dd>In feet.</dd>"
    assert places_in(f"<dl>{terms}</dl>").part("index-0") == "- **tide**: In feet."
