"""The outline of a site reaches its files. test_outline_rules.py tries each rule by itself."""

from support.pages import html, items, prose, sitemap

BOOK = {"Overview": ["/"], "Sailing": ["/z", "/b"], "Anchoring": ["/y", "/a"]}
PAGES = ["/z", "/b", "/y", "/a"]


def test_a_sidebar_gives_both_files_their_order(offline):
    sidebar = f"<aside><h3>Sailing</h3>{items('/z', '/b')}<h3>Anchoring</h3>{items('/y', '/a')}</aside>"
    offline.serve({"/": html("Home", sorted(PAGES)), **{path: html(path, head=sidebar) for path in PAGES}})
    result = offline.publish()
    assert list(result.sections.items()) == list(BOOK.items())
    assert result.sources_in("llms-full.txt") == ["/", *PAGES]


def test_one_folder_that_holds_everything_is_opened_and_namesakes_are_told_apart(server, crawl):
    paths = [f"/docs/{folder}/{page}" for folder in ("rigging", "sails") for page in ("9", "10")]
    server.serve({"/": html("Home"), "/sitemap.xml": sitemap(*(server.origin + path for path in paths))})
    server.serve({path: html(f"Lesson {path[-1]}", main=f"<p>{prose(path)}</p>") for path in paths})
    result = crawl()
    assert result.sections == {"Overview": ["/"], "Rigging": paths[:2], "Sails": paths[2:]}
    assert result.records("pages.jsonl")["/docs/sails/9"]["title"] == "Lesson 9 (Sails)"
