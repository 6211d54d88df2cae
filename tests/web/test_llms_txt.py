import pytest

from sitecrawl.rules.same_page import page_of_markdown_copy
from sitecrawl.web.llms_txt import ListedLink, base_url_in, read_llms_txt

SITE = "https://a.example"


def test_the_name_the_summary_and_the_links_are_read():
    text = "# Pilot\n\n> Tides.\n\n## Docs\n\n> Guides.\n\n- [Knots](knots) — How to tie\n- See [this](other)\n"
    index = read_llms_txt(text, f"{SITE}/llms.txt")
    assert index.name == "Pilot"
    assert index.summary == "Tides."
    assert index.links == [ListedLink(section="Docs", url=f"{SITE}/knots", title="Knots", note="How to tie")]


@pytest.mark.parametrize("line", [f"Base URL: {SITE}/docs", f"base url: <{SITE}/docs/>"])
def test_a_base_url_line_names_a_folder(line):
    assert base_url_in(line) == f"{SITE}/docs/"


@pytest.mark.parametrize("line", [f"Base URL: {SITE}/v1 for the API", f"API base URL: {SITE}", "Base URL: /docs"])
def test_a_sentence_about_a_base_url_is_no_such_line(line):
    assert base_url_in(line) is None


@pytest.mark.parametrize(
    ("copy", "page"),
    [("/a.md", "/a"), ("/a/index.md", "/a/"), ("/a/index.html.md", "/a/"), ("/reindex.md", "/reindex"), ("/a", "/a")],
)
def test_the_page_of_a_markdown_copy(copy, page):
    assert page_of_markdown_copy(SITE + copy) == SITE + page
