"""The owner's days: wall-clock times, working days and quiet hours.

Every moment returned is in UTC.
"""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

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
        while moment >= self._quiet_end(day):
            day += DAY
        start = min(self._both_readings(day, hours.start))
        return Period(start, self._quiet_end(day))

    def quiet_until(self, moment: datetime) -> datetime | None:
        """The end of the quiet hours that hold `moment`. None outside them."""
        period = self.quiet_period(moment)
        if period and period.start <= moment:
            return period.end
        return None

    def _quiet_end(self, day: date) -> datetime:
        """The end of the quiet hours that begin on `day`."""
        hours = self.settings.quiet_hours
        if hours.end < hours.start:
            day += DAY
        return max(self._both_readings(day, hours.end))

    def _both_readings(self, day: date, clock: time) -> tuple[datetime, datetime]:
        """Of a time's two readings at a clock change, quiet hours take the one that adds."""
        first = self.at(day, clock.replace(fold=0))
        second = self.at(day, clock.replace(fold=1))
        return first, second
