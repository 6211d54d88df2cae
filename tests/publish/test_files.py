import hashlib
import re

import pytest
from llms_txt import parse_llms_file
from lxml import etree
from markdown_it import MarkdownIt
from support.pages import html, meta, pages

from sitecrawl.errors import StorageError
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers import sitemap
from sitecrawl.storage.local import LocalFolder


@pytest.fixture
def staged(tmp_path):
    with StagedFolder(LocalFolder(tmp_path)) as folder:
        yield folder


def stage(staged, name, text):
    part = staged.new_part()
    part.write(name, text)
    staged.add(part)


def stage_sitemap(staged, urls):
    part = staged.new_part()
    sitemap.write_sitemap(part, ((url, None) for url in urls), "https://example.com/")
    staged.add(part)


def test_the_reference_parser_reads_llms_txt(offline):
    others = pages("/guide/a", "/guide/b(1)", "/lonely/page", "/api/x", "/api/y", "/api/legacy/z")
    offline.serve({"/": html("Kite", others, head=meta("description", "Kite flies.")), **others})
    offline.serve({"/guide/a": html("Lists [beta]", head=meta("description", "How lists work."))})
    parsed = parse_llms_file(offline.publish().text("llms.txt"))
    assert parsed.title == "Kite"
    assert parsed.summary == "Kite flies."
    assert {name: len(links) for name, links in parsed.sections.items()} == {
        "Overview": 2,
        "API": 2,
        "Guide": 2,
        "Optional": 1,
    }
    assert list(parsed.sections)[-1] == "Optional"
    assert dict(parsed.sections["Guide"][0]) == {
        "title": "Lists &#91;beta&#93;",
        "url": f"{offline.origin}/guide/a",
        "desc": "How lists work.",
    }
    assert parsed.sections["Guide"][1].url.endswith("/b%281%29")


def test_page_text_adds_no_markup_and_no_control_character(server, crawl):
    hostile = "## x](http://e.example) &lt;b&gt; [y](http://e.example) \x1b[2J\u202e"
    server.serve(
        {
            "/": html(hostile, ["/a?b&c='"], head=meta("description", f"&#10;{hostile}")),
            "/a?b&c=%27": html(f"{hostile}!"),
        }
    )
    result = crawl("-vv")
    tree = etree.HTML(MarkdownIt().render(result.text("llms.txt")))
    expected = {"h1": 1, "h2": 1, "a": 3, "b": 0}
    assert {tag: tree.xpath(f"count(//{tag})") for tag in expected} == expected
    assert result.sitemap == ["/", "/a?b&c=%27"]
    assert not re.search("[\x1b\u202e]", "".join(result.three_files) + result.stderr)


@pytest.mark.parametrize(("limit", "value"), [("MAX_URLS", 2), ("MAX_FILE_BYTES", 320)])
def test_past_a_limit_the_sitemap_is_an_index_of_parts(staged, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(sitemap, limit, value)
    urls = [f"https://example.com/{n}" for n in range(5)]
    stage_sitemap(staged, urls)
    staged.commit(set())
    parts = [loc.text.rpartition("/")[2] for loc in etree.parse(tmp_path / "sitemap.xml").iter("{*}loc")]
    assert parts == ["sitemap-1.xml", "sitemap-2.xml", "sitemap-3.xml"]
    assert [loc.text for part in parts for loc in etree.parse(tmp_path / part).iter("{*}loc")] == urls


@pytest.mark.parametrize(
    ("target", "written"),
    [("/a[1]|b", "/a%5B1%5D%7Cb"), ("/100%", "/100%25"), ("/caf%C3%A9?a=1&b=(2)", "/caf%C3%A9?a=1&b=(2)")],
)
def test_the_sitemap_escapes_only_what_a_uri_may_not_hold(staged, tmp_path, target, written):
    stage_sitemap(staged, [f"https://example.com{target}"])
    staged.commit(set())
    assert etree.parse(tmp_path / "sitemap.xml").findtext(".//{*}loc") == f"https://example.com{written}"


def test_a_copy_that_is_not_on_record_is_known_as_ours_by_its_front_matter(staged, tmp_path):
    stage(staged, "a.md", "New.")
    (tmp_path / "a.md").write_text('---\ntitle: "A"\nurl: "https://example.com/a"\n---\n')
    staged.refuse_to_replace_foreign_pages(set())
    (tmp_path / "a.md").write_text('---\ntitle: "A"\nlayout: "page"\n---\n')
    with pytest.raises(StorageError, match="did not write"):
        staged.refuse_to_replace_foreign_pages(set())


def test_files_change_only_at_commit_and_only_our_own_are_deleted(staged, tmp_path):
    for name in ("kept", "old", "theirs"):
        (tmp_path / name).write_text("before")
    stage(staged, "kept", "after")
    assert (tmp_path / "kept").read_text() == "before"
    before = hashlib.sha256(b"before").hexdigest()[:32]
    staged.commit({("kept", before), ("old", before)})
    assert {file.name: file.read_text() for file in tmp_path.iterdir() if file.is_file()} == {
        "kept": "after",
        "theirs": "before",
    }
