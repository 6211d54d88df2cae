"""Switching a component off switches off its own rule, and no other."""

import pytest
from support.pages import html, meta, moved, pages, plain, prose, sitemap
from support.pdfs import Text, pdf
from support.server import Answer

COMPONENTS = {
    "robots": ("DOWNLOADER_MIDDLEWARES", "middlewares.robots.RobotsMiddleware"),
    "outage": ("DOWNLOADER_MIDDLEWARES", "middlewares.outage.OutageMiddleware"),
    "pacing": ("DOWNLOADER_MIDDLEWARES", "middlewares.pacing.PacingMiddleware"),
    "body_limits": ("DOWNLOADER_MIDDLEWARES", "middlewares.body_limits.BodyLimitsMiddleware"),
    "page_items": ("SPIDER_MIDDLEWARES", "middlewares.page_items.PageItemsMiddleware"),
    "last_good_copy": ("ITEM_PIPELINES", "pipelines.last_good_copy.LastGoodCopyPipeline"),
    "ai_signals": ("ITEM_PIPELINES", "pipelines.ai_signals.AiSignalsPipeline"),
    "scope": ("ITEM_PIPELINES", "pipelines.scope.ScopePipeline"),
    "normalize": ("ITEM_PIPELINES", "pipelines.normalize.NormalizePipeline"),
    "actions": ("ITEM_PIPELINES", "pipelines.actions.ActionsPipeline"),
    "traps": ("ITEM_PIPELINES", "pipelines.traps.TrapsPipeline"),
    "layouts": ("ITEM_PIPELINES", "pipelines.layouts.LayoutsPipeline"),
    "sampler": ("EXTENSIONS", "frontier.sampling.Sampler"),
}


def without(name):
    setting, path = COMPONENTS[name]
    return f"{setting} = {{'sitecrawl.crawler.{path}': None}}\n"


@pytest.mark.parametrize(
    ("name", "rules_off"),
    [("traps", {"repetition"}), ("actions", {"command"}), ("sampler", {"tool", "file-family"})],
)
def test_each_rule_that_skips_a_url_has_one_component(server, crawl_site, name, rules_off):
    items = [f"/item/{n}" for n in range(12)]
    files = {f"/data/{letter}.csv": Answer("a,b", kind="text/csv") for letter in "abc"}
    server.serve({"/": html("Home", [*items, *files, "/x/x/x/x/", "/page?action=edit"]), **files})
    server.serve({path: html(path, [f"{path}/report"]) for path in items})
    server.serve({f"{path}/report": html("Report", head=meta("robots", "noindex")) for path in items})
    urls = crawl_site(settings=without(name)).text("urls.jsonl")
    rules = {"repetition", "command", "tool", "file-family"}
    assert {rule for rule in rules if f"[{rule}]" not in urls} == rules_off


def test_without_robots_its_sitemaps_and_ai_signals_still_count(server, crawl_site):
    robots = f"User-agent: *\nDisallow: /private\nContent-Signal: /shy ai-input=no\nSitemap: {server.origin}/map.xml"
    server.serve({"/robots.txt": plain(robots), "/map.xml": sitemap(f"{server.origin}/listed")})
    server.serve({"/": html("Home", ["/private", "/shy"]), **pages("/private", "/shy", "/listed")})
    outcomes = crawl_site(settings=without("robots")).outcomes
    assert outcomes == {"/": "published", "/private": "published", "/listed": "published", "/shy": "ai-opt-out"}


def test_without_robots_a_robots_txt_that_fails_stops_nothing(server, crawl_site):
    server.serve({"/robots.txt": plain("", 500), "/sitemap.xml": sitemap(f"{server.origin}/listed")})
    server.serve(pages("/", "/listed"))
    assert crawl_site(settings=without("robots")).sitemap == ["/", "/listed"]


def test_without_normalize_a_page_still_merges_into_its_canonical(server, crawl_site):
    text = f"<p>{prose('guide', 400)}</p>"
    copy = html("Guide", head='<link rel="canonical" href="/guide">', main=f"{text}<p>Printed copy.</p>")
    server.serve({"/": html("Home"), "/guide": html("Guide", main=text), "/copy": copy})
    server.serve({"/sitemap.xml": sitemap(f"{server.origin}/guide", f"{server.origin}/copy")})
    assert crawl_site(settings=without("normalize")).outcomes["/copy"] == "duplicate"


def test_without_normalize_the_filters_still_apply_to_the_start_page(server, crawl_site):
    server.serve({"/sitemap.xml": sitemap(f"{server.origin}/a"), **pages("/", "/a")})
    assert crawl_site("-a", "exclude=/$", settings=without("normalize")).sitemap == ["/a"]


def test_without_scope_redirects_and_links_are_still_followed(server, crawl_site):
    server.serve({"/": moved("/home"), "/home": html("Home", ["/a"]), **pages("/a")})
    assert set(crawl_site(settings=without("scope")).sitemap) == {"/home", "/a"}


def test_without_layouts_pages_still_merge_once_their_style_sheet_is_known(server, crawl_site):
    def page(hidden):
        main = f'<p>{prose("same")} <span class="gone">{hidden}</span></p>'
        return html("Same", head='<link rel="stylesheet" href="/rare.css">', main=main)

    server.serve({"/": html("Home", ["/a", "/b"]), "/a": page("Sold out"), "/b": page("In stock")})
    server.serve({"/rare.css": Answer(".gone { display: none }", kind="text/css")})
    assert crawl_site(settings=without("layouts")).outcomes["/b"] == "duplicate"


def test_without_page_items_an_error_in_a_pipeline_still_fails_the_run(site, crawl_site):
    code = """
class Early:
    def process_item(self, item):
        if item.url.endswith("/b") and hasattr(item, "verdict"):
            raise KeyError("bug")
        return item
"""
    result = crawl_site(settings=without("page_items") + "ITEM_PIPELINES = {'mine.Early': -15}", code=code)
    assert result.status == 1
    assert not (result.folder / "llms.txt").exists()


def test_without_outage_a_resumed_run_does_not_check_that_the_site_is_up(site, server, crawl_site):
    crawl_site("-s", "CLOSESPIDER_PAGECOUNT=12").error()
    server.serve({"/": plain("", 500)})
    assert crawl_site(settings=without("outage")).sitemap == ["/", "/a", "/b", "/c"]


def test_without_pacing_the_time_out_of_the_browser_still_runs(server, crawl_site):
    chain = "(async () => { for (const n of [1, 2, 3, 4, 5, 6]) await fetch(`/slow/${n}`) })()"
    server.serve({"/": html("Home", ["/app"]), "/app": Answer(f'<div id="root"></div><script>{chain}</script>')})
    server.serve({f"/slow/{n}": plain("{}", after=3) for n in range(1, 7)})
    row = crawl_site("-a", "timeout=8", settings=without("pacing")).records("urls.jsonl")["/app"]
    assert "timed out in the browser" in row["detail"]
    assert "/slow/6" not in server.targets


@pytest.mark.parametrize(
    ("settings", "outcome"), [("", "not-html"), (without("body_limits"), "published")], ids=["on", "off"]
)
def test_body_limits_decide_whether_a_build_folders_file_is_read(project, tmp_path, settings, outcome):
    build = tmp_path / "build"
    build.mkdir()
    (build / "index.html").write_text(html("Home", ["/tides"]).body)
    (build / "tides").write_bytes(pdf([Text("High water is at noon, and low water is at six.")]))
    arguments = ("-a", "url=./build", "-a", "output=out", "-a", "documents=pdf")
    assert project("crawl", "site", *arguments, settings=settings).outcomes["/tides"] == outcome


def test_without_last_good_copy_a_redirect_to_a_failure_stays_a_redirect(site, server, crawl_site):
    crawl_site()
    server.serve({"/b": moved("/sorry", 302), "/sorry": plain("", 403)})
    assert crawl_site(settings=without("last_good_copy")).outcomes["/b"] == "redirect"


def test_without_last_good_copy_a_sitemap_that_fails_still_has_its_last_copy(server, crawl_site):
    server.serve({"/sitemap.xml": sitemap(f"{server.origin}/listed"), **pages("/", "/listed")})
    crawl_site()
    server.serve({"/sitemap.xml": plain("", 403)})
    assert crawl_site(settings=without("last_good_copy")).sitemap == ["/", "/listed"]


def test_without_last_good_copy_a_run_that_lost_most_pages_is_still_refused(server, crawl_site):
    paths = [f"/{letter}" for letter in "abcdefghijkl"]
    server.serve({"/": html("Home", paths), **pages(*paths)})
    crawl_site()
    server.serve(dict.fromkeys(paths, plain("", 403)))
    assert "--force" in crawl_site(settings=without("last_good_copy")).error()


def test_without_ai_signals_the_files_are_those_of_the_option_that_ignores_them(server, crawl_site):
    directives = {f"/{name}": html(name, head=meta("robots", name)) for name in ("noai", "nosnippet", "noindex")}
    server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /private\nContent-Signal: /shy ai-input=no")})
    server.serve({"/": html("Home", [*directives, "/shy", "/private"]), **directives, **pages("/shy", "/private")})
    with_the_option = crawl_site("-a", "ai_signals=false").three_files
    result = crawl_site("-a", "fresh=true", settings=without("ai_signals"))
    assert set(result.sitemap) == {"/", "/noai", "/nosnippet", "/shy"}
    assert result.three_files == with_the_option


@pytest.mark.parametrize(("directive", "is_used"), [("noai", True), ("noindex", False)])
def test_without_ai_signals_only_noindex_keeps_a_markdown_copy_out(server, crawl_site, directive, is_used):
    server.serve({"/": html("Home", head='<link rel="alternate" type="text/markdown" href="/home.md">')})
    server.serve({"/home.md": plain(f"# Home\n\n{prose('copy')}", headers=[("X-Robots-Tag", directive)])})
    result = crawl_site("-a", "prefer_markdown=true", settings=without("ai_signals"))
    assert (prose("copy") in result.text("llms-full.txt")) is is_used
