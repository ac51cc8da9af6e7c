"""How a new sighting changes a stored item, and when an item runs out."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.rules.schedule import DAY, Schedule

GONE = "gone"  # the step of an item whose mail or event disappeared


def expiry(item: Item, schedule: Schedule) -> datetime | None:
    timing = schedule.settings.timing
    if item.kind in LOOP_KINDS:
        # A chaser after the deadline starts the count again.
        last = schedule.day(item.last_at or item.opened_at)
        if item.due:
            last = max(schedule.due_day(item.due), schedule.day(item.raised_at or item.opened_at))
        end = schedule.at(schedule.working_days_from(last, timing.expiry_days) + DAY)
    elif item.kind == "reminder" and item.start:
        end = item.start + DAY * timing.reminder_days
    elif item.end and not item.events:
        end = item.end
    else:
        return item.end  # a snooze does not outlast an event
    return max(end, item.snooze.until + DAY * timing.reminder_days) if item.snooze else end


def has_expired(item: Item, schedule: Schedule, now: datetime) -> bool:
    end = expiry(item, schedule)
    return end is not None and now >= end


def _raised_anew(stored: Item, found: Item) -> bool:
    if found.raised_at is None or stored.raised_at is None or stored.closed_at is None:
        return (
            stored.state == "settled"
            and stored.closed_by == "source"
            and found.start != stored.start
        )
    return found.raised_at > (
        max(stored.raised_at, stored.closed_at) if stored.closed_by_hand else stored.raised_at
    )


def merge(stored: Item | None, found: Item, now: datetime) -> Item | None:
    """What to store when `found` is seen to be open; None when nothing changes.

    Closed stays closed. Only a later message raises a loop anew, as a new episode. An item that merely went out
    of sight (its mail was moved, its series has a next date) comes back as it was, so nothing is said again.
    """
    if stored is None:
        return found
    moved = (found.raised_at, found.due, found.start) != (
        stored.raised_at,
        stored.due,
        stored.start,
    )
    merged = replace(
        found,
        id=stored.id,
        number=stored.number,
        episode=stored.episode,
        cutoff=stored.cutoff,
        opened_at=found.opened_at
        if found.kind in LOOP_KINDS and not stored.episode
        else stored.opened_at,
        found_at=now if moved else stored.found_at,
    )
    if stored.is_open:
        merged = replace(merged, state=stored.state, snooze=stored.snooze)
        return None if merged == stored else merged
    if _raised_anew(stored, found):
        return replace(
            merged, episode=stored.episode + 1, opened_at=found.raised_at or now, found_at=now
        )
    out_of_sight = stored.step == GONE or found.kind not in LOOP_KINDS
    return merged if out_of_sight and not stored.closed_by_hand else None
