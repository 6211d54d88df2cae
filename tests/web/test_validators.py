import pytest

from sitecrawl.rules.fixed_times import real_date, trusted_conditions
from sitecrawl.web.headers import plain_validator

NOW = "2026-03-10T12:00:00+00:00"


@pytest.mark.parametrize(
    "headers",
    [
        [("Last-Modified", "Tue, 01 Jan 1980 00:00:01 GMT"), ("ETag", '"0cc175b9c0f1b6a831c399e269772661"')],
        [("Last-Modified", "Thu, 01 Jan 1970 00:00:01 GMT"), ("ETag", '"1-ca"')],
        [("Last-Modified", "Sat, 26 Oct 1985 08:15:00 GMT")],
        [("Last-Modified", "Sat, 01 Jan 2000 00:00:00 GMT")],
        [("ETag", 'W/"202-49773873e8"')],
        [("ETag", '"12cea601-ca"')],
    ],
)
def test_a_validator_made_from_a_build_tools_fixed_time_is_not_sent(headers):
    assert trusted_conditions(headers) == {}


def test_the_validators_of_an_old_file_are_sent():
    date, tag = "Mon, 03 Jun 1996 10:00:00 GMT", '"31b2b7a0-ca"'
    assert trusted_conditions([("Last-Modified", date), ("ETag", tag)]) == {
        "If-None-Match": tag,
        "If-Modified-Since": date,
    }


@pytest.mark.parametrize("date", ["1980-01-01", "1979-12-31T19:00:00-05:00", "2026-03-11", "2026-03-10T13:00:00+00:00"])
def test_a_placeholder_or_a_date_to_come_is_not_real(date):
    assert real_date(date, NOW) is None


@pytest.mark.parametrize("date", ["1996-06-03", "2026-01-01", "2026-03-10", "2026-03-10T13:00:00+02:00"])
def test_a_date_up_to_now_is_real(date):
    assert real_date(date, NOW) == date


@pytest.mark.parametrize(("tag", "plain"), [('W/"a1-gzip"', '"a1"'), ('"a1-br"', '"a1"'), ('"a1-b2"', '"a1-b2"')])
def test_only_the_marks_of_compression_leave_an_etag(tag, plain):
    assert plain_validator(tag) == plain


def test_apaches_etag_is_sent_with_and_without_its_coding():
    assert trusted_conditions([("ETag", '"a1-gzip"')]) == {"If-None-Match": '"a1-gzip", "a1"'}
