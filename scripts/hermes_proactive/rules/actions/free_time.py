"""What a time would run into, and which times are free."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.rules.schedule import Schedule

DAY_STARTS = time(9)
DAY_ENDS = time(18)
STEP = timedelta(minutes=30)
STEPS_A_DAY = 18
WORKING_DAYS_BEFORE = 3
WORKING_DAYS_AFTER = 7
OFFERS = 3


def overlapping(events: Sequence[Event], start: datetime, end: datetime) -> tuple[Event, ...]:
    """The events that take some of the time from `start` to `end`."""
    return tuple(event for event in events if event.start < end and start < event.end)


def free_times(
    near: datetime, length: timedelta, busy: Sequence[Event], schedule: Schedule, now: datetime
) -> list[datetime]:
    """A few free starts in office hours: first on the day of `near`, then on working days."""
    wanted_day = schedule.day(near)
    offsets = range(-WORKING_DAYS_BEFORE, WORKING_DAYS_AFTER + 1)
    days = {schedule.working_days_from(wanted_day, offset) for offset in offsets}
    starts: list[datetime] = []
    for day in days:
        starts.extend(start for start in _starts_on(day, length, schedule) if start > now)

    def distance(start: datetime) -> tuple[bool, timedelta, datetime]:
        return schedule.day(start) != wanted_day, abs(start - near), start

    offered: list[datetime] = []
    for start in sorted(starts, key=distance):
        overlaps_an_offer = any(abs(start - other) < length for other in offered)
        if not (overlaps_an_offer or overlapping(busy, start, start + length)):
            offered.append(start)
    return sorted(offered[:OFFERS])


def _starts_on(day: date, length: timedelta, schedule: Schedule) -> Iterator[datetime]:
    first = schedule.at(day, DAY_STARTS)
    last = schedule.at(day, DAY_ENDS) - length
    for count in range(STEPS_A_DAY):
        start = first + count * STEP
        if start <= last:
            yield start
