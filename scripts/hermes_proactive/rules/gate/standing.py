"""How much an item may ask of the owner: to be said at all, to interrupt, and in what order."""

from datetime import datetime

from hermes_proactive.model.decisions import Reason
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.people import Person
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.confidence import is_doubtful

LOW_TRUST = 0.6  # only drops take a sender below it
STRANGER_TRUST = 0.5

# What an item's date adds to its score.
POINTS_TODAY = 40
POINTS_LESS_A_DAY = 10
POINTS_OVERDUE = 20
MOST_POINTS_FOR_WAITING = 10  # one a day, so that what is carried over rises


def is_stranger(item: Item, person: Person | None) -> bool:
    """Whether a loop was raised by somebody whom the owner has never written to."""
    if not item.kind.traits.is_loop or item.by_owner:
        return False
    return item.forged or person is None or not (person.known or person.is_priority)


def is_muted(item: Item, person: Person | None) -> bool:
    """Whether the item comes from a muted sender. The owner's own words never do."""
    if not item.kind.traits.can_be_muted or item.by_owner:
        return False
    return person is not None and person.muted


def digest_only(item: Item, person: Person | None) -> Reason | None:
    """Why the item may not interrupt. A time that the owner chose overrides every reason."""
    if item.snooze and item.snooze.lane == Lane.NUDGE:
        return None
    if item.own_due and item.due:
        return None
    if item.forged:
        return Reason.FORGED
    if is_stranger(item, person):
        return Reason.STRANGER
    if _is_usually_dropped(item, person):
        return Reason.LOW_TRUST
    if is_doubtful(item, person):
        return Reason.DOUBTFUL
    return None


def _is_usually_dropped(item: Item, person: Person | None) -> bool:
    if item.kind != Kind.REPLY_OWED or item.by_owner:
        return False
    return person is not None and person.weight < LOW_TRUST and not person.is_priority


def days_ahead(item: Item, schedule: Schedule, now: datetime) -> int | None:
    """0 when it is due or starts today, negative when that has passed, None when undated."""
    today = schedule.day(now)
    if item.due:
        return (schedule.due_day(item.due) - today).days
    moment = _moment(item)
    if moment is None:
        return None
    return (schedule.day(moment) - today).days


def _moment(item: Item) -> datetime | None:
    """When it happens, was to happen, or began."""
    if item.event:
        return item.event.start or item.event.former_start
    if item.notice:
        return item.notice.since
    return item.happens_at


def score(
    item: Item,
    person: Person | None,
    kind_weight: float,
    schedule: Schedule,
    now: datetime,
) -> float:
    """The item's rank within a message. It never opens a lane or raises a budget."""
    points = item.kind.traits.score
    points += _points_for_nearness(days_ahead(item, schedule, now))
    points += _points_for_waiting(item, now)

    trust = kind_weight
    if person:
        trust *= person.weight
    if is_stranger(item, person):
        trust *= STRANGER_TRUST
    return points * item.confidence * trust


def _points_for_nearness(days: int | None) -> int:
    if days is None:
        return 0
    if days < 0:
        return POINTS_OVERDUE
    return max(0, POINTS_TODAY - POINTS_LESS_A_DAY * days)


def _points_for_waiting(item: Item, now: datetime) -> int:
    waited = now - (item.found_at or item.opened_at)
    return min(MOST_POINTS_FOR_WAITING, max(0, waited.days))
