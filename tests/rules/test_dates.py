import pytest

from sitecrawl.rules.dates import is_a_date, stamp_of, stands_for_a_date, without_dates

SITE = "https://a.example"


@pytest.mark.parametrize(
    ("line", "stamp"),
    [
        ("Last modified 3 May 2024", "Last modified <date>"),
        ("Last updated on **May 3, 2024** at 10:15 UTC by Ann Lee", "Last updated on <date> at"),
        (f"Last modified May 3, 2024: [Fix a typo (9f3ab12)]({SITE}/commit/9f3ab12)", "Last modified <date>"),
        ("Last modified 2024-05-03: Fix a typo (9f3ab12)", "Last modified <date>"),
        (f"Retrieved from <{SITE}/w?title=Knots&oldid=7>", "Retrieved from <link>"),
        (f"Source: [knots.py]({SITE}/blob/main/knots.py)", "Source <link>"),
    ],
)
def test_a_stamp_keeps_only_its_words(line, stamp):
    assert stamp_of(line) == stamp


@pytest.mark.parametrize(
    "line",
    [
        "Updated 3 May 2024: the valve can leak",
        "The regatta is on 3 May 2024",
        f"Source: [Harbour office]({SITE}/tides)",
        f"Fixed in commit [9f3ab12]({SITE}/commit/9f3ab12)",
    ],
)
def test_the_authors_line_is_no_stamp(line):
    assert stamp_of(line) is None


@pytest.mark.parametrize("text", ["3 May 2024", "Fri, May 3, 2024 10:15 am", "2024年5月3日", "03.05.24"])
def test_a_date_alone_is_a_date(text):
    assert is_a_date(text)


@pytest.mark.parametrize("text", ["Closed on 3 May 2024", "2024", "3.5"])
def test_a_sentence_or_a_number_is_no_date(text):
    assert not is_a_date(text)


@pytest.mark.parametrize("target", ["/2024/05/", "/2024/may/03/index.html", "/events?day=20240503"])
def test_a_calendars_url_stands_for_a_date(target):
    assert stands_for_a_date(SITE + target)


@pytest.mark.parametrize("target", ["/2024/05/knots", "/items/12024", "/events?id=202405031"])
def test_a_post_or_an_id_stands_for_no_date(target):
    assert not stands_for_a_date(SITE + target)


def test_only_numbers_that_belong_to_a_date_are_removed():
    assert without_dates("Friday 3rd of 2024 has 12 boats and 4711 oars", "en") == "of has 12 boats and 4711 oars"
