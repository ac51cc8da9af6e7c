"""One pass of the gate. Every item gets a reason, and then the lanes take what is ready in turn."""

from collections.abc import Sequence, Set
from datetime import datetime

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.companion import say_small_talk
from hermes_proactive.rules.gate.digest import carried_over, say_digest
from hermes_proactive.rules.gate.interruptions import (
    say_late_reminders,
    say_notices,
    say_nudges,
    say_punctual_reminders,
    say_urgent,
)
from hermes_proactive.rules.gate.planner import Planner, Ready
from hermes_proactive.rules.gate.riders import add_riders
from hermes_proactive.rules.gate.standing import score
from hermes_proactive.rules.gate.view import Plan, View
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.mentions import Mention, mentions_left


def decide(view: View, settings: Settings, now: datetime) -> Plan:
    """What to say now. The same view, settings and time always give the same plan."""
    planner = Planner(view, settings, now)
    left_over = set(carried_over(view))
    for item in _best_first(view, planner.schedule, now):
        planner.decisions[item.id] = _admit(planner, item, left_over)

    say_urgent(planner)
    say_punctual_reminders(planner)
    say_notices(planner)
    say_digest(planner)
    say_nudges(planner)
    say_late_reminders(planner)
    add_riders(planner)
    say_small_talk(planner)
    return planner.plan()


def _best_first(view: View, schedule: Schedule, now: datetime) -> list[Item]:
    def rank(item: Item) -> tuple[float, int]:
        kind_weight = view.weights.get(item.kind, 1.0)
        return -score(item, view.person(item), kind_weight, schedule, now), item.id

    return sorted(view.items, key=rank)


def _admit(planner: Planner, item: Item, left_over: Set[int]) -> Decision:
    """Offer an item to the lanes if it is ready. Returns its reason, should no lane give one."""
    view = planner.view
    now = planner.now
    mentions = mentions_left(item, view.person(item), view.marks_of(item), planner.schedule, now)
    due = []
    for mention in mentions:
        if mention.until:
            planner.closing_times.append(mention.until)
        if mention.ready <= now:
            due.append(mention)
        else:
            planner.wake_times.append(mention.ready)

    never = holds.never(item, view)
    if never:
        return never
    if not due:
        return _why_not_yet(item, mentions, planner.schedule, now)
    absence = (
        holds.they_are_away(item, view, planner.schedule, now)
        or holds.out_of_office(item, view)
        or holds.day_off(item, planner.schedule, now)
    )
    if absence:
        return absence

    ready = Ready(item, tuple(due))
    outage = holds.outage(item, view, now)
    if outage:
        planner.blocked.append(ready)
        return outage
    planner.ready.append(ready)
    if item.id in left_over:
        return Decision(Reason.DIGEST_FULL)
    return Decision(Reason.NEXT_DIGEST)


def _why_not_yet(
    item: Item,
    coming: Sequence[Mention],
    schedule: Schedule,
    now: datetime,
) -> Decision:
    times = [_next_up(mention, schedule) for mention in coming]
    next_up = min(times, default=None)
    if item.is_snoozed_at(now):
        return Decision(Reason.SNOOZED, next_up)
    if next_up:
        return Decision(Reason.NOT_YET, next_up)
    return Decision(Reason.ALL_SAID)


def _next_up(mention: Mention, schedule: Schedule) -> datetime:
    """When a mention comes up. What is ready after the day's digest is for the next day's."""
    day = schedule.day(mention.ready)
    if mention.lane == Lane.DIGEST and mention.ready > schedule.digest_time(day):
        return schedule.at(day + DAY)
    return mention.ready
