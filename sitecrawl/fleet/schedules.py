"""Parses --schedule. Celery's crontab is not used: it needs both day fields to match, where cron needs either."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from celery.schedules import BaseSchedule, schedstate
from cronsim import CronSim, CronSimError
from pydantic import TypeAdapter, ValidationError

from sitecrawl.errors import UsageError
from sitecrawl.options.values import Seconds

_NICKNAMES = {"@hourly": "0 * * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
_NICKNAMES |= dict.fromkeys(("@daily", "@midnight"), "0 0 * * *") | dict.fromkeys(("@yearly", "@annually"), "0 0 1 1 *")
_FIELDS_IN_A_CRON_LINE = 5


class CronSchedule(BaseSchedule):  # type: ignore[misc]
    """A cron line, for Celery beat."""

    def __init__(self, line: str) -> None:
        super().__init__()
        self._line = _NICKNAMES.get(line, line)

    def after(self, moment: datetime) -> datetime:
        return next(CronSim(self._line, moment))

    def remaining_estimate(self, last_run_at: datetime) -> timedelta:
        now: datetime = self.now()
        return self.after(self.maybe_make_aware(last_run_at)) - now

    def is_due(self, last_run_at: datetime) -> Any:
        if (wait := self.remaining_estimate(last_run_at).total_seconds()) > 0:
            return schedstate(False, wait)
        return schedstate(True, self.remaining_estimate(self.now()).total_seconds())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CronSchedule) and other._line == self._line

    def __hash__(self) -> int:
        return hash(self._line)


def schedule_of(when: str) -> float | CronSchedule:
    """Raises UsageError."""
    with suppress(ValidationError):
        if (seconds := TypeAdapter(Seconds).validate_python(when)) > 0:
            return float(seconds)
    with suppress(CronSimError, StopIteration):
        is_a_nickname_or_a_line = len(when.split()) in (1, _FIELDS_IN_A_CRON_LINE)
        if is_a_nickname_or_a_line and CronSchedule(when).after(datetime.now().astimezone()):
            return CronSchedule(when)
    raise UsageError(f"Cannot use {when!r} as --schedule; give a cron line like '0 3 * * *', or an interval like 6h.")
