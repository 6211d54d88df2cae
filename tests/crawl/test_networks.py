"""Proxies, certificate authorities, odd servers, and whom a crawl talks to."""

import asyncio
import base64
import gzip
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import zlib
from unittest.mock import AsyncMock

import brotli
import pytest
import trustme
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.exceptions import CannotResolveHostError, DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.test import get_crawler
from support.command import execute
from support.models import chat, environment
from support.pages import app, html, prose
from support.server import Answer, Server

from sitecrawl.crawler.errors import FetchError, ProxyError, RobotsUnreachableError
from sitecrawl.crawler.middlewares import outage
from sitecrawl.crawler.middlewares.proxy import ProxyMiddleware
from sitecrawl.crawler.option_settings import OPTIONS
from sitecrawl.errors import CrawlError, UsageError
from sitecrawl.llm.model import Model
from sitecrawl.options import CrawlOptions
from sitecrawl.web.compression import DamagedError, unpack, zstd

TEXT = prose(1, 30_000).encode()
PACKED = {
    "gzip": ("gzip", gzip.compress(TEXT)),
    "two gzip members": ("gzip", gzip.compress(TEXT[:900]) + gzip.compress(TEXT[900:])),
    "deflate": ("deflate", zlib.compress(TEXT)),
    "deflate with no header": ("deflate", zlib.compress(TEXT, wbits=-15)),
    "br": ("br", brotli.compress(TEXT, quality=1)),
    "two zstd frames": ("zstd", zstd.compress(TEXT[:900]) + zstd.compress(TEXT[900:])),
}
# The real command, which writes down each name that it looks up and each address that it connects to.
WATCHED = """import sys
log = open("contacts", "w", buffering=1)
def watch(event, args):
    host = args[0] if event == "socket.getaddrinfo" else args[1][0] if event == "socket.connect" else None
    if host:
        print(host, file=log)
        assert host == "127.0.0.1"
sys.addaudithook(watch)
from sitecrawl.cli import main
main()"""
WITH_OTHER_ROOTS = """import certifi
certifi.where = lambda: "roots.pem"
from sitecrawl.cli import main
main()"""


@pytest.mark.parametrize("name", PACKED)
class TestCodings:
    def test_a_whole_body_is_unpacked(self, name):
        assert unpack(PACKED[name][1], PACKED[name][0], len(TEXT)) == TEXT

    @pytest.mark.parametrize("missing", [1, 400])
    def test_a_body_that_is_cut_short_is_refused(self, name, missing):
        with pytest.raises(DamagedError):
            unpack(PACKED[name][1][:-missing], PACKED[name][0], len(TEXT))

    def test_unpacking_stops_soon_after_the_limit(self, name):
        assert 1000 < len(unpack(PACKED[name][1], PACKED[name][0], 1000)) < len(TEXT)


def test_bytes_after_the_last_gzip_member_are_ignored():
    assert unpack(gzip.compress(TEXT) + b"\n<!-- cached -->", "gzip", len(TEXT)) == TEXT


def test_odd_answers_are_read_as_a_browser_reads_them(server, crawl):
    def with_headers(title, *headers):
        return Answer(html(title).body, headers=list(headers))

    twice = brotli.compress(gzip.compress(html("Twice").body.encode()))
    site = {
        "/long": (with_headers("Long", ("Content-Security-Policy", "x" * 100_000)), "published"),
        "/odd-name": (with_headers("Odd", ("X Powered By", "a"), ("X-Caf\xe9", "b")), "published"),
        "/spaced": (with_headers("Spaced", ("X-Robots-Tag ", "noindex")), "noindex"),
        "/identity": (with_headers("Identity", ("Transfer-Encoding", "identity")), "published"),
        "/twice": (Answer(twice, headers=[("Content-Encoding", "gzip, br")]), "published"),
        "/cut": (Answer(twice[:-9], headers=[("Content-Encoding", "gzip, br")]), "failed"),
        "/too-long": (with_headers("Too long", ("Link", "x" * 300_000)), "failed"),
    }
    server.serve({"/": html("Home", site), **{path: answer for path, (answer, _) in site.items()}})
    result = crawl()
    assert result.outcomes == {"/": "published", **{path: outcome for path, (_, outcome) in site.items()}}
    assert "longer than 256 KiB" in result.records("urls.jsonl")["/too-long"]["detail"]


@pytest.mark.slow
def test_ca_file_adds_to_the_bundled_roots_and_the_systems(tmp_path):
    servers = []
    for name in ("roots.pem", "system.pem", "own.pem"):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(tmp_path / name)
        servers.append(Server(tls=context))
    with servers[0] as first, servers[1] as second, servers[2] as third:
        first.serve({"/": html("Home", [f"{second.origin}/system", f"{third.origin}/own"])})
        second.serve({"/system": html("System")})
        third.serve({"/own": html("Own")})
        flags = ["-o", "out", "--ca-file", "own.pem", "--allow-host", second.origin, "--allow-host", third.origin]
        command = [sys.executable, "-c", WITH_OTHER_ROOTS, first.origin, *flags]
        result = execute(command, tmp_path / "out", env={"SSL_CERT_FILE": "system.pem"})
    assert result.outcomes == dict.fromkeys(("/", "/system", "/own"), "published")


@pytest.mark.slow
def test_ca_file_holds_for_a_language_model_too(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "own.pem")
    with Server(tls=context) as server:
        server.otherwise = chat("Tides.")
        for name, value in environment(server).items():
            monkeypatch.setenv(name, value)
        assert Model(tmp_path / "own.pem").ask("Say.", "a") == "Tides."


def test_a_crawl_with_cookies_and_a_browser_connects_only_to_the_site(server, tmp_path):
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nexec {installed} --log-net-log={tmp_path}/net.json "$@"\n')
    browser.chmod(0o755)
    home = app("Home", ["/a"], needs=["/data"])
    home.headers.append(("Set-Cookie", "a=1; Path=/"))
    server.serve({"/": home, "/a": html("A"), "/data": Answer("{}", headers=[("Set-Cookie", "b=2; Domain=co.uk")])})
    command = [sys.executable, "-c", WATCHED, server.origin, "-o", "out", "--cookies", "--browser", browser]
    assert execute(command, tmp_path / "out").records("pages.jsonl")["/"]["rendered"]
    assert "a=1" in [seen.headers["Cookie"] for seen in server.log]
    assert set((tmp_path / "contacts").read_text().split()) == {"127.0.0.1"}
    net_log = json.loads((tmp_path / "net.json").read_text())
    kinds = net_log["constants"]["logEventTypes"]
    on_the_wire = {kinds[name] for name in ("TCP_CONNECT_ATTEMPT", "UDP_BYTES_SENT", "HOST_RESOLVER_SYSTEM_TASK")}
    assert [event for event in net_log["events"] if event["type"] in on_the_wire] == []


def test_scrapys_own_cookie_middleware_uses_the_bundled_suffix_list():
    code = (
        "import sitecrawl.settings, scrapy.downloadermiddlewares.cookies as c; print(c._split_domain.suffix_list_urls)"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TLDEXTRACT")}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "()\n"


def test_a_dead_proxy_is_named_without_its_password(server, crawl):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = crawl(env={"all_proxy": f"me:s3cret@{address}", "http_proxy": "", "no_proxy": ""})
    assert f"cannot reach the proxy http://{address}: connection refused" in result.error()
    assert server.log == []


def test_a_proxys_password_may_hold_any_character(server, crawl):
    login = "me:s3[r/t\u20ac"
    server.otherwise = Answer(status=407)
    result = crawl(env={"http_proxy": server.origin.replace("//", f"//{login}@"), "no_proxy": ""})
    assert "wants a valid login" in result.error()
    assert server.log[0].headers["Proxy-Authorization"] == f"Basic {base64.b64encode(login.encode()).decode()}"


def test_a_proxy_with_an_impossible_port_is_a_usage_error():
    with pytest.raises(UsageError, match="port is not valid"):
        CrawlOptions.parse({"url": "site.example", "proxy": "p:99999"})


@pytest.mark.parametrize("at_robots_txt", [False, True])
def test_a_proxy_that_fails_during_a_crawl_is_not_called_an_outage_of_the_site(monkeypatch, at_robots_txt):
    error = ProxyError("the proxy wants a valid login", "give it")
    raised = RobotsUnreachableError("https://site.example", error) if at_robots_txt else error
    monkeypatch.setattr(outage, "fetch", AsyncMock(side_effect=raised))
    monkeypatch.setattr(outage, "_PAUSES", ())
    with pytest.raises(CrawlError, match=r"^Stopped .*\(the proxy wants a valid login\); give it"):
        asyncio.run(outage.check_site_is_up(None, "https://site.example/"))


class TestProxies:
    @pytest.fixture
    def middleware(self, monkeypatch):
        def build(url="https://site.example/", base_url=None, **variables):
            monkeypatch.setattr("os.environ", variables)
            options = CrawlOptions.parse({"url": url, "base_url": base_url, "config": False})
            crawler = get_crawler(settings_dict={OPTIONS: options, "TWISTED_REACTOR_ENABLED": False})
            return ProxyMiddleware.from_crawler(crawler)

        return build

    @pytest.mark.parametrize(
        ("variables", "chosen"),
        [
            ({"all_proxy": "all.example:1"}, "http://all.example:1"),
            ({"ALL_PROXY": "socks5://all.example:1", "https_proxy": "http://own.example:2"}, "http://own.example:2"),
            ({"all_proxy": "socks5://all.example:1", "no_proxy": "site.example"}, None),
            ({"http_proxy": "http://plain.example:3"}, None),
        ],
    )
    def test_the_environment_chooses(self, middleware, variables, chosen):
        middleware(**variables).process_request(request := Request("https://site.example/"))
        assert request.meta["proxy"] == chosen

    def test_no_proxy_is_about_the_preview_and_not_its_public_address(self, middleware):
        previewed = middleware("http://localhost:1/", "https://site.example/", all_proxy="p:1", no_proxy="localhost")
        previewed.process_request(request := Request("https://site.example/"))
        assert request.meta["proxy"] is None

    def test_socks_is_refused_by_name(self, middleware):
        with pytest.raises(FetchError, match="proxy socks5://p:1 is not an HTTP proxy"):
            middleware(all_proxy="socks5://me:s3cret@p:1").process_request(Request("https://site.example/"))

    @pytest.mark.parametrize("address", ["p:port", "p:99999", "[::1"])
    def test_a_malformed_address_is_refused_by_name(self, middleware, address):
        with pytest.raises(FetchError, match="has no valid host or port"):
            middleware(all_proxy=address).process_request(Request("https://site.example/"))

    def test_a_407_is_not_taken_for_the_sites_answer(self, middleware):
        request = Request("http://site.example/robots.txt", meta={"proxy": "http://p:1"})
        with pytest.raises(FetchError, match="wants a valid login"):
            middleware(all_proxy="p:1").process_response(request, Response(request.url, status=407))

    @pytest.mark.parametrize(
        ("exception", "cause"),
        [
            (TunnelError("[{'status': 407}]"), "the proxy http://p:1 wants a valid login"),
            (TunnelError("[{'status': 403}]"), "the proxy http://p:1 refuses to connect"),
            (TunnelError("[{'status': 502}]"), "the proxy http://p:1 cannot reach it"),
            (CannotResolveHostError(), "cannot reach the proxy http://p:1: no such host"),
            (DownloadTimeoutError(), "timed out, through the proxy http://p:1"),
        ],
    )
    def test_a_failure_names_the_proxy(self, middleware, exception, cause):
        request = Request("https://site.example/", meta={"proxy": "http://p:1"})
        with pytest.raises(FetchError, match=cause):
            middleware(all_proxy="p:1").process_exception(request, exception)
