"""Cookie files, and passwords in what we print."""

from argparse import Namespace
from unittest.mock import Mock

import pytest
from scrapy import Request
from scrapy.utils.test import get_crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.commands.crawl import Command
from sitecrawl.crawler.middlewares.credentials import CredentialsMiddleware
from sitecrawl.crawler.option_settings import OPTIONS
from sitecrawl.errors import UsageError
from sitecrawl.options import CrawlOptions

LINE = "wiki.example\tFALSE\t/\tFALSE\t0\tid\ts3cret"


@pytest.fixture
def sent(tmp_path):
    """The Cookie header that a file gives a request, and the warnings."""

    def send(text, url="https://wiki.example/docs/a", encoding="utf-8"):
        (path := tmp_path / "cookies.txt").write_bytes(text.encode(encoding))
        options, warnings = CrawlOptions.parse({"url": url, "cookie_file": path, "config": False}), []
        crawler = get_crawler(settings_dict={OPTIONS: options, "TWISTED_REACTOR_ENABLED": False})
        crawler.signals.connect(lambda event: warnings.append(str(event)), signals.event_sent, weak=False)
        CredentialsMiddleware.from_crawler(crawler).process_request(request := Request(url))
        return (request.headers.get("Cookie") or b"").decode(), "".join(warnings)

    return send


@pytest.mark.parametrize(
    "text",
    [
        f"# Netscape HTTP Cookie File\r\n\r\n{LINE}\r\n",
        f"\ufeff{LINE}",
        f"#HttpOnly_{LINE}",
        f"  {LINE} \t",
        LINE.replace("\t", "    "),
        LINE.replace("FALSE", "false"),
        LINE.replace("\t0\t", "\t\t"),
        LINE.replace("\t0\t", "\t-1\t"),
        LINE.replace("\t0\t", "\t99999999999.5\t"),
        f".{LINE}",
        LINE.replace("wiki.example\tFALSE", "EXAMPLE\tTRUE"),
        LINE.replace("/", "/docs") + "\n" + LINE.replace("s3cret", "shorter-path"),
    ],
)
def test_a_cookie_file_is_read_however_it_was_saved(sent, text):
    assert sent(text) == ("id=s3cret", "")


def test_a_cookies_name_may_hold_a_space(sent):
    assert sent(LINE.replace("id", "my id"))[0] == "my id=s3cret"


def test_a_cookie_file_may_be_utf_16(sent):
    assert sent(LINE, encoding="utf-16") == ("id=s3cret", "")


@pytest.mark.parametrize("value", ["", "two words", '"a=b"'])
def test_a_cookies_value_is_sent_as_it_is(sent, value):
    assert sent(LINE.replace("s3cret", value))[0] == f"id={value}"


@pytest.mark.parametrize("text", [LINE.replace("wiki.", ""), LINE.replace("\t0\t", "\t1\t"), "# Nothing"])
def test_a_file_with_no_cookie_for_the_site_is_a_warning(sent, text):
    header, warning = sent(text)
    assert not header
    assert "no unexpired cookie for wiki.example" in warning


def test_a_secure_cookie_goes_only_over_https(sent):
    secure = LINE.replace("/\tFALSE", "/\tTRUE")
    assert sent(secure) == ("id=s3cret", "")
    header, warning = sent(secure, "http://wiki.example/")
    assert not header
    assert "start from the https:// address" in warning


@pytest.mark.parametrize(
    "text", ["id=s3cret; b=2", '[{"value": "s3cret"}]', LINE.replace("\tFALSE", "", 1), f"{LINE}\0"]
)
def test_a_bad_line_is_named_by_its_number_and_not_quoted(sent, text):
    with pytest.raises(UsageError, match="Line 2 of") as raised:
        sent(f"# Netscape HTTP Cookie File\n{text}")
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    "given",
    [
        {"url": "https://me:s3cret/x@wiki.example/"},
        {"url": "me:s3cret/x@wiki.example"},
        {"url": "ftp://me:s3cret@wiki.example/"},
        {"url": "HTTPS://me:s3cret@wiki example/"},
        {"url": "wiki.example", "base_url": "ftp://me:s3cret@wiki.example/"},
        {"url": "wiki.example", "urls": "https://me:s3cret#@wiki.example/"},
        {"url": "wiki.example", "config": "https://me:s3cret@wiki.example/sitecrawl.toml"},
        {"url": "wiki.example", "cookie_file": "https://me:s3cret@wiki.example/cookies.txt"},
    ],
)
def test_a_usage_error_shows_no_password(given):
    with pytest.raises(UsageError) as raised:
        CrawlOptions.parse(given)
    assert "s3cret" not in str(raised.value)


def test_an_extra_argument_is_shown_without_its_password(sitecrawl):
    result = sitecrawl("crawl", "wiki.example", "https://me:s3cret@wiki.example/")
    assert result.status == 2
    assert "too many: https://wiki.example/" in result.stderr


def test_a_url_in_the_place_of_a_spiders_name_is_not_shown(capsys):
    command = Command()
    command.crawler_process = Mock()
    with pytest.raises(SystemExit):
        command.run(["https://me:s3cret@wiki.example/"], Namespace())
    error = capsys.readouterr().err
    assert "-a url=" in error
    assert "s3cret" not in error


def test_a_login_is_taken_from_a_url_with_no_scheme():
    options = CrawlOptions.parse({"url": "me:s3cret@wiki.example/docs"})
    assert options.url == "https://wiki.example/docs"
    assert options.auth == "me:s3cret"
