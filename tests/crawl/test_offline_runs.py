"""Many tests publish a site without a server. That must give the same files as a crawl."""

from support.command import THREE_FILES
from support.pages import html, items, moved, pages, prose

GUIDES = [f"/guide/{number}" for number in range(10)]


def site():
    def guide(path):
        label = '<div class="badge">Recalled</div>' * (path == GUIDES[3])
        return html(f"Guide {path}", GUIDES, main=f"<p>{prose(path)}</p>{label}<p>Write to the harbour office.</p>")

    return {
        "/": html("Home", [*GUIDES, "/old", "/gone", "/tags/x", "/api/a?ref=1", "/api/a"]),
        **{path: guide(path) for path in GUIDES},
        "/old": moved("/api/b"),
        "/tags/x": html("Tag", main=items(*GUIDES)),
        "/api/a?ref=1": html("Page /api/a"),
        **pages("/api/a", "/api/b"),
    }


def test_an_offline_run_writes_the_files_of_a_crawl(server, crawl, offline):
    server.serve(site())
    offline.serve(site())
    crawled, published = crawl(), offline.publish(folder="offline")
    hosts = [origin.partition("//")[2] for origin in (server.origin, offline.origin)]
    assert published.outcomes == crawled.outcomes
    for name in THREE_FILES:
        assert published.text(name) == crawled.text(name).replace(server.origin, offline.origin).replace(*hosts), name
