"""The companion lane: one clue at a time, at a calm moment, and well apart from work."""

from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS
from hermes_proactive.rules.gate.holds import Pass
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.situations.calendar import is_meeting, is_out_of_office

APART = minutes(5)


def shut(run: Pass, kind: str) -> Decision | None:
    """While this holds, no such clue is even offered."""
    rules = run.settings.companion
    if run.rest and (kind, run.rest.reason) != ("late_night", "quiet_hours"):
        return run.rest
    return run.spent(
        "companion",
        rules.per_day if rules.enabled and getattr(rules, kind) else 0,
        rules.gap_minutes,
    )


def _hold(run: Pass, clue: Item) -> Decision | None:
    view, now = run.view, run.now
    if view.attention.state != "active":
        return Decision("busy" if view.attention.state == "busy" else "away", clue.end)
    for event in view.events:
        if is_meeting(event) or is_out_of_office(event):
            return Decision("out_of_office" if is_out_of_office(event) else "meeting", event.end)
    work = [posting.at for posting in view.recent if posting.message.lane != "companion"]
    work += [now] if run.messages else []
    work += run.times if any(item.kind not in COMPANION_KINDS for item in view.items) else []
    if near := [at for at in work if abs(now - at) < APART]:
        return Decision("cooldown", max(near) + APART)
    return None


def companion(run: Pass) -> None:
    for ready in sorted(
        run.in_lane("companion"), key=lambda ready: COMPANION_KINDS.index(ready.item.kind)
    ):
        if hold := shut(run, ready.item.kind) or _hold(run, ready.item):
            run.hold([ready], hold)
        else:
            run.say("companion", [ready])
