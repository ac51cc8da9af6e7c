"""The companion lane: one piece of small talk at a time, at a calm moment, well apart from work."""

from datetime import datetime

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS, Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.presence import DeskState
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.budget import Budget
from hermes_proactive.rules.gate.planner import Planner
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import Schedule, minutes
from hermes_proactive.rules.situations.events import is_meeting, is_out_of_office

APART_FROM_WORK = minutes(5)


def say_small_talk(planner: Planner) -> None:
    clues = planner.in_lane(Lane.COMPANION)
    clues.sort(key=lambda ready: COMPANION_KINDS.index(ready.item.kind))
    for ready in clues:
        hold = (
            closed_to(ready.item.kind, planner.view, planner.settings, planner.now)
            or _occupied(ready.item, planner.view)
            or _too_near_work(planner)
        )
        if hold:
            planner.hold([ready], hold)
        else:
            planner.say(Lane.COMPANION, [ready])


def closed_to(kind: Kind, view: View, settings: Settings, now: datetime) -> Decision | None:
    """Why the lane takes no clue of a kind just now. While it takes none, none is even offered."""
    schedule = Schedule(settings)
    rest = holds.rest(view, schedule, now)
    if rest and not _is_meant_for(rest, kind):
        return rest

    companion = settings.companion
    per_day = 0
    if companion.enabled and getattr(companion, kind):
        per_day = companion.per_day
    budget = Budget(view, schedule, now)
    return budget.hold(Lane.COMPANION, per_day=per_day, gap_minutes=companion.gap_minutes)


def _is_meant_for(rest: Decision, kind: Kind) -> bool:
    return kind == Kind.LATE_NIGHT and rest.reason == Reason.QUIET_HOURS


def _occupied(clue: Item, view: View) -> Decision | None:
    """Small talk needs an owner who is at the desk and free."""
    if view.attention.state == DeskState.BUSY:
        return Decision(Reason.BUSY, clue.expires_at)
    if view.attention.state != DeskState.ACTIVE:
        return Decision(Reason.AWAY, clue.expires_at)
    for event in view.events:
        if is_out_of_office(event):
            return Decision(Reason.OUT_OF_OFFICE, event.end)
        if is_meeting(event):
            return Decision(Reason.MEETING, event.end)
    return None


def _too_near_work(planner: Planner) -> Decision | None:
    near = [at for at in _work_times(planner) if abs(planner.now - at) < APART_FROM_WORK]
    if near:
        return Decision(Reason.COOLDOWN, max(near) + APART_FROM_WORK)
    return None


def _work_times(planner: Planner) -> list[datetime]:
    """When other messages went out, go out, or may be about to."""
    view = planner.view
    times = [posting.at for posting in view.recent if posting.message.lane != Lane.COMPANION]
    if planner.messages:
        times.append(planner.now)
    if any(item.kind not in COMPANION_KINDS for item in view.items):
        times.extend(planner.wake_times)
    return times
