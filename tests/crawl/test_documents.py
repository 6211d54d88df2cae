"""Linked PDFs and text files. The tests share three crawls of one site."""

import json
import shutil
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt
from support.command import Result, target
from support.forks import run_fork
from support.pages import html, plain, prose
from support.pdfs import SCAN, pdf
from support.server import Answer, Server

# The fixture that starts processes is this module's own, so conftest.py does not mark these tests.
pytestmark = pytest.mark.slow

LABELS = {"/prices.pdf": "Mooring prices (PDF, 2 MB)", "/dl?id=3": "Annual report", "/rules.txt": "Harbour rules"}
DOCUMENTS = {
    "/prices.pdf": "A mooring costs 40 pounds.",
    "/titled.pdf": "Springs follow the full moon.",
    "/dl?id=3": "The year went well.",
    "/guide.md": "Reef before the squall.",
    "/rules.txt": "No wash in the basin.",
}


class Crawls(NamedTuple):
    without_the_flag: Result
    first: Result
    second: Result
    """After /prices.pdf was replaced."""
    second_statuses: dict


def served_pdf(*lines, headers=(), **how):
    return Answer(pdf(lines, **how), kind="application/pdf", headers=list(headers))


def site():
    files = {
        "/prices.pdf": served_pdf(DOCUMENTS["/prices.pdf"], headers=[("ETag", '"old"')]),
        "/titled.pdf": served_pdf(DOCUMENTS["/titled.pdf"], title="Tide tables", headers=[("ETag", '"same"')]),
        "/dl?id=3": served_pdf(DOCUMENTS["/dl?id=3"]),
        "/guide.md": plain(f"# Sailing notes\n\n{DOCUMENTS['/guide.md']}\n\n````sh\nnever closed"),
        "/rules.txt": plain(f"{DOCUMENTS['/rules.txt']}\n\n```\n\n# No heading\n\n~~~\ncolumn    column\n```"),
        "/noindex.pdf": served_pdf("For staff alone.", headers=[("X-Robots-Tag", "noindex")]),
        "/declines.pdf": served_pdf("Not for machines.", headers=[("Content-Signal", "ai-input=no")]),
        "/scanned.pdf": served_pdf(SCAN),
        "/encrypted.pdf": served_pdf("Locked.", encrypted=True),
        "/broken.pdf": Answer(b"%PDF-1.4 and no more", kind="application/pdf"),
        "/guide": html("Guide"),
    }
    links = "".join(f'<p><a href="{path}">{LABELS.get(path, "Something else")}</a></p>' for path in files)
    return {"/": html("Home", main=f"<p>{prose('Home')}</p>{links}"), **files}


@pytest.fixture(scope="module")
def crawls(tmp_path_factory):
    root = tmp_path_factory.mktemp("documents")

    def crawl(folder, *flags):
        return Result(*run_fork(["crawl", server.origin, "-o", folder, *flags], root), root / folder)

    flags = ("--documents", "pdf", "--documents", "text", "--chunks", "--pages")
    with Server() as server:
        server.serve(site())
        without_the_flag, first = crawl("plain"), crawl("first", *flags)
        shutil.copytree(first.folder, root / "second")
        server.serve({"/prices.pdf": served_pdf("A mooring costs 50 pounds.", headers=[("ETag", '"new"')])})
        server.log.clear()
        second = crawl("second", *flags)
        return Crawls(without_the_flag, first, second, {seen.target: seen.status for seen in server.log})


@pytest.fixture(scope="module")
def result(crawls):
    return crawls.first


def test_pdfs_and_text_files_are_pages_of_kind_document(result):
    assert {url for url, page in result.records("pages.jsonl").items() if page["kind"] == "document"} == set(DOCUMENTS)


def test_documents_are_in_the_sitemap(result):
    assert set(DOCUMENTS) <= set(result.sitemap)


def test_llms_txt_links_to_the_text_of_each_document(result):
    copies = "".join(result.text(name) for names in result.sections.values() for name in names)
    assert [url for url, text in DOCUMENTS.items() if text not in copies] == []


def test_documents_are_in_the_full_text(result):
    assert [url for url, text in DOCUMENTS.items() if text not in result.text("llms-full.txt")] == []


def test_documents_are_in_the_chunks(result):
    chunks = result.records("chunks.jsonl")
    assert {url for url, chunk in chunks.items() if chunk["kind"] == "document"} == set(DOCUMENTS)


def test_a_search_finds_a_document(result, command):
    assert "/titled.pdf" in command("search", result.folder, "moon").stdout


@pytest.mark.parametrize(("url", "title"), [("/titled.pdf", "Tide tables"), ("/guide.md", "Sailing notes")])
def test_a_document_keeps_its_own_title(result, url, title):
    assert result.records("pages.jsonl")[url]["title"] == title


@pytest.mark.parametrize(
    ("url", "title"),
    [("/prices.pdf", "Mooring prices"), ("/dl?id=3", "Annual report"), ("/rules.txt", "Harbour rules")],
)
def test_a_document_without_a_title_takes_the_text_of_its_link(result, url, title):
    assert result.records("pages.jsonl")[url]["title"] == title


def test_no_markdown_copy_takes_the_name_of_a_markdown_document(result):
    [of_the_page] = result.folder.glob("guide-*.md")
    assert prose("Guide") in of_the_page.read_text()
    assert DOCUMENTS["/guide.md"] in result.text("guide.md.md")
    assert not (result.folder / "guide.md").exists()


@pytest.mark.parametrize("url", ["/guide.md", "/rules.txt"])
def test_a_text_file_cannot_leave_a_fence_open(result, url):
    markdown = result.records("pages.jsonl")[url]["markdown"]
    assert MarkdownIt().render(f"{markdown}\n\n# Next page").endswith("<h1>Next page</h1>\n")


def test_x_robots_tag_keeps_a_document_out(result):
    assert result.outcomes["/noindex.pdf"] == "noindex"
    assert "/noindex.pdf" not in result.sitemap


def test_a_document_that_declines_ai_use_is_only_in_the_sitemap(result):
    assert "/declines.pdf" in result.sitemap
    assert "Not for machines" not in result.text("llms-full.txt")


@pytest.mark.parametrize(("problem", "outcome"), [("scanned", "empty"), ("encrypted", "failed"), ("broken", "failed")])
def test_an_unreadable_pdf_has_an_outcome_that_says_why(result, problem, outcome):
    record = result.records("urls.jsonl")[f"/{problem}.pdf"]
    assert record["outcome"] == outcome
    assert record["detail"].startswith(f"the PDF is {problem}")


def test_without_the_flag_only_html_is_published(crawls):
    assert crawls.without_the_flag.sitemap == ["/", "/guide"]


def test_without_the_flag_one_line_counts_what_was_passed_over(crawls):
    [line] = [line for line in crawls.without_the_flag.stderr.splitlines() if "--documents" in line]
    assert "Passed over 8 PDFs and 2 text files; to take such files, pass --documents pdf --documents text" in line


def test_with_the_flag_nothing_is_said_to_be_passed_over(result):
    assert "Passed over" not in result.stderr


def test_an_unchanged_document_is_revalidated(crawls):
    assert crawls.second_statuses["/titled.pdf"] == 304
    assert DOCUMENTS["/titled.pdf"] in crawls.second.text("llms-full.txt")


def test_a_replaced_pdf_is_a_change(crawls):
    [change] = json.loads(crawls.second.text("changes.json"))["modified"]
    assert target(change["url"]) == "/prices.pdf"
    assert "+A mooring costs 50 pounds." in change["diff"]
