"""The turns of a repeating reminder.

A series is one item, whose time is that of its current turn. The current turn follows from the rule
and the clock alone, so missed turns make one, and a new zone or a corrected clock needs no repair.
"""

from calendar import monthrange
from dataclasses import replace
from datetime import date, datetime

from hermes_proactive.model.items import Item, ItemState
from hermes_proactive.model.repeats import Repeat, Unit
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

DONE_EARLY = minutes(120)  # this near a turn, `done` means that turn as well as the one before
_MONTHS_IN = {Unit.MONTH: 1, Unit.YEAR: 12}


def falls_on(repeat: Repeat, day: date) -> bool:
    """Whether the series has a turn on a day."""
    first = repeat.first
    if day < first:
        return False
    if repeat.unit == Unit.DAY:
        return (day - first).days % repeat.every == 0
    if repeat.unit == Unit.WEEK:
        weeks = ((day - first).days + first.weekday()) // 7
        return day.weekday() in repeat.weekdays and weeks % repeat.every == 0

    months = 12 * (day.year - first.year) + day.month - first.month
    _, days_in_month = monthrange(day.year, day.month)
    is_the_day = day.day == min(repeat.month_day, days_in_month)
    return is_the_day and months % (repeat.every * _MONTHS_IN[repeat.unit]) == 0


def is_open_on(repeat: Repeat, day: date) -> bool:
    """Whether the series has a turn on a day that the owner has not ended."""
    return day >= _first_open_day(repeat) and falls_on(repeat, day)


def turn_after(repeat: Repeat, moment: datetime, schedule: Schedule) -> datetime:
    """The first open turn after a moment."""
    day = max(schedule.day(moment), _first_open_day(repeat))
    while not falls_on(repeat, day) or schedule.at(day, repeat.clock) <= moment:
        day += DAY
    return schedule.at(day, repeat.clock)


def current_turn(repeat: Repeat, schedule: Schedule, now: datetime) -> datetime:
    """The latest turn that has come or, if that was ended, the next."""
    day = schedule.day(now)
    while day >= _first_open_day(repeat):
        if falls_on(repeat, day) and schedule.at(day, repeat.clock) <= now:
            return schedule.at(day, repeat.clock)
        day -= DAY
    return turn_after(repeat, now, schedule)


def at_current_turn(item: Item, schedule: Schedule, now: datetime) -> Item:
    """A repeating reminder as it stands now. A snooze that has run out ends with its turn."""
    if item.reminder is None or item.reminder.repeat is None:
        return item
    turn = current_turn(item.reminder.repeat, schedule, now)
    if turn == item.reminder.at:
        return item
    moved = replace(item, reminder=replace(item.reminder, at=turn))
    if item.snooze and item.snooze.until <= turn <= now:
        return replace(moved, state=ItemState.OPEN, snooze=None)
    return moved


def with_turn_ended(item: Item, schedule: Schedule, now: datetime) -> Item:
    """A repeating reminder after `done`. Said twice in a day, that ends no turn of another day."""
    assert item.reminder is not None
    repeat = item.reminder.repeat
    assert repeat is not None

    turn = current_turn(repeat, schedule, now + DONE_EARLY)
    today = schedule.day(now)
    if repeat.done_on != today or schedule.day(turn) <= today:
        repeat = replace(repeat, done_through=schedule.day(turn), done_on=today)
    reminder = replace(item.reminder, repeat=repeat, at=current_turn(repeat, schedule, now))
    return replace(item, reminder=reminder, state=ItemState.OPEN, snooze=None)


def _first_open_day(repeat: Repeat) -> date:
    if repeat.done_through:
        return repeat.done_through + DAY
    return repeat.first
