import pytest

from sitecrawl.web.freshness import seconds_fresh

NOW = "Thu, 01 Jan 2026 10:00:00 GMT"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"cache-control": "private, Max-Age=600", "age": "100"}, 500),
        ({"expires": "Thu, 01 Jan 2026 10:01:00 GMT", "date": NOW}, 60),
        ({"expires": "0", "date": NOW}, 0),
        ({"cache-control": "max-age=600, no-cache"}, 0),
        ({"cache-control": "no-store"}, 0),
        ({"vary": "*"}, 0),
        ({}, 3600),
    ],
)
def test_freshness(headers, seconds):
    assert seconds_fresh(200, headers) == seconds


def test_an_error_is_never_fresh():
    assert seconds_fresh(503, {"cache-control": "max-age=600"}) == 0
