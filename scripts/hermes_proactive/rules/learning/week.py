"""The figures of the weekly account."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane, Posting
from hermes_proactive.rules.learning.trust import is_done
from hermes_proactive.rules.schedule import DAY, Schedule

_COUNTED_LANES = (Lane.DIGEST, Lane.NUDGE, Lane.URGENT)


class Counts(NamedTuple):
    """One week's figures. The phrases use these names."""

    kept: int  # promises
    slipped: int  # promises still open at the end of their due day
    spoke: int  # messages
    useful: int  # messages with an item that was then done or snoozed


def monday_of(day: date) -> date:
    return day - DAY * day.weekday()


def count_week(
    monday: date, items: Sequence[Item], postings: Iterable[Posting], schedule: Schedule
) -> Counts:
    """The figures of the seven days before `monday`. `postings` begin with those days."""
    start = schedule.at(monday - 7 * DAY)
    end = schedule.at(monday)
    kept, slipped = _count_promises(items, start, end, schedule)
    spoke, useful = _count_messages(items, postings, end)
    return Counts(kept=kept, slipped=slipped, spoke=spoke, useful=useful)


def _count_promises(
    items: Sequence[Item], start: datetime, end: datetime, schedule: Schedule
) -> tuple[int, int]:
    kept = 0
    slipped = 0
    for item in items:
        if item.kind != Kind.PROMISE or not (item.is_open or is_done(item)):
            continue
        missed_at = _missed_at(item, schedule)
        if missed_at:
            if start < missed_at <= end:
                slipped += 1
        elif item.closed_at and start <= item.closed_at < end:
            kept += 1
    return kept, slipped


def _missed_at(promise: Item, schedule: Schedule) -> datetime | None:
    """The end of a promise's due day, unless it was closed before that."""
    if promise.due is None:
        return None
    end_of_day = schedule.at(schedule.due_day(promise.due) + DAY)
    if promise.closed_at and promise.closed_at < end_of_day:
        return None
    return end_of_day


def _count_messages(
    items: Sequence[Item], postings: Iterable[Posting], end: datetime
) -> tuple[int, int]:
    """A digest that held only an earlier weekly account does not count."""
    accounts = {item.id for item in items if item.kind == Kind.WEEK}
    acted_on = {item.id for item in items if item.snooze or is_done(item)}
    spoke = 0
    useful = 0
    for posting in postings:
        if posting.at >= end or posting.message.lane not in _COUNTED_LANES:
            continue
        told = {entry.item for entry in posting.message.entries} - accounts
        if told:
            spoke += 1
        if told & acted_on:
            useful += 1
    return spoke, useful
