"""A stranger's dated request may not interrupt, but rides on a message that goes out anyway."""

from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Lane
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.planner import Planner, Ready
from hermes_proactive.rules.gate.standing import is_stranger
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.situations.mentions import mentions_left

MOST_RIDERS = 3  # of one message, which strangers are not to take over


def add_riders(planner: Planner) -> None:
    """Add to this pass's digest or nudge what would else be first heard of when it is overdue."""
    carriers = [one for one in planner.messages if one.lane in (Lane.DIGEST, Lane.NUDGE)]
    if not carriers or planner.rest:
        return
    said = {entry.item for message in planner.messages for entry in message.entries}
    items = [item for item in planner.view.items if item.id not in said]
    riders = [_as_rider(item, planner) for item in items if _needs_a_ride(item, planner)]
    planner.add_to(carriers[-1], [rider for rider in riders if rider.mentions][:MOST_RIDERS])


def _needs_a_ride(item: Item, planner: Planner) -> bool:
    view = planner.view
    now = planner.now
    if item.due is None or not is_stranger(item, view.person(item)):
        return False
    if view.marks_of(item) or item.is_snoozed_at(now):
        return False
    if holds.never(item, view) or holds.outage(item, view, now):
        return False
    next_digest = planner.schedule.digest_time(planner.today)
    if next_digest <= now:
        next_digest = planner.schedule.digest_time(planner.today + DAY)
    return now < planner.schedule.deadline(item.due) <= next_digest


def _as_rider(item: Item, planner: Planner) -> Ready:
    """It uses up every chance that it had before its deadline."""
    person = planner.view.person(item)
    mentions = mentions_left(item, person, (), planner.schedule, planner.now)
    return Ready(item, tuple(mention for mention in mentions if mention.until))
