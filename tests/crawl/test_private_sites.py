import base64
import ssl
import sys

import pytest
import trustme
from support.command import execute
from support.pages import app, html, moved, pages, plain
from support.server import Server

from sitecrawl.web.ip_addresses import is_private

# The real command, to which one loopback address seems public.
WITH_A_PUBLIC_ADDRESS = """from sitecrawl.web import ip_addresses
ip_addresses.is_private = lambda address: address != "127.0.0.2"
from sitecrawl.cli import main
main()"""


def test_secrets_go_to_the_start_origin_and_nowhere_else(server, second_server, sitecrawl, tmp_path):
    other = second_server.origin
    cookies = ["127.0.0.1\tFALSE\t/\tFALSE\t0\tid\ts3cret-cookie", "b.example\tFALSE\t/\tFALSE\t0\tforeign\tx"]
    (tmp_path / "cookies.txt").write_text("\n".join(["# Netscape HTTP Cookie File", *cookies, ""]))
    server.serve({"/": app("Home", ["/hop"], needs=["/data", f"{other}/data"]), "/hop": moved(f"{other}/a")})
    second_server.serve(pages("/a"))
    start = server.origin.replace("//", "//me:s3cret-login@")
    flags = ["-o", "out", "-vvv", "--cookie-file", "cookies.txt", "--allow-host", other]
    result = sitecrawl(start, *flags, env={"SITECRAWL_HEADER": "X-Key: s3cret-key"})
    login = base64.b64encode(b"me:s3cret-login").decode()
    sent = [
        {(seen.headers["X-Key"], seen.headers["Cookie"], seen.headers["Authorization"]) for seen in each.log}
        for each in (server, second_server)
    ]
    assert sent == [{("s3cret-key", "id=s3cret-cookie", f"Basic {login}")}, {(None, None, None)}]
    assert "/data" in set(server.targets) & set(second_server.targets)
    written = (
        b"".join(file.read_bytes() for file in result.folder.rglob("*") if file.is_file()) + result.stderr.encode()
    )
    assert b"s3cret" not in written
    assert login.encode() not in written
    assert "s3cret" not in sitecrawl(start, "--header", "s3cret").error(2)


def test_a_further_host_has_its_own_rules_and_sitemap(server, second_server, crawl, sitecrawl):
    other = second_server.origin
    server.serve({"/docs/": html("Home", [f"{other}/a", f"{other}/b", f"{other}/no"])})
    second_server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /no\nCrawl-delay: 0.3"), **pages("/a", "/b")})
    result = crawl("--allow-host", other.partition("//")[2], start="/docs/")
    assert result.sitemap == ["/docs/"]
    assert result.outcomes["/no"] == "robots"
    assert min(second_server.gaps) >= 0.3
    [own] = result.folder.glob("hosts/*/sitemap.xml")
    assert own.read_text().count(f"<loc>{other}/") == 2
    assert sitecrawl("check", own).status == 0


@pytest.mark.parametrize("by_flag", [True, False])
def test_a_proxy(server, sitecrawl, by_flag):
    server.serve({"http://site.example/": moved("http://localhost/")})
    server.serve({"http://site.example/a": html("A")})
    flags, env = (["--proxy", server.origin], {}) if by_flag else ([], {"http_proxy": server.origin, "no_proxy": ""})
    common = ["-o", "out", "--delay", "0", *flags]
    assert "private or loopback" in sitecrawl("http://site.example/", *common, env=env).error()
    assert sitecrawl("http://site.example/a", *common, env=env).sitemap == ["/a"]
    assert not any("localhost" in target for target in server.targets)


def test_a_private_authority(sitecrawl, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Server(tls=context) as server:
        server.serve({"/": html("Home")})
        assert sitecrawl(server.origin, "--ca-file", "ca.pem").status == 0
        assert "--insecure trusts" in sitecrawl(server.origin, "--insecure", "-o", "out").stderr
    assert (tmp_path / "out" / "llms.txt").exists()


def test_a_public_site_cannot_steer_us_inward(server, tmp_path):
    by_name = server.origin.replace("127.0.0.1", "localhost")
    with Server(host="127.0.0.2") as public:
        public.serve(
            {"/": app("Home", ["/hop"], needs=[f"{by_name}/data", "/hop"]), "/hop": moved(f"{server.origin}/a")}
        )
        public.serve({"/robots.txt": plain(f"Sitemap: {by_name}/map"), "/sitemap.xml": moved(f"{server.origin}/map")})
        command = [
            sys.executable,
            "-c",
            WITH_A_PUBLIC_ADDRESS,
            public.origin,
            "-o",
            "out",
            "--allow-host",
            server.origin,
        ]
        result = execute(command, tmp_path / "out")
    assert result.sitemap == ["/"]
    assert server.log == []
    assert "private or loopback" in result.records("urls.jsonl")["/a"]["detail"]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"),
    ],
)
def test_private_addresses(address):
    assert is_private(address)


def test_public_addresses():
    assert not any(map(is_private, ["93.184.215.14", "2606:4700::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"]))
