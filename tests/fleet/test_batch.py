import json
import signal
import subprocess
import threading

from support.command import SITECRAWL, wait_until
from support.pages import html, moved, pages, plain
from support.server import Server


def test_sites_run_side_by_side_but_one_at_a_time_on_a_host(sitecrawl, server, second_server, tmp_path):
    both_asked = threading.Barrier(2, timeout=100)

    def when_both_have_asked(seen):
        both_asked.wait()
        return html("Home", ["one"])

    server.serve({"/a/": when_both_have_asked, "/b/": html("B", ["one"]), **pages("/a/one", "/b/one")})
    server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /private/\nCrawl-delay: 0.2")})
    second_server.serve({"/": when_both_have_asked, **pages("/one")})
    urls = [*(server.origin + path for path in ("/a/", "/private/", "/b/")), second_server.origin]
    (tmp_path / "sites.txt").write_text("\n".join(urls))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "index.html").write_text("Mine")

    result = sitecrawl("batch", "sites.txt", "-o", "out", "--format", "json", "--seed", "links")

    summary = json.loads(result.stdout)
    failure, *published = summary["sites"]
    assert result.status == 1
    assert summary["published"] == 3
    assert summary["failed"] == 1
    assert "Disallow: /private/" in failure["error"]
    assert min(server.gaps) >= 0.2
    assert result.text("index.html") == "Mine"
    for site in published:
        assert result.text(f"{site['folder']}/sitemap.xml").count("<loc>") == site["pages"] == 2
        assert f'href="{site["folder"]}/report.html"' in result.text("sitecrawl-index.html")


def test_a_site_that_redirects_to_a_busy_host_waits_and_a_signal_stops_all(server, tmp_path):
    links = [f"/{n}" for n in range(1000)]
    server.serve({"/": html("Home", links), **pages(*links)})
    with Server() as old:
        old.serve({"/": lambda seen: wait_until(lambda: server.log) or moved(f"{server.origin}/")})
        sites = f'{{url = "{server.origin}"}}, {{url = "{old.origin}", user_agent = "late"}}'
        (tmp_path / "sites.toml").write_text(f'delay = 0.2\nseed = "links"\nsites = [{sites}]')
        with subprocess.Popen([*SITECRAWL, "batch", "sites.toml", "-q"], cwd=tmp_path) as batch:
            wait_until(lambda: "/" in old.targets)
            then = len(server.log)
            wait_until(lambda: len(server.log) > then + 20)
            batch.send_signal(signal.SIGTERM)
    assert batch.returncode == 128 + signal.SIGTERM
    assert "late" not in {seen.headers["User-Agent"] for seen in server.log}
