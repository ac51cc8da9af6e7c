"""An item whose time is up still stays open until the owner has heard it and could answer."""

from datetime import datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.mentions import mentions_left


def must_stay(item: Item, view: View, schedule: Schedule, now: datetime) -> bool:
    """Whether something is still to be said of the item, or was said only lately."""
    if _moment_has_passed(item) or holds.never(item, view):
        return False
    marks = view.marks_of(item)
    time_to_answer = DAY * schedule.settings.timing.reminder_days
    if any(mark.under_way or now < mark.at + time_to_answer for mark in marks):
        return True
    left = mentions_left(item, view.person(item), marks, schedule, now)
    if item.expires_at:  # nothing new falls due after its moment
        return any(mention.ready <= now for mention in left)
    return bool(left)


def _moment_has_passed(item: Item) -> bool:
    """Whether it is pointless by now. News of a fault is not, nor what the owner asked to hear."""
    if item.kind == Kind.NOTICE:
        return False
    if item.snooze and not item.occurrences:
        return False
    return item.expires_at is not None
