"""Each pair is a piece of a page's main content and its Markdown. `pytest --update-golden` rewrites the Markdown."""

from pathlib import Path

import pytest

import sitecrawl

PAIRS = sorted((Path(__file__).parent / "golden").glob("*.html"))


@pytest.mark.parametrize("converter", ["markdownify", "native", "sitecrawl:MarkdownConverter"])
@pytest.mark.parametrize("source", PAIRS, ids=lambda path: path.stem)
def test_golden(source, converter, request):
    html = f"<title>Guide</title><div class='md-content__inner'><h1>Guide</h1>{source.read_text()}</div>"
    page = sitecrawl.convert(html, url="https://a.example/docs/guide", converter=converter)
    if request.config.getoption("--update-golden") and converter == "markdownify":
        source.with_suffix(".md").write_text(page.markdown + "\n")
    assert page.markdown + "\n" == source.with_suffix(".md").read_text()
    assert not page.warnings
