"""The SDK's own client, over stdio or in memory."""

import asyncio
import json
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters
from support.command import target
from support.models import KEY, choosing
from support.pages import html, meta, moved, plain, prose, sitemap
from support.pdfs import pdf
from support.server import Answer, Server

from sitecrawl.mcp_server import build_server


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert not reply.is_error, reply.content
        assert len(reply.content[0].text.encode()) < 30_000
        return reply.structured_content

    async def pages(self, tool, **arguments):
        replies = [await self(tool, **arguments)]
        while cursor := replies[-1]["next_cursor"]:
            replies.append(await self(tool, **arguments | {"cursor": cursor}))
        return replies

    async def error(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert reply.is_error
        return reply.content[0].text


@pytest.fixture
def converse(tmp_path):
    async def run(talk, flags, env):
        arguments = ["-m", "sitecrawl", "mcp", "--root", str(tmp_path / "root"), *flags]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=env, cwd=tmp_path)
        ) as client:
            await talk(Agent(client))

    return lambda talk, flags=("--allow-private",), env=None: asyncio.run(run(talk, flags, env))


@pytest.fixture
def converse_here(tmp_path):
    """With a server in this process, which starts sooner and takes a time limit."""

    async def run(talk, limit):
        async with Client(build_server(tmp_path / "root", allow_private=True, call_seconds=limit)) as client:
            await talk(Agent(client))

    return lambda talk, limit=45: asyncio.run(run(talk, limit))


def held_back(answer, gate):
    return lambda seen: gate.wait(60) and answer


ENTRIES = {f"/news/{n}": "2026-01-01" for n in range(1500)}
ENTRIES |= {"/study/law-llb": "2026-02-01", "/study/law-llm": "2026-02-01", "/about": None}


def serve_sitemap(server, entries=ENTRIES):
    server.serve({"/map": sitemap(*((server.origin + path, date) for path, date in entries.items()))})
    return f"{server.origin}/map"


async def crawled(agent, server):
    site = (await agent("crawl_site", url=server.origin))["site"]
    assert (await agent("crawl_status", url=site, wait_seconds=50))["state"] == "done"
    return site


def test_a_long_sitemap_is_fetched_once_and_given_in_pages(server, converse):
    async def talk(agent):
        replies = await agent.pages("fetch_sitemap", url=serve_sitemap(server), groups={"study": "^/study"})
        assert [target(row["url"]) for reply in replies for row in reply["urls"]] == list(ENTRIES)
        assert replies[0].items() >= {"total": 1503, "ug_count": 1, "pg_count": 1, "unknown_count": 1501}.items()
        assert len(replies[-1]["split"]["study"]) == 2

    converse(talk)
    assert server.targets.count("/map") == 1


def test_calls_at_once_take_turns_at_the_host_s_pace(server, second_server, converse):
    async def talk(agent):
        chosen, analysis = await asyncio.gather(
            agent("fetch_sitemap", url=url, path_prefix="/study", use_llm=True, user_intent="law", degree_level="pg"),
            agent("analyze_sitemap", url=url),
        )
        assert [target(row["url"]) for row in chosen["urls"]] == ["/study/law-llm"]
        assert analysis["by_last_modified"] == {"2026-01": 1500, "2026-02": 2, "undated": 1}

    url = serve_sitemap(server)
    server.serve({"/robots.txt": plain("User-agent: *\nCrawl-delay: 1.5")})
    second_server.serve({"/chat/completions": choosing("law")})
    model = {"PROVIDER": "openai", "MODEL": "m", "API_KEY": KEY, "SITECRAWL_LLM_BASE_URL": second_server.origin}
    converse(talk, env=model)
    assert min(server.gaps) >= 1.5


def test_changes_are_detected_from_the_sitemap_s_dates(server, converse):
    async def talk(agent):
        url = serve_sitemap(server)
        assert (await agent("detect_changes", sitemap_url=url, key="../k"))["is_first_crawl"]
        later = ENTRIES | {"/news/1": "2026-03-01", "/new": None}
        del later["/news/2"]
        first, *rest = await agent.pages(
            "detect_changes", sitemap_url=serve_sitemap(server, later), university_key="../k"
        )
        expected = {"modified": "/news/1", "added": "/new", "removed": "/news/2", "undated": "/about"}
        assert {kind: target(*first[f"{kind}_urls"]) for kind in expected} == expected
        assert sum(len(reply["unchanged_urls"]) for reply in (first, *rest)) == 1500
        assert rest[-1]["summary"]["should_crawl"]
        assert not (await agent("detect_changes", sitemap_url=url, key="../k"))["summary"]["should_crawl"]

    converse(talk)


def test_a_crawled_site_is_listed_searched_and_read(server, converse):
    parts = "".join(f"<h2>Part {n}</h2><p>{prose(n, 400)}</p>" for n in range(30))
    server.serve({"/": html("Home", ["/long"]), "/long": html("Long", main=f"{parts}<h2>Reefing</h2><p>Shorten sail.")})

    async def talk(agent):
        site = await crawled(agent, server)
        assert [(row["site"], row["pages"]) for row in (await agent("list_sites"))["sites"]] == [(site, 2)]
        assert [page["title"] for page in (await agent("get_outline", site=server.origin))["pages"]] == ["Home", "Long"]
        [hit] = (await agent("search_site", site=site, query="shorten"))["hits"]
        part = await agent("read_page", url=hit["url"], section=hit["headings"][-1])
        assert part["untrusted_markdown"] == "## Reefing\n\nShorten sail."
        assert "untrusted" in part["notice"]
        whole = await agent.pages("read_page", url=hit["url"])
        assert "".join(reply["untrusted_markdown"] for reply in whole).count("## Part") == 30
        assert "Part 1" in await agent.error("read_page", url=hit["url"], section="none")

    converse(talk)


def test_a_read_only_server_searches_every_site_and_reads_an_anchor(server, crawl, converse, tmp_path):
    (tmp_path / "root").mkdir()
    for name in ("one", "two"):
        server.serve({"/": html("Home", main=f'<p>{prose(1)}</p><h2 id="{name}">Reefing</h2><p>Shorten sail.')})
        crawl(folder=str(tmp_path / "root" / name))

    async def talk(agent):
        tools = (await agent.client.list_tools()).tools
        assert [tool.name for tool in tools] == ["list_sites", "get_outline", "search_site", "read_page"]
        hits = (await agent.client.call_tool("search_site", {"query": "shorten"})).content[0].text
        assert {hit["anchor"] for hit in json.loads(hits)["hits"]} == {"one", "two"}
        part = (await agent.client.call_tool("read_page", {"url": f"{server.origin}/#two"})).content[0].text
        assert json.loads(part)["untrusted_markdown"] == "## Reefing\n\nShorten sail."

    converse(talk, flags=["--read-only"])


def test_a_listed_site_is_updated_in_its_folder_with_its_options(server, crawl, converse_here, tmp_path):
    server.serve({"/": html("Home", ["/kept", "/left"]), "/kept": html("Kept"), "/left": html("Left")})
    (tmp_path / "root").mkdir()
    crawl("--exclude", "left", folder=str(tmp_path / "root" / "mine"))

    async def talk(agent):
        assert await crawled(agent, server) == "mine"
        outline = await agent("get_outline", site="mine")
        assert sum(section["pages"] for section in outline["sections"]) == 2

    converse_here(talk)
    assert "/left" not in server.targets
    assert [folder.name for folder in (tmp_path / "root").iterdir()] == ["mine"]


def test_a_site_that_was_crawled_without_robots_txt_is_not_updated(server, crawl, converse_here, tmp_path):
    server.serve({"/": html("Home")})
    (tmp_path / "root").mkdir()
    crawl("--no-robots", folder=str(tmp_path / "root" / "mine"))
    server.log.clear()

    async def talk(agent):
        assert "robots.txt" in await agent.error("crawl_site", url=server.origin)

    converse_here(talk)
    assert server.targets == []


def test_a_second_crawl_gives_the_changes(server, converse):
    async def talk(agent):
        server.serve({"/": html("Home")})
        await crawled(agent, server)
        server.serve({"/": html("Home", main="<p>Short now.</p>")})
        assert (await agent("get_changes", site=await crawled(agent, server)))["counts"]["modified"] == 1

    converse(talk)


def test_each_part_of_a_site_is_crawled_into_a_folder_of_its_own(server, converse_here):
    server.serve({"/docs/": html("Docs"), "/blog/": html("Blog")})

    async def talk(agent):
        names = []
        for path in ("/docs/", "/blog/", "/blog/"):
            names.append((await agent("crawl_site", url=server.origin + path))["site"])
            assert (await agent("crawl_status", url=names[-1], wait_seconds=50))["state"] == "done"
        docs, blog, blog_again = names
        assert blog == blog_again == f"{docs}-2"
        assert (await agent("read_page", url=f"{server.origin}/docs/"))["title"] == "Docs"

    converse_here(talk)


def test_a_running_crawl_keeps_its_host_until_it_is_cancelled(server, converse):
    async def talk(agent):
        await agent("crawl_site", url=server.origin)
        assert "cancel_crawl" in await agent.error("fetch_sitemap", url=server.origin)
        assert (await agent("cancel_crawl", url=server.origin))["state"] == "cancelled"

    server.serve({"/robots.txt": plain("User-agent: *\nCrawl-delay: 30")})
    converse(talk)


def test_an_agent_reaches_no_private_address_and_no_local_file(server, converse, tmp_path):
    (tmp_path / "list.txt").write_text("https://a.example/secret")

    async def talk(agent):
        for url in (server.origin, server.origin.replace("127.0.0.1", "localhost")):
            assert "--allow-private" in await agent.error("fetch_sitemap", url=url)
        refusal = await agent.error("fetch_page", url=server.origin)
        assert refusal.endswith("); ask the user to start the MCP server with --allow-private.")
        await agent("crawl_site", url=server.origin)
        assert "private" in (await agent("crawl_status", url=server.origin, wait_seconds=50))["error"]
        for path in ("./list.txt", (tmp_path / "list.txt").as_uri()):
            assert "not a web address" in await agent.error("fetch_sitemap", url=path)
        assert "has not been crawled" in await agent.error("search_site", site="..", query="x")
        tools = (await agent.client.list_tools()).tools
        assert len(tools) == 13
        assert not {"robots", "output", "config"} & {name for tool in tools for name in tool.input_schema["properties"]}

    converse(talk, flags=())
    assert not server.log


def test_every_parameter_has_a_description(converse_here):
    async def talk(agent):
        for tool in (await agent.client.list_tools()).tools:
            for name, schema in tool.input_schema["properties"].items():
                assert schema.get("description"), f"{name} of {tool.name}"

    converse_here(talk)


def test_a_fetched_page_costs_only_its_own_requests_and_leaves_nothing(server, converse_here, tmp_path):
    parts = "".join(f"<h2>Part {n}</h2><p>{prose(n, 400)}</p>" for n in range(30))
    server.serve({"/old": moved("/long"), "/long": html("Long", ["/other"], main=parts)})

    async def talk(agent):
        replies = await agent.pages("fetch_page", url=f"{server.origin}/old")
        assert replies[1:]
        assert "".join(reply["untrusted_markdown"] for reply in replies).count("## Part") == 30

    converse_here(talk)
    assert server.targets == ["/robots.txt", "/old", "/long", "/.well-known/tdmrep.json"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("answers", "refusal"),
    [
        ({"/robots.txt": plain("User-agent: *\nDisallow: /a")}, "robots (robots.txt says Disallow: /a)"),
        ({"/a": html("A", head=meta("robots", "noindex"))}, "noindex ("),
        ({"/robots.txt": plain("User-agent: *\nContent-Signal: ai-input=no")}, "ai-opt-out ("),
    ],
    ids=["robots", "noindex", "ai-opt-out"],
)
def test_fetch_page_refuses_what_a_crawl_leaves_out(server, converse_here, answers, refusal):
    async def talk(agent):
        assert refusal in await agent.error("fetch_page", url=f"{server.origin}/a")

    server.serve({"/a": html("A")} | answers)
    converse_here(talk)


def test_fetch_page_reads_a_pdf(server, converse_here):
    async def talk(agent):
        page = await agent("fetch_page", url=f"{server.origin}/prices.pdf")
        assert page["title"] == "Prices"
        assert page["untrusted_markdown"] == "# Prices\n\nA mooring costs 40 pounds."

    server.serve({"/prices.pdf": Answer(pdf(["A mooring costs 40 pounds."], title="Prices"), kind="application/pdf")})
    converse_here(talk)


def test_fetch_page_reads_an_llms_txt_as_markdown(server, converse_here):
    async def talk(agent):
        page = await agent("fetch_page", url=f"{server.origin}/llms.txt")
        assert f"## Docs\n\n- [Tides]({server.origin}/tides.md): When they turn." in page["untrusted_markdown"]

    server.serve({"/llms.txt": plain("# Pilot\n\n> Charts.\n\n## Docs\n\n- [Tides](/tides.md): When they turn.\n")})
    converse_here(talk)


def test_fetch_page_follows_no_redirect_to_a_private_address(server, converse, tmp_path):
    async def talk(agent):
        assert "private or loopback" in await agent.error("fetch_page", url=public.origin)

    # To the MCP server and the processes that it starts, one loopback address seems public.
    patch = 'from sitecrawl.web import ip_addresses\nip_addresses.is_private = lambda address: address != "127.0.0.2"'
    (tmp_path / "sitecustomize.py").write_text(patch)
    with Server(host="127.0.0.2") as public:
        public.serve({"/": moved(f"{server.origin}/a")})
        converse(talk, flags=(), env={"PYTHONPATH": str(tmp_path)})
    assert "/" in public.targets
    assert not server.log


def test_a_redirect_does_not_lead_into_a_host_that_is_being_crawled(server, second_server, converse_here):
    async def talk(agent):
        await agent("crawl_site", url=second_server.origin)
        assert "cancel_crawl" in await agent.error("fetch_page", url=server.origin)

    server.serve({"/": moved(f"{second_server.origin}/a")})
    second_server.serve({"/robots.txt": plain("User-agent: *\nCrawl-delay: 30")})
    converse_here(talk)


def test_a_url_finds_its_crawl_whatever_the_folder_is_called(server, second_server, sitecrawl, converse_here):
    api = f"{second_server.origin}/api"
    server.serve({"/docs/": html("Docs", [api, "/docs/gone"]), "/blog/": html("Blog")})
    second_server.serve({"/api": html("Calls", main="<p>Shorten sail.</p>")})
    sitecrawl("crawl", f"{server.origin}/docs/", "-o", "root/manual", "--allow-host", api.split("/")[2])
    sitecrawl("crawl", f"{server.origin}/blog/", "-o", "root/news")

    async def talk(agent):
        [hit] = (await agent("search_site", site=f"{server.origin}/docs", query="shorten"))["hits"]
        urls = (hit["url"], f"{server.origin}/docs/", f"{server.origin}/blog")
        assert [(await agent("read_page", url=url))["title"] for url in urls] == ["Calls", "Docs", "Blog"]
        gone = await agent("explain_url", url=f"{server.origin}/docs/gone")
        assert gone["site"] == "manual"
        assert gone["explanation"]["Status"] == ["HTTP 404"]
        assert "manual, news" in await agent.error("get_outline", site=server.origin)

    converse_here(talk)


def test_a_slow_listing_sends_progress_and_gives_its_urls_so_far(server, converse_here):
    gate, reports = threading.Event(), []
    origin = server.origin
    server.serve({"/map": sitemap(f"{origin}/1.xml", f"{origin}/2.xml", root="sitemapindex")})
    server.serve({"/1.xml": sitemap(f"{origin}/a"), "/2.xml": held_back(sitemap(f"{origin}/b"), gate)})

    async def report(progress, total, message):
        reports.append(message)

    async def talk(agent):
        arguments = {"url": f"{origin}/map"}
        reply = (await agent.client.call_tool("fetch_sitemap", arguments, progress_callback=report)).structured_content
        while not reply["urls"]:
            reply = await agent("fetch_sitemap", **arguments, cursor=reply["next_cursor"])
        assert reports
        assert reply["unfinished"]
        gate.set()
        replies = [reply, *await agent.pages("fetch_sitemap", **arguments, cursor=reply["next_cursor"])]
        assert [target(row["url"]) for each in replies for row in each["urls"]] == ["/a", "/b"]
        assert not replies[-1]["unfinished"]

    converse_here(talk, limit=0.3)
    assert server.targets.count("/map") == 1


def test_unfinished_work_never_reads_as_an_empty_answer(server, converse_here):
    async def talk(agent):
        assert (await agent("detect_changes", sitemap_url=url, key="k"))["summary"]["should_crawl"]
        assert "call again with cursor" in await agent.error("analyze_sitemap", url=url)

    url = serve_sitemap(server)
    converse_here(talk, limit=0.01)


def test_the_history_waits_for_a_call_that_takes_the_answer(server, converse_here):
    async def talk(agent):
        assert (await agent("detect_changes", sitemap_url=url, key="k"))["unfinished"]
        # Another call for the same host ends only after that work has.
        other = await agent.pages("detect_changes", sitemap_url=url, university_key="k")
        assert other[-1]["is_first_crawl"]
        assert not (await agent("detect_changes", sitemap_url=url, key="k"))["unfinished"]

    url = serve_sitemap(server, {"/a": "2026-01-01"})
    converse_here(talk, limit=0.05)
    assert server.targets.count("/map") == 2
