"""The crawler's rules that skip, refuse or remove: what each takes, and the nearest thing that it leaves."""

import asyncio
from types import SimpleNamespace

import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from support.items import ORIGIN, found, published
from support.pages import prose

from sitecrawl import switches
from sitecrawl.crawler import meta
from sitecrawl.crawler.browser.failures import FailedRequest, FailedRequests
from sitecrawl.crawler.browser.subresources import Subresource
from sitecrawl.crawler.download.internals import is_valid_header
from sitecrawl.crawler.errors import status_error
from sitecrawl.crawler.fetch import redirect_target
from sitecrawl.crawler.frontier.session_ids import SessionIdDetector
from sitecrawl.crawler.frontier.unlinked import is_a_page
from sitecrawl.crawler.middlewares import known_redirects
from sitecrawl.crawler.middlewares.body_limits import bytes_worth_reading
from sitecrawl.crawler.middlewares.cookies import CookiesMiddleware
from sitecrawl.crawler.middlewares.url_secrets import UrlSecretsMiddleware
from sitecrawl.crawler.pipelines.actions import ActionsPipeline
from sitecrawl.crawler.pipelines.last_good_copy import why_unchecked
from sitecrawl.crawler.pipelines.markdown_alternate import with_md_as_ending
from sitecrawl.crawler.pipelines.soft_404 import Soft404Detector
from sitecrawl.extract.formats.file_formats import FORMATS
from sitecrawl.models import Outcome, Page, PageItem
from sitecrawl.options import CrawlOptions


def page(path, text, **fields):
    return Page(ORIGIN + path, markdown=text, fingerprint=text, words=len(text.split()), **fields)


@pytest.mark.parametrize(
    ("habit", "path", "target"),
    [
        ("add_slash", "/a", "/a/"),
        ("add_slash", "/a.html", None),
        ("add_slash", "/", None),
        ("drop_slash", "/a/", "/a"),
        ("drop_slash", "/a//", None),
        ("drop_slash", "/", None),
        ("drop_html", "/reindex.html", "/reindex"),
        ("drop_html", "/a/index.html", None),
        ("html_to_slash", "/a.html", "/a/"),
        ("html_to_slash", "/index.html", None),
        ("drop_index", "/a/index.html", "/a/"),
        ("drop_index", "/reindex.html", None),
    ],
)
def test_a_redirect_habit_applies_only_to_urls_of_its_shape(habit, path, target):
    assert getattr(known_redirects, habit)(ORIGIN + path) == (target and ORIGIN + target)


def test_a_redirect_keeps_its_escapes_and_gets_its_raw_bytes_escaped():
    response = Response(ORIGIN, status=301, headers={"Location": b"/a%2Fb/caf\xe9?x=1&y"})
    assert redirect_target(response) == f"{ORIGIN}/a%2Fb/caf%E9?x=1&y"


@pytest.mark.parametrize(
    ("path", "copy"),
    [("/", "/index.md"), ("/a/", "/a.md"), ("/a.html", "/a.md"), ("/a.htm", "/a.md"), ("/a.php", "/a.php.md")],
)
def test_md_takes_the_place_of_a_pages_ending(path, copy):
    assert with_md_as_ending(ORIGIN + path) == ORIGIN + copy


@pytest.mark.parametrize(
    "path",
    ["404.html", "50x.html", "403/index.html", "_not-found.html", ".cache/a.html", "_static/a.html", "a.html.gz"],
)
def test_error_pages_and_assets_of_a_build_folder_are_no_pages(tmp_path, path):
    assert not is_a_page(tmp_path / path, tmp_path)


@pytest.mark.parametrize("path", ["406.html", "fixing-404.html", "404/causes.html", "static/a.htm", "report.html"])
def test_files_with_similar_names_are_pages(tmp_path, path):
    assert is_a_page(tmp_path / path, tmp_path)


def test_our_own_report_in_a_build_folder_is_no_page(tmp_path):
    (tmp_path / "urls.jsonl").touch()
    assert not is_a_page(tmp_path / "report.html", tmp_path)


@pytest.mark.parametrize("text", ["# 404", "# 404\n\nPage not found.", "Not Found", "# Page not found"])
def test_a_page_that_only_says_not_found_is_missing_unless_it_is_the_start_page(text):
    detector = Soft404Detector(f"{ORIGIN}/", None)
    assert detector.verdict_on(page("/a", text)).outcome is Outcome.SOFT_404
    assert detector.verdict_on(page("/", text)) is None


@pytest.mark.parametrize("text", ["# Fixing 404 errors", "# 404\n\nThe room on the fourth floor."])
def test_a_short_page_that_mentions_404_is_not_missing(text):
    assert Soft404Detector(f"{ORIGIN}/", None).verdict_on(page("/a", text)) is None


@pytest.mark.parametrize(
    ("text", "is_missing"),
    [
        ("Error 404 at {}", True),
        ("{} was not found here", True),
        ("{} doesn't exist", True),
        ("No such page: {}", True),
        ("Oops, {} has sailed", True),
        ("Results for {}", False),
    ],
)
def test_an_error_page_may_repeat_its_address(text, is_missing):
    detector = Soft404Detector(f"{ORIGIN}/", page("/made-up", text.format("/made-up")))
    assert bool(detector.verdict_on(page("/gone", text.format("/gone")))) is is_missing


def item_with(text, path="/a"):
    item = published(found(path), text)
    item.document.page.words = len(text.split())
    return item


@pytest.mark.parametrize(
    "message",
    [
        "Something went wrong.",
        "Please try again later.",
        "An error has occurred.",
        "There has been a critical error on this website.",
        "Error establishing a database connection",
        "Service temporarily unavailable",
        "We are down for maintenance.",
        "Failed to load.",
    ],
)
def test_an_error_message_counts_only_on_a_page_with_little_else(message):
    assert why_unchecked(item_with(message)) == "it shows only an error message"
    assert why_unchecked(item_with(f"{message} {prose(1)}")) is None


@pytest.mark.parametrize(
    ("status", "keeps_its_copy"), [(403, True), (429, True), (500, True), (401, False), (404, False), (451, False)]
)
def test_a_page_keeps_its_last_copy_unless_it_is_gone_or_private(status, keeps_its_copy):
    item = PageItem(found("/a"), f"{ORIGIN}/a", status_error(status).verdict, status)
    assert bool(why_unchecked(item)) is keeps_its_copy


class TestSessionIds:
    PATHS = tuple(f"/forum?s={digit}f3a9c2e7b1d4086a5c3e9f7d2b8a41{digit}" for digit in "1234")

    def is_the_fourth_skipped(self, texts, links=()):
        frontier = SimpleNamespace(is_listed=lambda key: False, has_content=lambda fingerprint: False)
        detector = SessionIdDetector(frontier, allowed=())
        detector.note_links([ORIGIN + path for path in links])
        for path, text in zip(self.PATHS, texts, strict=False):
            item = item_with(text, path)
            detector.of_page(item, item.document.page)
        return detector.of_queued_url(found(self.PATHS[-1])) is not None

    def test_three_copies_show_a_session_id(self):
        assert self.is_the_fourth_skipped(["Same"] * 3)

    def test_a_benchmark_can_switch_the_rule_off(self, monkeypatch):
        monkeypatch.setattr(switches, "RULES_OFF", {"session-id"})
        assert not self.is_the_fourth_skipped(["Same"] * 3)

    def test_two_copies_do_not(self):
        assert not self.is_the_fourth_skipped(["Same"] * 2)

    def test_a_token_that_changes_the_text_is_none(self):
        assert not self.is_the_fourth_skipped(["Same", "Other", "Same"])

    def test_a_token_of_which_one_page_links_to_several_is_none(self):
        assert not self.is_the_fourth_skipped(["Same"] * 3, links=self.PATHS[:2])


class TestLinksThatMightAct:
    def is_refused(self, path, **options):
        pipeline = ActionsPipeline(Crawler(Spider))
        pipeline.state = SimpleNamespace(options=CrawlOptions(url=ORIGIN, **options))
        item = published(found("/"), links=[found(path)])
        asyncio.run(pipeline.process_page(item))
        return item.links[0].refusal is not None

    def test_with_a_login_a_link_that_logs_out_is_refused(self):
        assert self.is_refused("/logout", auth="ann:secret")

    def test_with_a_login_a_page_of_a_like_name_is_not(self):
        assert not self.is_refused("/deleted-scenes", auth="ann:secret")

    def test_without_a_login_it_is_not(self):
        assert not self.is_refused("/logout")

    def test_a_benchmark_can_switch_the_rule_off(self, monkeypatch):
        monkeypatch.setattr(switches, "RULES_OFF", {"might-act"})
        assert not self.is_refused("/logout", auth="ann:secret")


def is_tried_with_cookies(path="/members", **answer):
    middleware = CookiesMiddleware(Crawler(Spider))
    middleware.process_response(Request(f"{ORIGIN}/"), Response(f"{ORIGIN}/", headers={"Set-Cookie": "pass=1; Path=/"}))
    return isinstance(middleware.process_response(Request(ORIGIN + path), Response(ORIGIN + path, **answer)), Request)


@pytest.mark.parametrize(
    "target", ["/cookie-check", "/consent", "/session-expired", "/denied", "/log-in", "/signin", "/"]
)
def test_a_temporary_redirect_to_a_refusal_is_tried_again_with_cookies(target):
    assert is_tried_with_cookies(status=302, headers={"Location": target})
    assert not is_tried_with_cookies(status=301, headers={"Location": target})


def test_an_ordinary_redirect_is_not_tried_again_with_cookies():
    assert not is_tried_with_cookies(status=302, headers={"Location": "/members/new"})
    assert not is_tried_with_cookies("/", status=302, headers={"Location": "/login"})


@pytest.mark.parametrize("text", ["Please enable cookies.", "Cookies are required."])
def test_only_a_short_page_that_asks_for_cookies_is_tried_again_with_them(text):
    assert is_tried_with_cookies(body=f"<p>{text}".encode())
    assert not is_tried_with_cookies(body=f"<p>{text} {prose(1, 100)}".encode())
    assert not is_tried_with_cookies(body=f"<p>Welcome</p><noscript>{text}</noscript>".encode())


@pytest.mark.parametrize(("cookie", "is_removed"), [("PHPSESSID", True), ("connect.sid", True), ("sidebar", False)])
def test_only_a_session_cookies_value_is_removed_from_links_under_another_name(cookie, is_removed):
    value = "k3v9q1x7m2c8b5"
    middleware = UrlSecretsMiddleware(Crawler(Spider), CrawlOptions.validated({"url": ORIGIN}))
    body = f'<a href="/a?id={value}">A</a>'.encode()
    response = Response(f"{ORIGIN}/", headers={"Set-Cookie": f"{cookie}={value}"}, body=body)
    assert (value.encode() not in middleware.process_response(Request(response.url), response).body) is is_removed


@pytest.mark.parametrize(
    ("name", "value", "is_valid"),
    [
        (b"x-powered-by", b"", True),
        (b"x powered by", b"PHP", False),
        (b"content-length", b"12, 12", True),
        (b"content-length", b"-1", False),
        (b"transfer-encoding", b"chunked", True),
        (b"transfer-encoding", b"Identity", False),
        (b"transfer-encoding", b"", False),
    ],
)
def test_only_a_header_that_is_not_valid_is_skipped(name, value, is_valid):
    assert is_valid_header(name, value) is is_valid


@pytest.mark.parametrize(
    ("path", "media_type", "limit"),
    [
        ("/a.jpg", "image/jpeg", 0),
        ("/a.jpg", "text/html", None),
        ("/a", "", None),
        ("/readings.json", "application/json", 2**20),
        ("/openapi.json", "application/json", None),
    ],
)
def test_only_a_body_that_may_give_a_page_is_read_whole(path, media_type, limit):
    request = Request(ORIGIN + path, meta={meta.HTML_ONLY: True, meta.FILE_FORMATS: FORMATS})
    assert bytes_worth_reading(request, media_type) == limit


@pytest.mark.parametrize(
    ("kind", "path", "is_loaded"),
    [
        ("image", "/avatar", False),
        ("fetch", "/photo.JPEG?v=2", False),
        ("fetch", "/font.woff2", False),
        ("fetch", "/api/files?name=photo.jpg", True),
        ("script", "/pdf.js", True),
    ],
)
def test_the_browser_loads_only_what_may_add_text(kind, path, is_loaded):
    assert Subresource(ORIGIN + path, kind, {}, None).may_add_text is is_loaded


@pytest.mark.parametrize(
    ("words", "words_before", "is_needed", "is_a_refusal", "is_the_cause"),
    [
        pytest.param(0, 0, False, True, True, id="an empty page"),
        pytest.param(10, 0, True, False, True, id="a short page that needed it"),
        pytest.param(10, 0, False, False, False, id="a short page and a beacon"),
        pytest.param(100, 0, True, False, False, id="a long page that needed it"),
        pytest.param(100, 300, False, False, True, id="a page that has shrunk"),
        pytest.param(100, 300, False, True, False, id="a page that has shrunk, and a refusal"),
    ],
)
def test_a_failed_request_fails_a_page_only_if_it_cost_text(words, words_before, is_needed, is_a_refusal, is_the_cause):
    failures = FailedRequests()
    failures.all = [FailedRequest("/api", "it failed", "run again", is_a_refusal)]
    failures.needed = failures.all if is_needed else []
    cause = failures.cause_of_missing_text(page("/a", "word " * words), words_before)
    assert (cause is not None) is is_the_cause
