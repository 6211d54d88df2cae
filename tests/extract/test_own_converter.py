"""A subclass of sitecrawl.MarkdownConverter."""

import json

import pytest
from support.pages import tagged

import sitecrawl

SHOUTING = """
from sitecrawl import MarkdownConverter

class Shouting(MarkdownConverter):
    def convert_p(self, el, text, parent_tags):
        return super().convert_p(el, text.{}(), parent_tags)
"""


class Inspecting(sitecrawl.MarkdownConverter):
    def convert_a(self, el, text, parent_tags):
        return f"{text} <{el['href']}>"

    def convert_pre(self, el, text, parent_tags):
        return f"\n\n{el.code['class'][0]}: {el.get_text()!r}\n\n"


class Underlining(sitecrawl.MarkdownConverter):
    class Options:
        heading_style, bullets = "underlined", "+"


def convert(html, converter):
    return sitecrawl.convert(html, url="https://a.example/docs/", converter=converter, content_selector="body")


def test_it_sees_real_links_and_code():
    page = convert('<p><a href="tides">Tides</a></p><pre class="language-c">a < *b;</pre>', Inspecting)
    assert page.markdown == "Tides <https://a.example/docs/tides>\n\nlanguage-c: 'a < *b;'"


def test_the_options_of_markdownify_apply_and_cause_no_warning():
    page = convert("<h1>Tides</h1><ul><li>high</li></ul>", Underlining)
    assert page.markdown == "Tides\n=====\n\n+ high"
    assert page.warnings == []


@pytest.mark.parametrize(
    ("name", "remedy"), [("pandoc", "MODULE:CLASS"), ("nowhere:Thing", "PYTHONPATH"), ("json:JSONEncoder", "subclass")]
)
def test_a_wrong_name_is_refused(name, remedy):
    with pytest.raises(sitecrawl.UsageError, match=remedy):
        convert("<p>Text</p>", name)


def test_editing_it_converts_the_pages_again_and_is_no_change_of_the_site(server, crawl, tmp_path):
    server.serve({"/": tagged("Home", main="<p>Slack Water Comes Twice.</p>")})
    (tmp_path / "mine.py").write_text(SHOUTING.format("upper"))
    assert "SLACK WATER" in crawl("--converter", "mine:Shouting").text("llms-full.txt")
    (tmp_path / "mine.py").write_text(SHOUTING.format("casefold"))
    result = crawl("--converter", "mine:Shouting")
    assert "slack water" in result.text("llms-full.txt")
    assert json.loads(result.text("changes.json"))["unchanged"] == 1


def test_its_snapshot_opens_without_it(server, crawl, sitecrawl, tmp_path):
    server.serve({"/": tagged("Home", main="<p>Slack water comes twice.</p>")})
    (tmp_path / "mine.py").write_text(SHOUTING.format("upper"))
    crawl("--converter", "mine:Shouting")
    (tmp_path / "mine.py").write_text("raise SystemExit('it was imported')")
    exported = sitecrawl("export", "out")
    assert exported.status == 0
    assert "SLACK WATER" in exported.text("llms-full.txt")
