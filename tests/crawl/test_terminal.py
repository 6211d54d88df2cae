"""Messages and exit statuses."""

import os
import pty
import re
import signal
import subprocess
from importlib import import_module

import pytest
from support.command import SITECRAWL, wait_until
from support.pages import html, meta, pages, plain
from typer.testing import CliRunner

from sitecrawl.cli import COMMANDS, build_app
from sitecrawl.crawler.jobs.notices import opening_notices
from sitecrawl.errors import CrawlError, UsageError
from sitecrawl.models import Outcome
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.warnings import first_step
from sitecrawl.storage.local import LocalFolder


def test_the_summary_goes_to_standard_error_without_log_noise(server, sitecrawl, tmp_path):
    server.serve({"/": html("Home", ["/a", "/gone"]), **pages("/a")})
    result = sitecrawl(server.origin, folder=f"output/127.0.0.1_{server.server_port}", cwd=tmp_path)
    assert result.status == 0
    assert result.stdout == ""
    assert result.sitemap == ["/", "/a"]
    for expected in ("Published 2 pages", "1  http-error", "/gone (HTTP 404 Not Found)", "llms-full.txt"):
        assert expected in result.stderr
    assert "2 for pages; 1 for http-error" in result.stderr
    assert "scrapy" not in result.stderr.lower()
    assert result.stderr.splitlines()[-1].startswith(f"Next: read output/127.0.0.1_{server.server_port}/llms.txt")


def test_the_first_step_is_the_remedy_for_the_loss_that_matters_most(tmp_path):
    outcomes = {Outcome.PUBLISHED: 5, Outcome.FAILED: 2, Outcome.BLOCKED: 1}
    assert first_step(outcomes, LocalFolder(tmp_path)).startswith("to get the 1 URL counted as blocked, ask")


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_fits_80_columns_with_every_flag_whole_and_no_python_type(command):
    result = CliRunner().invoke(build_app(command), [*filter(None, [command]), "-h"], env={"COLUMNS": "80"})
    flags = import_module(f"sitecrawl.cli.{command}").command.model.flags() if command else ["version"]
    assert {f"--{name.replace('_', '-')}" for name in flags} <= set(re.findall(r"--[\w-]+", result.stdout))
    assert not re.search(r"<(bool|str|int)>|[{…]|.{81}", result.stdout)


@pytest.mark.parametrize(("flag", "shown"), [("-q", 0), ("-v", 1), ("-vv", 2), ("-vvv", 3)])
def test_each_v_shows_more(server, crawl, flag, shown):
    server.serve({"/": html("Home")})
    stderr = crawl(flag).stderr
    signs = ["Reading sitemaps", f"published  {server.origin}/", f"(404) <GET {server.origin}/robots.txt>"]
    assert [sign for sign in signs if sign in stderr] == signs[:shown]
    assert bool(stderr) == bool(shown)


def test_a_terminal_gets_a_live_display(server, tmp_path):
    server.serve({"/": html("Home", "abcd"), **pages("/a", "/b", "/c", "/d")})
    ours, theirs = pty.openpty()
    command = [*SITECRAWL, server.origin, "--delay", "0.4"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "100"}):
        os.close(theirs)
        screen = b""
        while b"urls.jsonl" not in screen:
            screen += os.read(ours, 4096)
    os.close(ours)
    assert all(part in screen for part in (b"queued", b"/s, ", b" left", b"\x1b[?25h"))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"url": "ftp://example.com"}, "give one like https://"),
        ({"url": "exa mple"}, "not a web address"),
        ({"url": "https:/example.com"}, "not a web address"),
        ({"exclude": "*.pdf"}, r"'\*.pdf' as --exclude: it is not a regular expression"),
        ({"delay": "soon"}, "like 2, 0.5, 250ms"),
        ({"delay": "-1"}, "greater than or equal to 0"),
        ({"seed": "all"}, "'both', 'sitemap' or 'links'"),
        ({"max_page": "3"}, "did you mean max_pages"),
        ({"user_agent": "a\nb"}, "plain ASCII"),
    ],
)
def test_a_bad_option_names_the_value_and_the_remedy(given, words):
    with pytest.raises(UsageError, match=words):
        CrawlOptions.parse({"url": "example.com"} | given)


def test_wrong_usage_exits_2(sitecrawl):
    assert "--max-depth" in sitecrawl("http://127.0.0.1:1", "--max-depth", "x").error(2)
    assert sitecrawl("crawll").status == 2


@pytest.mark.parametrize(
    ("url", "warnings"), [("https://example.com/", 0), ("http://example.com/", 1), ("http://localhost/", 0)]
)
def test_explicit_http_warns_only_on_a_public_host(url, warnings):
    options = CrawlOptions.parse({"url": "example.com"})
    assert len(list(opening_notices(url, options))) == warnings


def test_an_unwritable_folder_is_found_before_any_request(server, crawl, tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to file/out" in crawl(folder="file/out", cwd=tmp_path).error()
    assert server.log == []


def test_a_dead_host_and_a_host_without_tls(server, second_server, sitecrawl):
    second_server.__exit__()
    assert "connection refused); check the address" in sitecrawl(second_server.origin).error()
    assert "write the address with http://" in sitecrawl(server.origin.removeprefix("http://")).error()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (plain("", 403), "HTTP 403 Forbidden); the server refuses"),
        (html("Home", head=meta("robots", "noindex")), "meta robots: noindex"),
    ],
)
def test_a_crawl_that_finds_nothing_says_why_and_can_be_tried_again(server, crawl, answer, words):
    server.serve({"/": [answer, html("Home")]})
    assert words in crawl().error()
    assert crawl().sitemap == ["/"]


@pytest.mark.parametrize(("answer", "words"), [(plain("", 404), "HTTP 404"), (plain("text"), "pass --documents text")])
def test_a_run_with_nothing_to_publish_says_why_and_does_not_hinder_the_next(offline, answer, words):
    offline.serve({"/": answer})
    with pytest.raises(CrawlError, match=words):
        offline.publish()
    offline.serve({"/": html("Home")})
    assert offline.publish().sitemap == ["/"]


def test_a_very_long_crawl_delay_is_announced_at_once_and_kept(server, tmp_path):
    server.serve({"/robots.txt": plain("User-agent: *\nCrawl-delay: 86400")})
    with subprocess.Popen([*SITECRAWL, server.origin], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert "86,400 s between requests, so every 100 pages will take 100 days" in process.stderr.readline()
        process.terminate()
        assert process.wait(30) == 128 + signal.SIGTERM
    assert server.targets == ["/robots.txt"]


def test_a_signal_does_not_wait_for_a_slow_server(server, tmp_path):
    server.serve({"/": html("Home", after=600)})
    with subprocess.Popen(
        [*SITECRAWL, server.origin, "--timeout", "600"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:
        wait_until(lambda: "/" in server.targets)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().startswith(b"Stopped by SIGINT")
