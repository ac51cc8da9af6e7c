"""How finding an item again changes the stored one, and when an item runs out."""

from dataclasses import fields, replace
from datetime import date, datetime
from operator import attrgetter

from hermes_proactive.model.due import OwnDue
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Expiry
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.schedule import DAY, Schedule

# An open item keeps these fields when it is found again. The others are what its source shows.
_ITS_OWN = ("id", "number", "episode", "opened_at", "found_at", "state", "snooze")
_what_is_shown = attrgetter(*(one.name for one in fields(Item) if one.name not in _ITS_OWN))


def has_expired(item: Item, schedule: Schedule, now: datetime) -> bool:
    end = expiry(item, schedule)
    return end is not None and now >= end


def expiry(item: Item, schedule: Schedule) -> datetime | None:
    """When the item runs out, if ever. A snooze puts that off, but never outlasts an event."""
    end = _expiry_unsnoozed(item, schedule)
    if end is None or item.snooze is None or item.occurrences:
        return end
    after_snooze = item.snooze.until + DAY * schedule.settings.timing.reminder_days
    return max(end, after_snooze)


def _expiry_unsnoozed(item: Item, schedule: Schedule) -> datetime | None:
    timing = schedule.settings.timing
    if item.reminder and item.reminder.repeat:
        return None
    rule = item.kind.traits.expiry
    if rule == Expiry.AFTER_SILENCE and item.expires_at is None:
        last_day = schedule.working_days_from(_silent_since(item, schedule), timing.expiry_days)
        return schedule.at(last_day + DAY)
    if rule == Expiry.AFTER_ITS_TIME and item.happens_at:
        return item.happens_at + DAY * timing.reminder_days
    return item.expires_at


def _silent_since(loop: Item, schedule: Schedule) -> date:
    """The day from which a loop's time runs. A chaser after the deadline starts it again."""
    if loop.due is None:
        last_news = loop.last_at or loop.opened_at
        if loop.own_due:
            last_news = max(last_news, loop.own_due.set_at)
        return schedule.day(last_news)
    raised_on = schedule.day(loop.raised_at or loop.opened_at)
    return max(schedule.due_day(loop.due), raised_on)


def is_unchanged(stored: Item, found: Item) -> bool:
    """Whether an open item of the calendar is as it was, so that a merge would change nothing."""
    return _what_is_shown(stored) == _what_is_shown(found)


def merge(stored: Item | None, found: Item, now: datetime) -> Item | None:
    """What to store when `found` is seen to be open. None when nothing changes.

    Closed stays closed. Only a later message raises a loop anew, as a new episode. An item that
    merely went out of sight (its mail was moved, its series has a next date) comes back as it was,
    so nothing is said again.
    """
    if stored is None:
        return found
    if stored.own_due:
        found = with_own_due(found, stored.own_due)
    merged = _with_history(found, stored, now)
    if stored.is_open:
        merged = replace(merged, state=stored.state, snooze=stored.snooze)
        if merged == stored:
            return None
        return merged
    if _is_raised_anew(stored, found):
        return replace(
            merged,
            episode=stored.episode + 1,
            opened_at=found.raised_at or now,
            found_at=now,
        )
    if _went_out_of_sight(stored):
        return merged
    return None


def with_own_due(item: Item, own: OwnDue) -> Item:
    """An item as its mail shows it, with the owner's deadline unless later mail names another.

    By giving it a deadline the owner has also said that it is real, and still to be done.
    """
    is_later_mail = item.raised_at is not None and item.raised_at > own.set_at
    names_a_deadline = item.due != own.in_mail or item.step == Step.RESCHEDULED
    if is_later_mail and item.due and names_a_deadline:
        return item
    return replace(
        item,
        due=own.due,
        own_due=replace(own, in_mail=item.due),
        confidence=1.0,
        backlog=False,
        expires_at=None,
    )


def _with_history(found: Item, stored: Item, now: datetime) -> Item:
    """What the source shows now, with the identity and the past of the stored item."""
    opened_at = stored.opened_at
    if found.kind.traits.is_loop and stored.episode == 0:
        opened_at = found.opened_at  # older mail of the thread may have turned up
    found_at = stored.found_at
    if _times(found) != _times(stored):
        found_at = now
    return replace(
        found,
        id=stored.id,
        number=stored.number,
        episode=stored.episode,
        opened_at=opened_at,
        found_at=found_at,
    )


def _times(item: Item) -> tuple[object, ...]:
    return item.raised_at, item.due, item.happens_at


def _is_raised_anew(stored: Item, found: Item) -> bool:
    """Whether a closed item has come up again: in a later message, or at another time."""
    if found.raised_at is None or stored.raised_at is None or stored.closed_at is None:
        was_resolved = stored.state == ItemState.SETTLED and stored.closed_by == Actor.SOURCE
        return was_resolved and found.happens_at != stored.happens_at
    if stored.closed_by_hand and found.raised_at <= stored.closed_at:
        return False
    return found.raised_at > stored.raised_at


def _went_out_of_sight(stored: Item) -> bool:
    if stored.closed_by_hand:
        return False
    rests_on_mail = stored.kind.traits.is_loop or stored.errand is not None
    return stored.step == Step.GONE or not rests_on_mail
