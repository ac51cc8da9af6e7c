"""The owner's days: wall-clock times, working days and quiet hours. Every moment returned is in UTC."""

from datetime import UTC, date, datetime, time, timedelta

from hermes_proactive.model.due import Due
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.model import WEEKDAYS

DAY = timedelta(days=1)


def minutes(count: float) -> timedelta:
    return timedelta(minutes=count)


class Schedule:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.zone = settings.zone
        self._working = {WEEKDAYS.index(name) for name in settings.working_days}

    def day(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def at(self, day: date, clock: time = time()) -> datetime:
        """A time that a clock change skips comes that much later; one that it repeats is the first."""
        return datetime.combine(day, clock, self.zone).astimezone(UTC)

    def deadline(self, due: Due) -> datetime:
        return (
            due.at.astimezone(UTC)
            if due.at
            else self.at(due.day, self.settings.timing.default_deadline)
        )

    def due_day(self, due: Due) -> date:
        return self.day(due.at) if due.at else due.day

    def working_days_from(self, day: date, count: int) -> date:
        """`count` working days later, or earlier if negative."""
        step = DAY if count > 0 else -DAY
        for _ in range(abs(count)):
            day += step
            while day.weekday() not in self._working:
                day += step
        return day

    def working_days_between(self, first: date, last: date) -> int:
        return sum(
            (first + DAY * (n + 1)).weekday() in self._working for n in range((last - first).days)
        )

    def quiet_period(self, moment: datetime) -> tuple[datetime, datetime] | None:
        """The quiet hours that hold `moment`, else the next ones; None when they are turned off."""
        hours = self.settings.quiet_hours
        if hours.start == hours.end:
            return None
        day = self.day(moment) - DAY
        while True:
            end = max(self._readings(day + DAY if hours.end < hours.start else day, hours.end))
            if moment < end:
                return min(self._readings(day, hours.start)), end
            day += DAY

    # Where a clock change gives a time two readings, quiet hours take the one that makes them longer.
    def _readings(self, day: date, clock: time) -> list[datetime]:
        return [self.at(day, clock.replace(fold=fold)) for fold in (0, 1)]

    def quiet_until(self, moment: datetime) -> datetime | None:
        period = self.quiet_period(moment)
        return period[1] if period and period[0] <= moment else None
