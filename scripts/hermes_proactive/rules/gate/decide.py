"""One pass of the gate. The lanes take what is ready in turn, and every item leaves with a reason."""

from collections.abc import Callable, Sequence
from datetime import datetime

from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Item
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.companion import companion
from hermes_proactive.rules.gate.holds import Pass, Ready
from hermes_proactive.rules.gate.standing import days_ahead, digest_only, score
from hermes_proactive.rules.gate.view import Plan, View
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.rules.situations.beats import Beat, unused_beats

MEMORY_ITEMS_A_DIGEST = 2
LATE = minutes(
    5
)  # a reminder this late is part of catching up, and shares the message that does it


def _next_up(beat: Beat, run: Pass) -> datetime:
    """What becomes ready after the day's digest is for the next day's."""
    day = run.schedule.day(beat.ready)
    missed = beat.lane == "digest" and beat.ready > run.schedule.at(day, run.settings.digest.at)
    return run.schedule.at(day + DAY) if missed else beat.ready


def _sort_out(run: Pass) -> None:
    view, now = run.view, run.now

    def rank(item: Item) -> tuple[float, int]:
        return -score(
            item, view.person(item), view.weights.get(item.kind, 1.0), run.schedule, now
        ), item.id

    digests = [posting.message for posting in view.recent if posting.message.lane == "digest"]
    carried = digests[-1].more if digests else ()
    for item in sorted(view.items, key=rank):
        beats = unused_beats(
            item, view.person(item), view.marks.get(item.id, ()), run.schedule, now
        )
        ready = Ready(item, tuple(beat for beat in beats if beat.ready <= now))
        run.times += [beat.ready for beat in beats if beat.ready > now]
        if barred := holds.never(item, view):
            run.decisions[item.id] = barred
        elif not ready.beats:
            later = min((_next_up(beat, run) for beat in beats), default=None)
            snoozed = item.snooze and now < item.snooze.until
            run.decisions[item.id] = Decision(
                "snoozed" if snoozed else "not_yet" if later else "all_said", later
            )
        elif hold := holds.item_hold(item, view) or holds.channel_hold(view, now):
            run.decisions[item.id] = hold
            run.blocked += [ready] if hold.reason != "out_of_office" else []
        else:
            run.decisions[item.id] = Decision(
                "digest_full" if item.id in carried else "next_digest"
            )
            run.ready.append(ready)


def _urgent(run: Pass) -> None:
    if not run.spent(
        "urgent", run.settings.urgent_per_day
    ):  # otherwise they are nudges like any other
        run.say("urgent", run.in_lane("urgent"))


def _reminders(run: Pass, *, late: bool) -> None:
    beats = ((ready, ready.beat("nudge")) for ready in run.ready if ready.item.kind == "reminder")
    run.say(
        "nudge",
        [ready for ready, beat in beats if beat and (late or run.now - beat.ready < LATE)],
        counted=False,
    )


def _notices(run: Pass) -> None:
    if run.rest:
        run.hold(run.in_lane("notice"), run.rest)
    else:
        run.say("notice", run.in_lane("notice"))


def _for_digest(candidates: Sequence[Ready]) -> list[Ready]:
    return [ready for ready in candidates if ready.beat("digest") or ready.beat("nudge")]


def _digest(run: Pass) -> None:
    today, settings = run.schedule.day(run.now), run.settings
    opens = run.schedule.at(today, settings.digest.at)
    run.times.append(opens if run.now < opens else run.schedule.at(today + DAY, settings.digest.at))
    if run.now < opens or run.view.mode.empty_digest == today or run.spent("digest", 1):
        return
    candidates = _for_digest(run.ready)
    if run.rest:
        run.hold(candidates, run.rest)
        run.times.append(run.rest.until or run.now)
        return
    # The day's digest is not spent on afterthoughts while its real items wait for their source.
    if _for_digest(run.blocked) and all(
        ready.item.kind in ("memory", "week") for ready in candidates
    ):
        return
    memory = [ready for ready in candidates if ready.item.kind == "memory"][MEMORY_ITEMS_A_DIGEST:]
    candidates = [ready for ready in candidates if ready not in memory]
    musts = [ready for ready in candidates if _cannot_wait(ready, run)]
    others = sorted(
        (ready for ready in candidates if ready not in musts), key=lambda ready: _turn(ready, run)
    )
    room = max(0, settings.digest.items - len(musts))
    shown = sorted(others[:room], key=lambda ready: ready.item.kind == "week")
    run.empty_digest = not candidates
    run.hold(others[room:], Decision("digest_full"))
    run.say("digest", musts + shown, more=others[room:])


def _turn(ready: Ready, run: Pass) -> int:
    """What the owner has never heard of goes before a second mention, so that a busy spell starves nothing."""
    heard = any(not mark.unknown for mark in run.view.marks.get(ready.item.id, ()))
    return 0 if ready.item.kind == "week" else 2 if heard or ready.item.kind == "memory" else 1


def _cannot_wait(ready: Ready, run: Pass) -> bool:
    return days_ahead(ready.item, run.schedule, run.now) == 0 or ready.beat("nudge") is not None


def _nudges(run: Pass) -> None:
    settings, view = run.settings, run.view
    closed = run.rest or run.spent("nudge", settings.nudges_per_day, settings.nudge_gap_minutes)
    candidates, free = [], False
    for ready in run.ready:
        item, beat = ready.item, ready.beat("nudge")
        if beat is None:
            continue
        if item.kind == "reminder":
            candidates.append(ready)
        elif reason := digest_only(item, view.person(item)):
            run.hold([ready], Decision(reason))
        elif not holds.overflowed(beat, view, run.schedule, run.now):
            candidates.append(ready)
            if wait := closed or holds.moment_hold(item, beat, view, run.schedule, run.now):
                run.hold([ready], wait)
            free = free or wait is None
    if free:  # once one must go, the owner is interrupted anyway
        run.say("nudge", candidates)


_LANES: tuple[Callable[[Pass], None], ...] = (
    _sort_out,
    _urgent,
    lambda run: _reminders(run, late=False),
    _notices,
    _digest,
    _nudges,
    lambda run: _reminders(run, late=True),
    companion,
)
# These can end at any minute, without anything telling the gate.
_WATCHED = ("away", "busy", "asleep", "channel_down")


def decide(view: View, settings: Settings, now: datetime) -> Plan:
    run = Pass(view, settings, now)
    for lane in _LANES:
        lane(run)
    for decision in run.decisions.values():
        run.times += (
            [now] if decision.reason in _WATCHED else [decision.until] if decision.until else []
        )
    return Plan(tuple(run.messages), run.decisions, run.empty_digest, min(run.times))
