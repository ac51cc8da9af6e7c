"""The owner's days: wall-clock times, working days and quiet hours.

Every moment returned is in UTC.
"""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hermes_proactive.model.due import DayPart, Due
from hermes_proactive.model.settings import Settings

DAY = timedelta(days=1)

# When a part of the day is over. The afternoon ends with the working day, which is a setting.
END_OF_PART = {
    DayPart.FIRST_THING: time(9),
    DayPart.MORNING: time(12),
    DayPart.MIDDAY: time(13),
    DayPart.EVENING: time(21),
}


@lru_cache
def minutes(count: float) -> timedelta:
    return timedelta(minutes=count)


class Period(NamedTuple):
    start: datetime
    end: datetime  # exclusive


class Schedule:
    """Turns the owner's settings into moments and days."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.zone = settings.zone
        self._workdays = settings.workdays

    def day(self, moment: datetime) -> date:
        """The owner's date at a moment."""
        return moment.astimezone(self.zone).date()

    def at(self, day: date, clock: time = time()) -> datetime:
        """The moment of a wall-clock time, by default midnight.

        A time that a clock change skips comes that much later. One that it repeats is the first.
        """
        return datetime.combine(day, clock, self.zone).astimezone(UTC)

    def digest_time(self, day: date) -> datetime:
        return self.at(day, self.settings.digest.at)

    def deadline(self, due: Due) -> datetime:
        """When something is due. Without `due.at` it is our guess, and is never said."""
        if due.at:
            return due.at.astimezone(UTC)
        if due.part in END_OF_PART:
            return self.at(due.day, END_OF_PART[due.part])
        return self.at(due.day, self.settings.timing.default_deadline)

    def due_day(self, due: Due) -> date:
        """The owner's date of a deadline, which may not be the date of whoever set it."""
        if due.at:
            return self.day(due.at)
        return due.day

    def is_working_day(self, day: date) -> bool:
        return day in self._workdays

    def working_days_from(self, day: date, count: int) -> date:
        """The day `count` working days later, or earlier if `count` is negative."""
        return self._workdays.after(day, count)

    def working_days_between(self, first: date, last: date) -> int:
        """How many working days come after `first`, up to and including `last`."""
        return self._workdays.between(first, last)

    def quiet_period(self, moment: datetime) -> Period | None:
        """The quiet hours that hold `moment`, else the next ones. None when they are turned off."""
        hours = self.settings.quiet_hours
        if hours.start == hours.end:
            return None
        day = self.day(moment) - DAY
        while True:
            period = _quiet_hours_from(day, hours.start, hours.end, self.zone)
            if moment < period.end:
                return period
            day += DAY

    def quiet_until(self, moment: datetime) -> datetime | None:
        """The end of the quiet hours that hold `moment`. None outside them."""
        period = self.quiet_period(moment)
        if period and period.start <= moment:
            return period.end
        return None


@lru_cache  # the gate asks about the same few nights for every dated item
def _quiet_hours_from(day: date, start: time, end: time, zone: ZoneInfo) -> Period:
    """The quiet hours that begin on a day. At a clock change they take the reading that adds."""
    last_day = day
    if end < start:
        last_day += DAY
    return Period(min(_both_readings(day, start, zone)), max(_both_readings(last_day, end, zone)))


def _both_readings(day: date, clock: time, zone: ZoneInfo) -> list[datetime]:
    moment = datetime.combine(day, clock, zone)
    return [moment.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]
