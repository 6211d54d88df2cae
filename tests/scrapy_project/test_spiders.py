"""Settings, Scrapy's other commands, and other spiders in the project."""

import json

import pytest
from support.command import target
from support.pages import html, meta, moved, plain

pytestmark = pytest.mark.usefixtures("site")

WITH_MINE = "SPIDER_MODULES = [*SPIDER_MODULES, 'mine']"
SUBCLASSES = """
import scrapy
from sitecrawl.crawler.spider import SiteSpider

class WithInit(SiteSpider):
    name = "with_init"

    def __init__(self, team, **arguments):
        super().__init__(summary=f"For {team}.", **arguments)

class Curious(SiteSpider):
    name = "curious"

    async def parse(self, response):
        async for result in super().parse(response):
            yield result
        yield scrapy.Request("file:///etc/passwd", errback=self.refused)
        yield response.follow("/moved", self.extra)

    def extra(self, response):
        yield {"extra": response.url}

    def refused(self, failure):
        yield {"refused": failure.type.__name__}
"""


@pytest.mark.parametrize(
    ("arguments", "toml", "agent"),
    [
        ([], "", "module/1"),
        ([], 'user_agent = "toml/1"', "toml/1"),
        (["-s", "USER_AGENT=setting/1"], 'user_agent = "toml/1"', "setting/1"),
        (["-s", "USER_AGENT=setting/1", "-a", "user_agent=argument/1"], "", "argument/1"),
    ],
)
def test_which_source_of_an_option_wins(crawl_site, server, tmp_path, arguments, toml, agent):
    (tmp_path / "sitecrawl.toml").write_text(toml)
    crawl_site(*arguments, settings="USER_AGENT = 'module/1'")
    assert {seen.headers["User-Agent"] for seen in server.log} == {agent}


def test_the_delay_and_the_limits_of_a_settings_module_are_obeyed(crawl_site, server):
    result = crawl_site("-a", "seed=links", settings="DOWNLOAD_DELAY = 0.3\nCLOSESPIDER_ITEMCOUNT = 2")
    assert result.sitemap == ["/", "/a"]
    assert min(server.gaps) >= 0.3


@pytest.mark.parametrize("spider", [[], ["--spider", "site"]])
def test_shell_and_fetch_follow_a_redirect(project, server, spider):
    server.serve({"/old": moved("/b")})
    assert project("shell", *spider, f"{server.origin}/old", "-c", "response.css('h1::text').get()").stdout == "B\n"
    assert "<h1>B</h1>" in project("fetch", *spider, f"{server.origin}/old").stdout


def test_parse_shows_a_page_and_writes_no_file(project, server, tmp_path):
    result = project("parse", f"{server.origin}/a", "-a", "remove_selector=p + p", "--nocolour")
    assert "'markdown': '# A\\n\\nWrite to desk@harbour.example for a berth.'" in result.stdout
    assert not (tmp_path / "output").exists()


def test_a_plain_spider_is_polite_and_otherwise_stock(project, server):
    code = f"""
import scrapy
class Plain(scrapy.Spider):
    name, start_urls = "plain", [{server.origin!r} + "/"]
    def parse(self, response):
        yield {{"url": response.url}}
        yield from response.follow_all(css="a")
"""
    server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /a\nCrawl-delay: 0.2"), "/b": moved("/d")})
    server.serve({"/c": html("C", head=meta("robots", "noindex")), "/d": html("D", ["/"])})
    result = project("crawl", "plain", "-o", "-:jsonl", settings=WITH_MINE, code=code)
    assert {target(json.loads(line)["url"]) for line in result.stdout.splitlines()} == {"/", "/d"}
    assert "/a" not in server.targets
    assert min(server.gaps) >= 0.2


def test_a_subclass_takes_arguments_in_its_init(crawl_site):
    result = crawl_site("-a", "team=pilots", spider="with_init", settings=WITH_MINE, code=SUBCLASSES)
    assert "> For pilots." in result.text("llms.txt")


def test_a_subclass_fails_aloud(crawl_site, server):
    how = {"spider": "with_init", "settings": WITH_MINE, "code": SUBCLASSES}
    assert "no option 'taem'" in crawl_site("-a", "team=x", "-a", "taem=x", **how).error(2)
    server.answers.clear()
    assert "HTTP 404" in crawl_site("-a", "team=x", **how).error()


def test_a_missing_url_is_a_usage_error(project):
    assert "The URL is missing" in project("crawl", "site").error(2)


def test_a_subclass_s_own_requests_are_sent_once_and_only_over_http(crawl_site, server):
    server.serve({"/moved": moved("/extra"), "/extra": plain("extra")})
    result = crawl_site("-o", "-:jsonl", spider="curious", settings=WITH_MINE, code=SUBCLASSES)
    own = [item for item in map(json.loads, result.stdout.splitlines()) if "url" not in item]
    assert sorted(own, key=str) == [{"extra": f"{server.origin}/extra"}, {"refused": "NotSupported"}]
    assert result.sitemap == ["/", "/a", "/b", "/c"]


SCRIPT = """
from sitecrawl.crawler import spider

class Script(spider.SiteSpider):
    name, output = "script", "out"

    def closed(self, reason):
        stats = self.crawler.stats
        print(stats.get_value("sitecrawl/outcome/published"), stats.get_value("sitecrawl/error", "")[:13])
"""


def test_runspider_has_the_final_stats_when_it_closes_and_fails_aloud(project, server):
    published = project("runspider", "mine.py", "-a", f"url={server.origin}", code=SCRIPT)
    assert published.status == 0
    assert published.stdout == "4 \n"
    server.answers.clear()
    failed = project("runspider", "mine.py", "-a", f"url={server.origin}", code=SCRIPT)
    assert failed.status == 1
    assert failed.stdout == "None Found nothing\n"


def test_the_deferred_based_crawler_process_runs_it_too(crawl_site):
    assert crawl_site(settings="FORCE_CRAWLER_PROCESS = True").sitemap == ["/", "/a", "/b", "/c"]
