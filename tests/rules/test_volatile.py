import pytest

from sitecrawl.rules.volatile import without_volatile_text


@pytest.mark.parametrize(
    ("line", "is_a_change"),
    [
        ("Last updated on **Mar {}, 2026** by Pilot", False),
        ("© 202{0} Pilot. Page generated in 0.0{0} seconds.", False),
        ("Build: 9f{}ab12", False),
        ("![Chart](https://a.example/chart.0a1b2c3{0}.png) [Go](https://a.example/?nonce={0})", False),
        ("Prices updated on 1 May: Basic is ${}.", True),
        ("Updated on 1 May: Basic is ${}.", True),
        ("Breakfast is served from {}am.", True),
        ("Built on Python 3.{}.", True),
        ("Copyright lasts {}0 years.", True),
        ("```\nBuild: {}\n```", True),
    ],
)
def test_only_stamps_are_masked(line, is_a_change):
    assert (without_volatile_text(line.format(1), ()) != without_volatile_text(line.format(2), ())) == is_a_change


@pytest.mark.parametrize("line", ["Posted {} hours ago", "{}17 views", "Views: **1,20{}**", "Viewed {} times"])
def test_ages_and_view_counters_are_not_compared(line):
    assert without_volatile_text(line.format(3), []) == without_volatile_text(line.format(4), [])


def test_yesterday_is_an_age():
    assert without_volatile_text("Posted yesterday by Ann", []) == without_volatile_text("Posted 2 days ago by Ann", [])


@pytest.mark.parametrize(
    "line",
    [
        "{}17 crowns",
        "The plan allows {}00 views per month",
        "It has {} views of the sea",
        "Starter: {}0,000 page views",
        "| Visits | {}50 |",
        "Views: ${}",
    ],
)
def test_prices_and_limits_are(line):
    assert without_volatile_text(line.format(3), []) != without_volatile_text(line.format(4), [])
