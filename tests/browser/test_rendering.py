"""Real Chromium."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
from support.command import SITECRAWL, execute, wait_until
from support.pages import app, html, moved, pages, plain, prose
from support.server import Answer

import sitecrawl as api


def script(source):
    return Answer(source, kind="text/javascript")


def rendered(result):
    return {url for url, page in result.records("pages.jsonl").items() if page["rendered"]}


MENU = "<div class=top>" + "".join(f'<a href="/{n}">Entry {n}</a> ' for n in range(40)) + "</div>"


@pytest.mark.parametrize(
    ("body", "needs_script"),
    [
        ('<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript>', True),
        (f'{MENU}<div id="app"></div><div>Copyright Pilot</div>', True),
        ("<main><h1>Tides</h1><p>Loading…</p></main>", True),
        ('<main><h1>Tides</h1><div id="root"></div></main>', True),
        ('<main><h1>Contact</h1><p>Call us.</p></main><div id="app"></div>', False),
        ("<main><h1>Loading cargo</h1><p>Heavy goods go low.</p></main>", False),
        ("<app-root>Wird geladen</app-root>", True),
        ('<div id="application"></div><div><p>Pilot Ltd is a company registered in Dover.</p></div>', True),
        ("<main><h1>Coming soon</h1></main>", False),
    ],
)
def test_the_main_content_decides(body, needs_script):
    assert bool(api.convert(f'{body}<script src="a.js"></script>', url="a.example").needs_script) == needs_script
    assert not api.convert(f'{body}<script type="application/ld+json">1</script>', url="a.example").needs_script


def test_a_static_site_never_imports_playwright(server, tmp_path):
    server.serve({"/": html("Home", ["/a"], head='<script src="/a.js"></script>'), "/a": html("A")})
    result = execute([sys.executable, "-X", "importtime", "-m", "sitecrawl", server.origin], tmp_path / "out")
    assert result.status == 0
    assert "scrapy" in result.stderr
    assert "playwright" not in result.stderr


def test_the_browser_is_as_polite_as_the_crawler(server, second_server, crawl):
    noise = f"""new Image().src = '/pixel.png'; navigator.sendBeacon('/beacon');
        fetch('/event', {{keepalive: true}}); fetch('/font.woff2'); window.open('/popup');
        new WebSocket('{server.origin.replace("http", "ws")}/socket'); fetch('/post', {{method: 'POST'}});
        navigator.serviceWorker.register('/worker.js'); root.innerHTML += '<iframe src="/frame"></iframe>'"""
    needs = ["/private", "/hop", f"{second_server.origin}/open", f"{second_server.origin}/closed"]
    head = '<script src="/shared.js"></script><link rel="stylesheet" href="/shared.css">'
    server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /private\nCrawl-delay: 0.2")})
    server.serve({"/": app("Home", ["/a"], head=head, needs=needs, then=noise), "/a": app("A", head=head)})
    server.serve({"/shared.js": script(""), "/hop": moved("/private/too")})
    server.serve({"/shared.css": Answer("body { background: url(/b.png) }", kind="text/css")})
    second_server.serve({"/robots.txt": plain("User-agent: *\nDisallow: /closed")})
    result = crawl("--seed", "links")
    assert rendered(result) == {"/", "/a"}
    assert prose("A") in result.text("llms-full.txt")
    asked = [target for target in server.targets if "tdmrep" not in target and "sitecrawl" not in target]
    assert "/frame" in result.outcomes, "a frame is followed as a link"
    assert sorted(asked) == ["/", "/a", "/frame", "/hop", "/llms.txt", "/robots.txt", "/shared.css", "/shared.js"]
    assert second_server.targets == ["/robots.txt", "/open"]
    assert min(server.gaps) >= 0.2
    assert all(seen.headers["User-Agent"].startswith("sitecrawl/") for seen in server.log + second_server.log)


def test_waiting_at_our_own_gate_does_not_count_as_time(server, crawl):
    server.serve({"/": app("Home", needs=[f"/{n}" for n in range(12)])})
    assert crawl("--delay", "1", "--timeout", "10", "--seed", "links").sitemap == ["/"]


def test_what_scripts_do_goes_the_usual_way(server, crawl):
    noindex = "document.head.insertAdjacentHTML('beforeend', '<meta name=robots content=noindex>')"
    shadow = "root.querySelector('main').attachShadow({mode: 'open'}).innerHTML = '<slot></slot><p>In the shadow.</p>'"
    site = {
        "/leaves": app("Leaves", then="location.href = '/target'"),
        "/routes": app("Routes", then="history.replaceState(null, '', '/routed')"),
        "/hides": app("Hides", then=noindex),
        "/shadow": app("Shadow", then=shadow),
        "/void": Answer('<div id="root"></div><script>1</script>'),
        "/check": Answer('<title>Just a moment...</title><script src="/challenge.js"></script>'),
    }
    server.serve({"/": html("Home", site), **site, **pages("/target", "/routed")})
    result = crawl()
    assert [result.outcomes[path] for path in site] == [
        "redirect",
        "redirect",
        "noindex",
        "published",
        "empty",
        "blocked",
    ]
    assert result.sitemap == ["/", "/routed", "/shadow", "/target"]
    assert result.records("pages.jsonl")["/shadow"]["markdown"].endswith(f"{prose('Shadow')}\n\nIn the shadow.")
    assert "/challenge.js" not in server.targets


def test_a_page_that_polls_ticks_or_spins_costs_only_itself(server, crawl):
    restless = "setInterval(() => { fetch('/ping?' + Date.now()); document.title += 'x' }, 100)"
    site = {"/restless": app("Restless", then=restless), "/spins": app("Spins", then="for (;;) {}")}
    server.serve({"/": html("Home", site), **site, "/after": app("After")})
    server.serve({"/restless": app("Restless", ["/after"], then=restless)})
    result = crawl("--timeout", "20")
    assert result.sitemap == ["/", "/after", "/restless"]
    assert result.records("urls.jsonl")["/spins"]["detail"] == "timed out in the browser"


def test_a_redirected_module_and_the_documents_cookies_work(server, crawl):
    shell = '<div id="root"></div><script type="module" src="/m.js"></script>'
    server.serve(
        {"/": Answer(shell, headers=[("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]), "/m.js": moved("/v2/m.js")}
    )
    server.serve({"/v2/m.js": script("import './draw.js'")})
    server.serve({"/v2/draw.js": script("root.innerHTML = `<h1>Home</h1><p>The cookies are ${document.cookie}.`")})
    assert "The cookies are a=1; b=2." in crawl().text("llms-full.txt")


def test_wait_for_and_js_always(server, crawl):
    late = "<script>setTimeout(() => document.querySelector('main').innerHTML += '<p id=late>Late.</p>', 2500)</script>"
    server.serve({"/": html("Home", head=late)})
    assert crawl("--js", "always", "--wait-for", "#late").text("llms-full.txt").endswith("Late.\n")


def test_hash_routes_are_pages_of_the_llms_files(server, crawl):
    routes = {"": html("Home", ["#/guide?id=top", "#/é", "#top", "#/"]).body}
    routes |= {"#/guide": html("Guide").body, "#/%C3%A9": html("Accent").body}
    server.serve({"/": Answer(f"<body><script>document.body.innerHTML = {json.dumps(routes)}[location.hash]</script>")})
    result = crawl()
    assert rendered(result) == {"/", "/#/guide", "/#/%C3%A9"}
    assert f"[Guide]({server.origin}/#/guide)" in result.text("llms.txt")
    assert result.sitemap == ["/"]
    assert server.targets.count("/") == 1


def test_without_a_browser_static_pages_are_published_and_one_warning_says_what_to_do(server, crawl, tmp_path):
    server.serve({"/": html("Home", ["/a", "/b"]), "/a": app("A"), "/b": app("B")})
    result = crawl(env={"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)})
    assert result.outcomes == {"/": "published", "/a": "needs-js", "/b": "needs-js"}
    assert result.stderr.count("playwright install chromium") == 1
    assert "no such program" in crawl("--browser", "/no/browser").error(2)


def test_a_driver_that_cannot_start_costs_only_the_pages_that_need_it(server, crawl):
    server.serve({"/": html("Home", ["/a"]), "/a": app("A")})
    result = crawl(env={"PLAYWRIGHT_NODEJS_PATH": sys.executable})
    assert result.outcomes == {"/": "published", "/a": "needs-js"}
    assert "Playwright did not start" in result.stderr


def browsers_under(process):
    return [child for child in psutil.Process(process.pid).children(recursive=True) if "chrom" in child.name()]


def test_a_browser_that_dies_is_replaced(server, tmp_path):
    server.serve({"/": app("Home", needs=["/slow"]), "/slow": [plain("", after=3), plain("")]})
    with subprocess.Popen([*SITECRAWL, server.origin, "-o", tmp_path]) as process:
        wait_until(lambda: "/slow" in server.targets)
        browsers_under(process)[0].kill()
    assert prose("Home") in (tmp_path / "llms-full.txt").read_text()


def test_a_driver_that_dies_is_replaced_with_the_handler_set_up_as_on_windows(server, tmp_path):
    server.serve({"/": app("Home", needs=["/slow"]), "/slow": [plain("", after=3), plain("")]})
    command = [sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"url={server.origin}", "-a", "output=out"]
    command += ["-a", "quiet=1", "-s", "_PLAYWRIGHT_THREADED_LOOP=1"]
    env = os.environ | {"SCRAPY_SETTINGS_MODULE": "sitecrawl.settings"}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: "/slow" in server.targets)
        browsers_under(process)[0].parent().kill()
        assert process.communicate()[1] == ""
        assert process.returncode == 0
    assert prose("Home") in (tmp_path / "out/llms-full.txt").read_text()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_crawl(server, tmp_path, how):
    server.serve({"/": app("Home", needs=["/started"], then="for (;;) {}")})
    with subprocess.Popen([*SITECRAWL, server.origin, "-o", tmp_path]) as process:
        wait_until(lambda: "/started" in server.targets)
        assert browsers_under(process)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
    _, alive = psutil.wait_procs(children, timeout=60)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
