import json

import pytest

from sitecrawl.web.graphql import only_reads


def reads(data):
    return only_reads(json.dumps(data).encode(), "application/json")


@pytest.mark.parametrize(
    "query",
    ["{ jugs { name } }", "query Q { ...F } fragment F on Query { mutation }", '# mutation\n{ a(b: "mutation {") }'],
)
def test_a_query_only_reads(query):
    assert reads({"query": query})
    assert reads([{"query": query}] * 2)
    assert only_reads(query.encode(), "application/graphql")


@pytest.mark.parametrize(
    "data",
    [
        {"query": "mutation { buy }"},
        {"query": "query A { jugs } mutation B { buy }", "operationName": "B"},
        {"query": "subscription { bids }"},
        [{"query": "{ jugs }"}, {"query": "mutation { buy }"}],
        {"extensions": {"persistedQuery": {"sha256Hash": "0a"}}},
        {"query": "blue jugs"},
        {"query": 7},
        [],
        "{ jugs }",
    ],
)
def test_anything_else_may_write(data):
    assert not reads(data)


@pytest.mark.parametrize("body", [b"query=%7Bjugs%7D", b"\xff", b'{"query": "mutation {buy}", "query": "{jugs}"}'])
def test_a_form_or_an_ambiguous_body_may_write(body):
    assert not only_reads(body, "application/json")
