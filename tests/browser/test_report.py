import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.pages import html, meta, moved, pages, sitemap

HOSTILE = "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"


@pytest.fixture
def tab():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=installed) as browser:
        yield browser.new_page()


def test_the_report(server, crawl, tab):
    links = ["/a", "/gone", "/hop", "/twin", *(f"https://other.example/{n}" for n in range(5000))]
    server.serve({"/": html(HOSTILE, links), "/hop": moved("/hop2"), "/hop2": moved("/a"), **pages("/a", "/orphan")})
    server.serve(
        {"/twin": html("Page /a", main="<p>Other.</p>"), "/shy": html("Shy", head=meta("robots", f"noindex {HOSTILE}"))}
    )
    server.serve(
        {"/sitemap.xml": sitemap(*(server.origin + path for path in ("/", "/a", "/orphan", "/shy", "/stale")))}
    )
    crawl()
    server.serve({"/a": html("Page /a", main=f"<p>{HOSTILE}</p>")})
    report, requests, errors = crawl().folder / "report.html", [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: errors.append(message.text))
    tab.goto(report.as_uri())

    assert requests == [report.as_uri()]
    assert errors == []
    assert tab.locator("img").count() == 0
    assert "<img src=x" in tab.locator("h1").inner_text()
    assert "<img src=x" in tab.locator("ins").text_content()
    found = {
        fold.locator("summary").text_content(): " ".join(fold.locator("ul").first.text_content().split()).replace(
            server.origin, ""
        )
        for fold in tab.locator("#mend details").all()
    }
    assert found["Broken links 1"] == "/gone HTTP 404 Not Found on /"
    assert found["Redirect chains 1"] == "/hop to /hop2, then to /a"
    assert [text.split()[0] for text in [*found.values()][2:]] == ["/stale", "/shy", "/twin", "/orphan", "Page"]

    expect(tab.locator("#shown tr")).to_have_count(100)
    tab.fill("#search", "OTHER 499")
    expect(tab.locator("#shown tr")).to_have_count(15)
    tab.fill("#search", "")
    tab.select_option("#outcome", "redirect")
    expect(tab.locator("#shown tr")).to_have_count(2)

    backgrounds = set()
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        backgrounds.add(tab.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
