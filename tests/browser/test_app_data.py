"""Apps that get their data by script: what is sent for them, and what is published when it fails."""

import json

import pytest
from support.pages import html, prose
from support.server import Answer

APOLOGY = "<p>Wir konnten den Inhalt nicht laden.</p>"
TEXT = f"<p>{prose('data', 150)}</p>"


def app(url, body=None, text=""):
    """It shows `text`, and then the answer or an apology."""
    how = json.dumps({} if body is None else {"method": "POST", "body": json.dumps(body)})
    script = f"""fetch("{url}", {how}).then(r => r.ok ? r.text() : Promise.reject()).catch(() => "{APOLOGY}")
        .then(more => root.innerHTML = "<h1>Glazes</h1>{text}" + more)"""
    first = f"root.innerHTML = '<h1>Glazes</h1>{text}';" if text else ""
    return Answer(f'<!doctype html><title>Glazes</title><main id="root"></main><script>{first}{script}</script>')


def serve(server, page):
    server.serve({"/": html("Home", ["/glazes"]), "/glazes": page, "/api": Answer(TEXT)})


def test_a_graphql_query_is_sent(server, crawl):
    serve(server, app("/api", {"query": "{ glazes }"}))
    assert prose("data", 150) in crawl().text("llms-full.txt")


def test_a_mutation_is_not_sent_and_the_flag_is_named(server, crawl):
    serve(server, app("/api", {"query": "mutation { fire }"}))
    result = crawl()
    assert "/api" not in server.targets
    assert result.outcomes["/glazes"] == "needs-js"
    assert f"POST {server.origin}/api" in result.stderr
    assert "--allow-post" in result.stderr
    assert "--js always" not in result.stderr


def test_allow_post_lets_another_post_through(server, crawl):
    serve(server, app("/api", {"page": 1}))
    assert prose("data", 150) in crawl("--allow-post", "^/api$").text("llms-full.txt")


def test_a_query_obeys_robots_txt(server, crawl):
    serve(server, app("/api", {"query": "{ glazes }"}))
    server.serve({"/robots.txt": Answer("User-agent: *\nDisallow: /api", kind="text/plain")})
    assert "robots.txt" in crawl().records("urls.jsonl")["/glazes"]["detail"]
    assert "/api" not in server.targets


def test_when_the_api_is_down_the_last_good_copy_holds(server, crawl):
    serve(server, app("/api"))
    crawl()
    server.serve({"/api": Answer("", 500)})
    result = crawl()
    assert prose("data", 150) in result.text("llms-full.txt")
    assert f"{server.origin}/api" in result.records("urls.jsonl")["/glazes"]["detail"]


def test_a_script_that_was_refused_as_busy_is_asked_for_again(server, crawl):
    shell = Answer('<!doctype html><title>Glazes</title><main id="root"></main><script src="/app.js"></script>')
    script = Answer(f"root.innerHTML = '<h1>Glazes</h1>{TEXT}'", kind="text/javascript")
    busy = Answer("", 429, headers=[("Retry-After", "0")])
    server.serve({"/": html("Home", ["/first", "/way"]), "/way": html("Way", ["/later"])})
    server.serve({"/first": shell, "/later": shell})
    server.serve({"/app.js": lambda _: script if "/later" in server.targets else busy})
    assert crawl().outcomes["/later"] == "published"


def test_a_long_page_is_published_without_the_apology_of_one_part(server, crawl):
    serve(server, app("/comments", {"page": 1}, text=TEXT))
    result = crawl()
    assert prose("data", 150) in result.text("llms-full.txt")
    assert "konnten" not in result.text("llms-full.txt")
    assert "/comments" in result.stderr


@pytest.mark.parametrize(
    "beacon",
    [
        "fetch('/hit', {method: 'POST'}).catch(() => {})",
        "const hit = new XMLHttpRequest(); hit.open('POST', '/hit', false); try { hit.send() } catch {}",
    ],
    ids=["fetch", "synchronous"],
)
def test_a_refused_beacon_costs_a_short_page_nothing(server, crawl, beacon):
    draw = "root.innerHTML = '<h1>Hours</h1><p>We are open on all weekdays, from nine in the morning.</p>'"
    serve(server, Answer(f'<!doctype html><main id="root"></main><script>{beacon}; {draw}</script>'))
    result = crawl()
    assert result.outcomes["/glazes"] == "published"
    assert "/hit" not in result.stderr


@pytest.mark.parametrize(("cache_control", "requests"), [("max-age=600", 1), ("no-store", 3)])
def test_data_that_pages_share_is_fetched_once_if_it_may_be_kept(server, crawl, cache_control, requests):
    site = {f"/{name}": app("/api", text=f"<p>{prose(name)}</p>") for name in "abc"}
    server.serve({"/": html("Home", site), **site, "/api": Answer(TEXT, headers=[("Cache-Control", cache_control)])})
    crawl()
    assert server.targets.count("/api") == requests


def test_a_start_page_whose_menu_a_script_inserts_is_rendered(server, crawl):
    script = """<nav id=menu></nav><script>menu.innerHTML = '<a href="/fees">Fees</a>'</script>"""
    server.serve({"/": html("Home", head=script), "/fees": html("Fees")})
    assert crawl().sitemap == ["/", "/fees"]
