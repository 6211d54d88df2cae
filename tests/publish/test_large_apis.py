"""A reference that fits nothing whole is offered by its tags."""

import json

from support.pages import prose
from support.server import Answer


def serve(server, operations):
    paths = {
        f"/{tag}/{n}": {"get": {"tags": [tag], "operationId": f"{tag}-{n}", "description": prose(f"{tag}{n}", 300)}}
        for tag in ("boats", "tides", "berths")
        for n in range(operations)
    }
    description = {"openapi": "3.1.0", "info": {"title": "Harbour"}, "paths": paths}
    server.serve({"/api.json": Answer(json.dumps(description), kind="application/json")})


def test_a_large_api_is_listed_cut_and_read_by_its_tags(server, crawl, sitecrawl):
    serve(server, 40)
    result = crawl("--small-tokens", "30000", "--pages", start="/api.json")
    assert "- [Harbour: tides](index.md#tag/tides): 40 operations." in result.text("llms.txt")
    assert '## <a id="tag/tides"></a>tides' in result.text("index.md")
    small = result.text("llms-small.txt")
    assert small.count("### `GET /boats/") == 40
    assert "Left out of this reference: tides, berths, the schemas." in small
    assert sitecrawl("read", "out", "/api.json#tag/tides").stdout.count("### `GET") == 40
    assert sitecrawl("read", "out", "/api.json#tides-7").stdout.startswith("### `GET /tides/7`")
    assert "#tides-7" in sitecrawl("search", "out", "GET /tides/7", "--limit", "1").stdout


def test_a_small_api_is_one_line(server, crawl):
    serve(server, 2)
    assert "#tag/" not in crawl(start="/api.json").text("llms.txt")
