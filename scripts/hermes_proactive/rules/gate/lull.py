"""For how long a plan stays true, if nothing happens but that time passes.

An idle gate still looks every quarter of an hour, to keep track of the clock. During a lull that
is all that it does, so its cost does not depend on how much is open.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.rules.gate.view import Plan, View
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.calendar import FOUND_EARLY
from hermes_proactive.rules.situations.lifecycle import expiry

LONGEST_LULL = timedelta(hours=6)  # the safety net under whatever should have woken the gate


def lull_ends(
    view: View, plan: Plan, events: Sequence[Event], schedule: Schedule, now: datetime
) -> datetime | None:
    """The first moment at which a pass may come out differently. None if any may."""
    if plan.messages or plan.has_pressing or view.stale or view.catching_up:
        return None
    midnight = schedule.at(schedule.day(now) + DAY)
    moments = [now + LONGEST_LULL, midnight, *plan.closing_times]
    for item in view.items:
        moments.extend(_moments_of_item(item, view, schedule))
    for event in events:
        moments.extend(_moments_of_event(event, schedule))
    first_ahead = min(moment for moment in moments if moment > now)
    return min(first_ahead, plan.wake_at)


def _moments_of_item(item: Item, view: View, schedule: Schedule) -> Iterator[datetime]:
    """When it runs out, when its snooze does, and when the time to answer it does."""
    end = expiry(item, schedule)
    if end:
        yield end
    if item.snooze:
        yield item.snooze.until
    time_to_answer = DAY * schedule.settings.timing.reminder_days
    for mark in view.marks_of(item):
        yield mark.at + time_to_answer


def _moments_of_event(event: Event, schedule: Schedule) -> Iterator[datetime]:
    """When it comes into view as a meeting to prepare for, begins and ends."""
    yield event.start - minutes(schedule.settings.timing.prep_minutes) - FOUND_EARLY
    yield event.start
    yield event.end
