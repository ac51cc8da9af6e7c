"""How much an item may ask of the owner: whether it is said at all, whether it may interrupt, and its score."""

from datetime import datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.loops import CONFIDENT
from hermes_proactive.model.people import Person
from hermes_proactive.rules.schedule import Schedule

LOW_TRUST = 0.6  # only drops take a sender below it
_BASE = {
    "reminder": 90,
    "meeting_changed": 85,
    "conflict": 75,
    "promise": 70,
    "reply_owed": 60,
    "meeting_prep": 55,
    "invite": 50,
    "occasion": 50,
    "waiting": 40,
    "week": 20,
}


def is_stranger(item: Item, person: Person | None) -> bool:
    return item.kind in LOOP_KINDS and not item.by_owner and not (person and person.known)


def is_muted(item: Item, person: Person | None) -> bool:
    """The owner's own promises, and changes to meetings that they accepted, are not from the muted sender."""
    return (
        item.kind in (*LOOP_KINDS, "invite") and not item.by_owner and bool(person and person.muted)
    )


def is_doubtful(item: Item) -> bool:
    return item.kind in LOOP_KINDS and item.confidence < CONFIDENT


def digest_only(item: Item, person: Person | None) -> str | None:
    """Why the item may not interrupt. A time that the owner chose for it overrides every reason."""
    if item.snooze and item.snooze.lane == "nudge":
        return None
    if is_stranger(item, person):
        return "stranger"
    if item.kind == "reply_owed" and not item.by_owner and person and person.weight < LOW_TRUST:
        return "low_trust"
    return "doubtful" if is_doubtful(item) else None


def days_ahead(item: Item, schedule: Schedule, now: datetime) -> int | None:
    """0 when it is due or starts today, negative when that has passed, None for an undated item."""
    moment = item.start or item.was
    if item.due:
        return (schedule.due_day(item.due) - schedule.day(now)).days
    return (
        (schedule.day(moment) - schedule.day(now)).days
        if moment and item.kind not in ("memory", "week")
        else None
    )


def score(
    item: Item, person: Person | None, weight: float, schedule: Schedule, now: datetime
) -> float:
    """Orders a message. It never opens a lane or raises a budget."""
    days = days_ahead(item, schedule, now)
    nearness = 0 if days is None else 20 if days < 0 else max(0, 40 - 10 * days)
    waited = min(
        10, max(0, (now - (item.found_at or item.opened_at)).days)
    )  # what is carried over rises
    trust = (
        (person.weight if person else 1.0) * weight * (0.5 if is_stranger(item, person) else 1.0)
    )
    return (_BASE.get(item.kind, 10) + nearness + waited) * item.confidence * trust
