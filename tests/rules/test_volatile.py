import pytest

from sitecrawl.rules.volatile import reads_the_same, self_changing_spots


def is_a_change(line, spots=()):
    return not reads_the_same(line.format(3), line.format(4), (), spots)


@pytest.mark.parametrize(
    "line",
    [
        "Posted {} hours ago",
        "Erstellt vor {} Minuten",
        "il y a {} jours",
        "{}天前",
        "{} дня назад",
        "### comment:1 by alex, [vor {} Wochen](https://a.example/timeline)",
        "Ann · {} days ago · Repairs",
        "{}17 views",
        "Views: **1,20{}**",
        "Viewed {} times",
        "{}17 Aufrufe",
        "![Chart](https://a.example/chart.0a1b2c3{0}.png) [Go](https://a.example/?nonce={0})",
        "![Jug](https://a.example/_next/image?url=%2Fjug.png&w=1080&dpl=dpl_7Gw5ZMBpQA8h9GF83{}KGp7nw)",
    ],
)
def test_an_age_a_counter_or_a_token_is_no_change(line):
    assert not is_a_change(line)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Posted yesterday by Ann", "Posted 2 days ago by Ann"),
        ("vor einer Stunde", "vor 2 Tagen"),
    ],
)
def test_an_age_may_change_its_form(old, new):
    assert reads_the_same(old, new, ())


@pytest.mark.parametrize(
    "line",
    [
        "Rows are deleted if they were written {} days ago or more.",
        "Logs from {} days ago expire.",
        "Ships in {} days",
        "Reply {}, 2 days ago",
        "Prices updated on 1 May 2025: Basic is ${}.",
        "Breakfast is served from {}am.",
        "Built on Python 3.{}.",
        "```\n{} days ago\n```",
        "{}17 crowns",
        "The plan allows {}00 views per month",
        "It has {} views of the sea",
        "Starter: {}0,000 page views",
        "| Visits | {}50 |",
        "Views: ${}",
        "[Film](https://video.example/watch?v=dQw4w9WgXc{})",
        "[Form](https://docs.example/open?id=1BxiMVs0XRA5nFMdKvBd{}jgmUUqptlbs)",
        "[The thread](https://a.example/viewtopic.php?t=1{})",
        "Build: 9f{}ab12",
        "Revised {} March 2026",
    ],
)
def test_anything_else_is_a_change(line):
    assert is_a_change(line)


@pytest.mark.parametrize(
    ("line", "changes_by_itself"),
    [
        ("Build: 9f{}ab12", True),
        ("Last updated on **Mar {}, 2026** by Pilot", True),
        ("Page made in 0.0{} seconds.", True),
        ("It is now 10:15:0{}.", True),
        ("Open port {}443.", False),
        ("Price: {}.50", False),
    ],
)
def test_only_a_token_a_clock_or_a_timer_on_many_pages_changes_by_itself(line, changes_by_itself):
    spots = self_changing_spots([(line.format(3), line.format(4))] * 5)
    assert is_a_change(line, spots) != changes_by_itself


def test_a_counter_in_code_is_a_change_also_after_a_shorter_fence():
    code = "````markdown\n```\n{} views\n```\n````"
    assert not reads_the_same(code.format(3), code.format(4), ())


def test_a_counter_after_code_that_holds_a_fence_is_no_change():
    page = "````markdown\n```\n````\n\n{} views"
    assert reads_the_same(page.format(3), page.format(4), ())
