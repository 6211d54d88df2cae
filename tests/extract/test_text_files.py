import pytest

from sitecrawl.extract.formats.file_formats import DATA, MARKDOWN, PDF, TEXT, file_format, format_of
from sitecrawl.extract.formats.sources import read_source
from sitecrawl.extract.formats.text import markdown_html, plain_text_html
from sitecrawl.models import Extraction, Layouts


def read(text, name="notes.md"):
    return read_source(text.encode(), f"https://a.example/{name}", "text/plain", Extraction(), Layouts())


@pytest.mark.parametrize("tag", ["<script>", "<textarea>", "<title>", "<T>", "<your-key>", "<!--"])
@pytest.mark.parametrize("before", ["Write ", ""], ids=["in a line", "at its start"])
def test_a_stray_tag_in_markdown_stays_text(before, tag):
    assert read(f"{before}{tag} here.\n\nThe end.").markdown.replace("\\", "") == f"{before}{tag} here.\n\nThe end."


def test_footnotes_stay_footnotes():
    page = read("High[^a] and low[^b].\n\n[^a]: https://tide.example/\n[^b]: At *noon*.\n")
    assert page.markdown == "High[^1] and low[^2].\n\n[^1]: https://tide.example/\n\n[^2]: At *noon*."


def test_a_footnote_that_nothing_refers_to_keeps_its_text():
    assert read("High water.\n\n[^a]: At noon.\n").markdown.endswith("At noon.")


def test_a_formula_on_lines_of_its_own_keeps_its_backslashes():
    formula = "$$\nx = a \\, \\{b\\}\n$$"
    assert read(formula).markdown == formula


@pytest.mark.parametrize(
    "text", ["Match ^[a-z] here.", "Use [$top](https://a.example/t) or [$skip](https://a.example/s).", "$$ is the pid."]
)
def test_what_only_looks_like_a_footnote_or_a_formula_stays(text):
    assert read(text).markdown == text


def test_html_in_markdown_is_read_as_html():
    text = (
        "<!-- lint -->\n\n<style>\np { color: red }\n</style>\n\n<Steps>\n\nTie <b>two</b> knots.<Icon />\n\n</Steps>"
    )
    assert read(text).markdown == "Tie **two** knots."


def test_a_base_tag_does_not_move_a_markdown_file_s_links():
    assert read('<base href="https://b.example/">\n\n[Tides](tides)').links == ["https://a.example/tides"]


def test_front_matter_gives_the_title_and_no_text():
    page = read("---\ntitle: Tides\n---\n\nThey turn.")
    assert page.title == "Tides"
    assert page.markdown == "They turn."


def test_toml_front_matter_is_read_too():
    page = read('+++\ntitle = "Tides"\n+++\n\nThey turn.')
    assert page.title == "Tides"
    assert page.markdown == "They turn."


def test_text_between_two_rules_is_not_front_matter():
    assert "They turn." in read("---\n\nThey turn.\n\n---\n\nTwice a day.").markdown


def test_markup_in_plain_text_is_only_quoted():
    text = '<?xml version="1.0"?> <a/> <meta charset="koi8-r"> café'
    assert read(text, "notes.txt").markdown.replace("\\", "") == text


def test_a_binary_file_that_is_served_as_text_is_not_read():
    assert file_format(b"\x7fELF\x02\x01\x01\x00\x00", "https://a.example/tool", "text/plain") is None


def test_a_github_alert_is_a_callout():
    assert markdown_html("> [!TIP]\n> Reef early.").startswith('<blockquote class="callout tip"><p>\nReef early.')


def test_another_mark_in_a_quote_stays():
    assert "[!SIC]" in markdown_html("> [!SIC]\n> Reef early.")


WRAPPED = "The tide turns twice a day, and the harbour dries out at"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (f"{WRAPPED}\nlow water.", f"<p>{WRAPPED} low water.<br></p>"),
        (f"{WRAPPED}\n- springs", f"<p>{WRAPPED}<br>- springs<br></p>"),
        ("Ada\nLondon", "<p>Ada<br>London<br></p>"),
        ("Tides\n=====\n\n\n\nNeaps\n-----", "<h1>Tides</h1><h2>Neaps</h2>"),
        ("High    5.49\n\nLow    12.02", "<pre>High    5.49\n\nLow    12.02</pre>"),
    ],
    ids=["wrapped", "list item", "short lines", "underlined", "columns"],
)
def test_plain_text_keeps_the_shape_that_its_author_gave_it(text, html):
    assert plain_text_html(text.encode(), "text/plain") == f"<body>{html}"


@pytest.mark.parametrize(
    ("name", "media_type", "expected"),
    [
        ("a.pdf", "", PDF),
        ("a.pdf", "binary/octet-stream", PDF),
        ("a.pdf", "application/force-download", PDF),
        ("a.pdf", "image/png", None),
        ("a.yaml", "text/plain", DATA),
        ("a.py", "text/plain", None),
        ("notes-1.2", "text/plain", TEXT),
        ("llms-full.txt", "text/plain", MARKDOWN),
    ],
)
def test_the_extension_counts_only_where_the_media_type_is_generic(name, media_type, expected):
    assert format_of(f"https://a.example/{name}", media_type) is expected
