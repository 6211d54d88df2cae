from datetime import UTC, datetime

import pytest

from sitecrawl.errors import UsageError
from sitecrawl.fleet.schedules import schedule_of

MONDAY = datetime(2026, 3, 2, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "day"),
    [("0 3 20 * 5", 6), ("0 3 4 * 5", 4), ("0 3 * * 7", 8), ("0 3 * * 0", 8), ("0 3 * * 1-1", 9), ("@daily", 3)],
)
def test_a_line_means_what_it_means_to_cron(line, day):
    assert schedule_of(line).after(MONDAY).day == day


def test_it_is_due_once_its_time_has_passed():
    schedule = schedule_of("0 3 1 1 *")
    assert schedule.is_due(datetime(2020, 1, 2, tzinfo=UTC)).is_due
    assert not schedule.is_due(datetime.now(UTC)).is_due


@pytest.mark.parametrize("line", ["0 3 * *", "61 * * * *", "0 0 31 2 *", "soon"])
def test_a_line_that_never_fires_is_refused(line):
    with pytest.raises(UsageError, match="cron line"):
        schedule_of(line)
