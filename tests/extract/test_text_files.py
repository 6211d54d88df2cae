import pytest

from sitecrawl.extract.formats.sources import read_source
from sitecrawl.extract.formats.table import file_format
from sitecrawl.models import Extraction, Layouts


def read(text, name="notes.md"):
    return read_source(text.encode(), f"https://a.example/{name}", "text/plain", Extraction(), Layouts())


@pytest.mark.parametrize("tag", ["<script>", "<textarea>", "<title>", "<T>", "<your-key>", "<!--"])
@pytest.mark.parametrize("before", ["Write ", ""], ids=["in a line", "at its start"])
def test_a_stray_tag_in_markdown_stays_text(before, tag):
    assert read(f"{before}{tag} here.\n\nThe end.").markdown.replace("\\", "") == f"{before}{tag} here.\n\nThe end."


def test_html_in_markdown_is_read_as_html():
    text = (
        "<!-- lint -->\n\n<style>\np { color: red }\n</style>\n\n<Steps>\n\nTie <b>two</b> knots.<Icon />\n\n</Steps>"
    )
    assert read(text).markdown == "Tie **two** knots."


def test_a_base_tag_does_not_move_a_markdown_file_s_links():
    assert read('<base href="https://b.example/">\n\n[Tides](tides)').links == ["https://a.example/tides"]


def test_front_matter_gives_the_title_and_no_text():
    page = read("---\ntitle: Tides\n---\n\nThey turn.")
    assert (page.title, page.markdown) == ("Tides", "They turn.")


def test_text_between_two_rules_is_not_front_matter():
    assert "They turn." in read("---\n\nThey turn.\n\n---\n\nTwice a day.").markdown


def test_markup_in_plain_text_is_only_quoted():
    text = '<?xml version="1.0"?> <a/> <meta charset="koi8-r"> café'
    assert read(text, "notes.txt").markdown.replace("\\", "") == text


def test_a_binary_file_that_is_served_as_text_is_not_read():
    assert file_format(b"\x7fELF\x02\x01\x01\x00\x00", "https://a.example/tool", "text/plain") is None
