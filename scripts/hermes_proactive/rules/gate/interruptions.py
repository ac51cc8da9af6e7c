"""The lanes that speak at any time of day: urgent changes, reminders, notices and nudges."""

from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Timing
from hermes_proactive.model.outbox import Lane
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.planner import Planner, Ready
from hermes_proactive.rules.gate.standing import digest_only
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.situations.mentions import Mention

# A reminder this late is part of catching up, and shares the message that does it.
LATE = minutes(5)


def say_urgent(planner: Planner) -> None:
    """Say what is urgent. Once that lane's budget is spent, they are nudges like any other."""
    spent = planner.budget.hold(Lane.URGENT, per_day=planner.settings.urgent_per_day)
    if not spent:
        planner.say(Lane.URGENT, planner.in_lane(Lane.URGENT))


def say_punctual_reminders(planner: Planner) -> None:
    """Say the reminders whose time has just come. Nothing holds them, and they cost no budget."""
    punctual = []
    for ready in planner.ready:
        nudge = ready.mention_in(Lane.NUDGE)
        if nudge and _is_reminder(ready) and planner.now - nudge.ready < LATE:
            punctual.append(ready)
    planner.say(Lane.NUDGE, punctual, counted=False)


def say_late_reminders(planner: Planner) -> None:
    """Say the reminders that neither a digest nor a nudge has taken along."""
    late = [ready for ready in planner.in_lane(Lane.NUDGE) if _is_reminder(ready)]
    planner.say(Lane.NUDGE, late, counted=False)


def say_notices(planner: Planner) -> None:
    notices = planner.in_lane(Lane.NOTICE)
    if planner.rest:
        planner.hold(notices, planner.rest)
    else:
        planner.say(Lane.NOTICE, notices)


def say_nudges(planner: Planner) -> None:
    """Say one nudge if any item is free to go. The held ones then go too, in the same message."""
    view = planner.view
    candidates = []
    one_is_free = False
    for ready in planner.ready:
        item = ready.item
        nudge = ready.mention_in(Lane.NUDGE)
        if nudge is None:
            continue
        if _is_reminder(ready):
            candidates.append(ready)
            continue
        reason = digest_only(item, view.person(item))
        if reason:
            planner.hold([ready], Decision(reason))
            continue
        if planner.budget.has_overflowed(nudge):
            continue

        candidates.append(ready)
        wait = _why_not_now(planner, item, nudge)
        if wait:
            planner.hold([ready], wait)
        else:
            one_is_free = True
    if one_is_free:
        planner.say(Lane.NUDGE, candidates)


def _why_not_now(planner: Planner, item: Item, nudge: Mention) -> Decision | None:
    schedule = planner.schedule
    rest = planner.rest
    if rest and not holds.cannot_sleep_on(item, nudge, rest, schedule, planner.now):
        return rest
    spent = planner.budget.hold(
        Lane.NUDGE,
        per_day=planner.settings.nudges_per_day,
        gap_minutes=planner.settings.nudge_gap_minutes,
    )
    return spent or holds.bad_moment(item, nudge, planner.view, schedule, planner.now)


def _is_reminder(ready: Ready) -> bool:
    return ready.item.kind.traits.timing == Timing.AT_ITS_TIME
