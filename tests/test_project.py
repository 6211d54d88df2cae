import subprocess
import sys

import write_reference
from support.command import ROOT, execute


def test_the_reference_page_is_current():
    assert write_reference.PAGE.read_text() == write_reference.reference(), "run scripts/write_reference.py"


def test_importing_the_package_loads_neither_scrapy_nor_playwright():
    loaded = subprocess.check_output([sys.executable, "-c", "import sitecrawl, sys; print(*sys.modules)"], text=True)
    assert not {"scrapy", "playwright"} & set(loaded.split())


def test_the_example_site_is_crawled():
    result = execute([sys.executable, ROOT / "example" / "crawl.py"], ROOT / "output" / "example")
    assert len(result.sitemap) == 6
    assert result.outcomes["/drafts/ideas.html"] == "robots"
