import re
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest
import write_reference
from markdown_it import MarkdownIt
from radon.complexity import cc_visit
from radon.visitors import Function
from support.command import ROOT, execute

MAX_COMPLEXITY = 20
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def functions_among(blocks):
    for block in blocks:
        if isinstance(block, Function):
            yield block
            yield from functions_among(block.closures)


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def local_links_in(page):
    for block in MarkdownIt().enable("table").parse(page.read_text()):
        for token in block.children or []:
            if token.type == "link_open" and "://" not in token.attrs["href"]:
                yield token.attrs["href"]


def test_no_function_is_too_complex():
    too_complex = {}
    for path in (ROOT / "sitecrawl").rglob("*.py"):
        for function in functions_among(cc_visit(path.read_text())):
            if function.complexity > MAX_COMPLEXITY:
                too_complex[f"{path.relative_to(ROOT)}: {function.name}"] = function.complexity
    assert too_complex == {}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_in_the_docs_leads_somewhere(page):
    for link in local_links_in(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_reference_page_is_current():
    assert write_reference.PAGE.read_text() == write_reference.reference(), "run scripts/write_reference.py"


def test_importing_the_package_loads_neither_scrapy_nor_playwright():
    loaded = subprocess.check_output([sys.executable, "-c", "import sitecrawl, sys; print(*sys.modules)"], text=True)
    assert not {"scrapy", "playwright"} & set(loaded.split())


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("sitecrawl", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_every_meta_key_is_spelled_in_one_module():
    spelled = re.compile(r"""meta(?:\[|\.(?:get|pop)\()["']|["']sitecrawl_\w+["']""")
    sources = (ROOT / "sitecrawl" / "crawler").rglob("*.py")
    assert [path.name for path in sources if spelled.search(path.read_text())] == ["meta.py"]


@pytest.mark.slow
def test_the_example_site_is_crawled():
    result = execute([sys.executable, ROOT / "example" / "crawl.py"], ROOT / "output" / "example")
    assert len(result.sitemap) == 6
    assert result.outcomes["/drafts/ideas.html"] == "robots"
    assert "Warning" not in result.stderr
