"""Each component makes its own decision, and the user's components may drop what they like."""

import json
import re

import pytest
from support.pages import app, html, meta, plain, tagged

MIDDLEWARES, PIPELINES = "sitecrawl.crawler.middlewares", "sitecrawl.crawler.pipelines"
RULES = [
    ("DOWNLOADER_MIDDLEWARES", f"{MIDDLEWARES}.robots.RobotsMiddleware", "/private", "robots", "published"),
    ("SPIDER_MIDDLEWARES", f"{MIDDLEWARES}.directives.DirectivesMiddleware", "/shy", "noindex", "published"),
    ("SPIDER_MIDDLEWARES", f"{MIDDLEWARES}.js_fallback.JsFallbackMiddleware", "/app", "needs-js", "empty"),
    ("ITEM_PIPELINES", f"{PIPELINES}.login_forms.LoginFormsPipeline", "/members", "blocked", "published"),
    ("ITEM_PIPELINES", f"{PIPELINES}.soft_404.Soft404Pipeline", "/missing", "soft-404", "published"),
    ("ITEM_PIPELINES", f"{PIPELINES}.ai_signals.AiSignalsPipeline", "/noai", "ai-opt-out", "published"),
    ("ITEM_PIPELINES", f"{PIPELINES}.traps.TrapsPipeline", "/x/x/x/x/", "trap", "published"),
    ("ITEM_PIPELINES", f"{PIPELINES}.dedupe.DedupePipeline", "/copy", "duplicate", "published"),
]


@pytest.fixture
def site_with_each_case(server):
    answers = {
        "/private": html("Private"),
        "/shy": html("Shy", head=meta("robots", "noindex")),
        "/app": app("App"),
        "/members": html("Members", main='<p>Log in first.</p><input type="password">'),
        "/missing": html("404", main="<p>Not found</p>"),
        "/noai": html("No AI", head=meta("robots", "noai")),
        "/x/x/x/x/": html("Deep"),
        "/a": html("A"),
        "/copy": html("A"),
    }
    server.serve({"/": html("Home", answers), "/robots.txt": plain("User-agent: *\nDisallow: /private"), **answers})


def off(setting, path):
    return f"{setting} = {{{path!r}: None}}"


@pytest.mark.parametrize(
    ("setting", "path", "page", "without"),
    [(*rule[:3], rule[4]) for rule in RULES],
    ids=[rule[1].split(".")[-1] for rule in RULES],
)
def test_switching_one_off_switches_only_its_rule_off(site_with_each_case, crawl_site, setting, path, page, without):
    outcomes = crawl_site("-a", "js=never", settings=off(setting, path)).outcomes
    assert outcomes.items() >= ({rule[2]: rule[3] for rule in RULES} | {page: without}).items()


def test_without_normalize_no_link_is_followed(site, crawl_site):
    assert crawl_site(settings=off("ITEM_PIPELINES", f"{PIPELINES}.normalize.NormalizePipeline")).sitemap == ["/"]


def test_without_pacing_there_is_no_delay(site, crawl_site, server):
    crawl_site("-a", "delay=1h", settings=off("DOWNLOADER_MIDDLEWARES", f"{MIDDLEWARES}.pacing.PacingMiddleware"))
    assert "/c" in server.targets


def test_without_revalidation_every_page_is_sent_again(site, crawl, crawl_site, server):
    crawl()
    crawl_site(settings=off("DOWNLOADER_MIDDLEWARES", f"{MIDDLEWARES}.revalidation.RevalidationMiddleware"))
    assert [seen.status for seen in server.log if seen.target == "/b"] == [200, 200]


def test_without_the_last_good_copy_a_failing_page_is_left_out(site, crawl, crawl_site, server):
    crawl()
    server.serve({"/b": plain("", 403)})
    result = crawl_site(settings=off("ITEM_PIPELINES", f"{PIPELINES}.last_good_copy.LastGoodCopyPipeline"))
    assert result.sitemap == ["/", "/a", "/c"]


def test_without_publish_there_is_a_feed_and_no_file(site, crawl_site):
    result = crawl_site("-o", "-:jsonl", settings=off("ITEM_PIPELINES", f"{PIPELINES}.publish.PublishPipeline"))
    assert [json.loads(line)["title"] for line in result.stdout.splitlines()] == ["Home", "A", "B", "C"]
    assert result.status == 0
    assert [path.name for path in result.folder.iterdir()] == [".sitecrawl"]


DROPPERS = """
from scrapy.exceptions import DropItem, IgnoreRequest

class Downloader:
    def process_request(self, request):
        if "/drop" in request.url:
            raise IgnoreRequest

class Spider:
    async def process_spider_output(self, response, result):
        async for each in result:
            if "/drop" not in response.url:
                yield each

class Early:
    def process_item(self, item):
        if "/drop" in item.url:
            raise DropItem("no")
        return item
"""


@pytest.mark.parametrize(
    "settings",
    [
        "DOWNLOADER_MIDDLEWARES = {'mine.Downloader': 50}",
        "SPIDER_MIDDLEWARES = {'mine.Spider': 550}",
        "ITEM_PIPELINES = {'mine.Early': -45}",
    ],
)
def test_what_a_component_drops_has_an_outcome(server, crawl_site, settings):
    many = [f"/drop/{n}" for n in range(60)]
    server.serve({"/": html("Home", [*many, "/kept"]), "/kept": tagged("Kept"), **{path: html(path) for path in many}})
    outcomes = crawl_site(settings=settings, code=DROPPERS).outcomes
    assert outcomes == {"/": "published", "/kept": "published", **dict.fromkeys(many, "dropped")}


def test_the_stats_count_published_pages_and_each_outcome(site_with_each_case, crawl_site):
    log = crawl_site("-a", "js=never", "-L", "INFO").stderr
    assert "'item_scraped_count': 2," in log
    assert "item_dropped_count" not in log
    assert [outcome for *_, outcome, _ in RULES if f"'sitecrawl/outcome/{outcome}': 1," not in log] == []


REPLACERS = """
from scrapy.exceptions import IgnoreRequest

class Rewriting:
    def process_request(self, request):
        return request.replace(url=request.url + "?key=1") if request.url.endswith("/b") else None

class Refusing:
    def process_response(self, request, response):
        if request.url.endswith("/b"):
            raise IgnoreRequest
        return response
"""


@pytest.mark.parametrize("order", [50, 960])
def test_a_page_keeps_its_url_when_a_middleware_sends_the_request_elsewhere(site, server, crawl_site, order):
    server.serve({"/b?key=1": html("With a key")})
    result = crawl_site(
        "-a", "delay=10ms", settings=f"DOWNLOADER_MIDDLEWARES = {{'mine.Rewriting': {order}}}", code=REPLACERS
    )
    assert result.records("pages.jsonl")["/b"]["title"] == "With a key"


def test_a_middleware_after_pacing_that_drops_an_answer_does_not_block_the_host(site, crawl_site):
    result = crawl_site("-a", "delay=10ms", settings="DOWNLOADER_MIDDLEWARES = {'mine.Refusing': 999}", code=REPLACERS)
    assert result.sitemap == ["/", "/a", "/c"]


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize(
    ("kind", "hook"),
    [
        ("DOWNLOADER", "process_request(self, request): request.url.endswith('/a') and {}['key']"),
        ("DOWNLOADER", "process_request(self, request): request.url.endswith('.xml') and open('/no/such/key')"),
        ("DOWNLOADER", "process_response(self, request, response): return None if '/a' in request.url else response"),
        ("SPIDER", "process_spider_input(self, response): response.url.endswith('/a') and {}['key']"),
        ("SPIDER", "process_spider_output(self, response, result):\n        open('/no/such/key')\n        yield"),
    ],
    ids=["request", "sitemap", "no response", "input", "output"],
)
def test_a_bug_in_a_middleware_fails_the_run_and_loses_no_page(crawl_site, kind, hook):
    code = f"class Bug:\n    {'async ' * ('yield' in hook)}def {hook}"
    result = crawl_site(settings=f"{kind}_MIDDLEWARES = {{'mine.Bug': 543}}", code=code)
    assert result.status == 1
    assert re.search(r"^Error: A .*middleware.* raised", result.stderr, re.MULTILINE)
    assert not (result.folder / "llms.txt").exists()
    assert crawl_site().sitemap == ["/", "/a", "/b", "/c"]
