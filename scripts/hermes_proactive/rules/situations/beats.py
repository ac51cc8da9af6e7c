"""When each kind of item is said. A beat is one occasion, and each is used at most once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS
from hermes_proactive.model.outbox import Lane, Mark
from hermes_proactive.model.people import Person
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

UNSURE = "unsure"


@frozen
class Beat:
    """Beats that share a name are alternatives: using one uses them all."""

    name: str
    lane: Lane
    ready: datetime
    until: datetime | None = None
    deadline: datetime | None = None  # what a hold must not run up to


@frozen
class _Case:
    item: Item
    person: Person | None
    said: dict[str, datetime]  # this episode's beats
    schedule: Schedule

    @property
    def found(self) -> datetime:
        return self.item.found_at or self.item.opened_at


def _stamp(moment: datetime) -> int:
    return int(moment.timestamp())


def _twice(case: _Case, name: str, day: date) -> Iterator[Beat]:
    schedule = case.schedule
    yield Beat(name, "digest", schedule.at(day))
    if name in case.said:
        again = schedule.day(case.said[name]) + DAY * schedule.settings.timing.again_days
        yield Beat(f"{name}:again", "digest", schedule.at(again))


def _last_call(deadline: datetime, schedule: Schedule) -> datetime:
    timing = schedule.settings.timing
    ready = deadline - minutes(timing.last_call_minutes)
    quiet = schedule.quiet_period(ready)
    return quiet[0] - minutes(timing.before_quiet_minutes) if quiet and quiet[0] <= ready else ready


def _owed(case: _Case) -> Iterator[Beat]:
    item, schedule, timing = case.item, case.schedule, case.schedule.settings.timing
    if item.due is None:
        wait = timing.promise_days if item.kind == "promise" else timing.reply_days
        yield from _twice(
            case, "open", schedule.working_days_from(schedule.day(item.opened_at), wait)
        )
        return
    deadline, day = schedule.deadline(item.due), schedule.due_day(item.due)
    # Named by what the mail said, so that a new time zone or default deadline does not make them new.
    name = _stamp(item.due.at) if item.due.at else item.due.day.isoformat()
    yield Beat(f"due:{name}", "digest", schedule.at(day), deadline)
    yield Beat(f"last:{name}", "nudge", _last_call(deadline, schedule), deadline, deadline)
    yield Beat(f"overdue:{name}", "digest", deadline)
    if item.kind == "reply_owed" and item.raised_at and item.raised_at > deadline:
        yield Beat(f"chased:{_stamp(item.raised_at)}", "digest", item.raised_at)


def _waiting(case: _Case) -> Iterator[Beat]:
    item, schedule = case.item, case.schedule
    raised = item.raised_at or item.opened_at
    if item.step == "bounced":
        yield Beat(f"bounced:{_stamp(raised)}", "digest", raised)
        return
    if item.due and schedule.due_day(item.due) >= schedule.day(raised):
        day = schedule.working_days_from(schedule.due_day(item.due), 1)
    else:
        wait = (case.person and case.person.waiting_days) or schedule.settings.timing.waiting_days
        day = schedule.working_days_from(schedule.day(raised), wait)
    yield from _twice(case, f"waiting:{_stamp(raised)}", day)


def _conflict(case: _Case) -> Iterator[Beat]:
    start, timing = case.item.start or case.found, case.schedule.settings.timing
    yield Beat("once", "digest", start - DAY * timing.conflict_days, start)
    yield Beat("once", "nudge", start - timedelta(hours=timing.near_hours), start, start)


def _invite(case: _Case) -> Iterator[Beat]:
    start, schedule = case.item.start or case.found, case.schedule
    day = schedule.working_days_from(schedule.day(start), -schedule.settings.timing.invite_days)
    yield Beat("once", "digest", schedule.at(day), start)


def _allowlisted(item: Item, found: datetime, schedule: Schedule) -> bool:
    """The only two ways into the urgent lane. Judged when the change was found, so waiting makes nothing urgent."""
    timing = schedule.settings.timing
    if any(
        start and found < start < found + minutes(timing.urgent_minutes)
        for start in (item.was, item.start)
    ):
        return True
    quiet = schedule.quiet_period(found)
    if quiet is None or item.start is None:
        return False
    that_night = quiet[0] <= found or schedule.day(item.start) == schedule.day(quiet[1])
    return that_night and max(found, quiet[0]) < item.start < quiet[1] + minutes(
        timing.dawn_minutes
    )


def _meeting_changed(case: _Case) -> Iterator[Beat]:
    item = case.item
    name = f"change:{_stamp(item.raised_at or case.found)}"
    first = min(
        (start for start in (item.was, item.start) if start and start > case.found), default=None
    )
    if _allowlisted(item, case.found, case.schedule):
        yield Beat(name, "urgent", case.found, item.end)
    yield Beat(name, "nudge", case.found, item.end, first)


def _meeting_prep(case: _Case) -> Iterator[Beat]:
    item, start = case.item, case.item.start or case.found
    day = case.schedule.day(start)
    if item.events[0][1]:  # a series brings each loop up once a week, not every morning
        day -= DAY * day.weekday()
    for loop in item.related:
        yield Beat(
            f"{day}:{loop}",
            "nudge",
            start - minutes(case.schedule.settings.timing.prep_minutes),
            start,
            start,
        )


def _occasion(case: _Case) -> Iterator[Beat]:
    schedule = case.schedule
    day = case.item.due.day if case.item.due else schedule.day(case.found)
    yield Beat(
        "ahead",
        "digest",
        schedule.at(day - DAY * schedule.settings.timing.occasion_days),
        schedule.at(day),
    )
    yield Beat("today", "digest", schedule.at(day), schedule.at(day + DAY))


def _once_in(lane: Lane) -> Callable[[_Case], Iterator[Beat]]:
    def once(case: _Case) -> Iterator[Beat]:
        yield Beat("once", lane, case.item.start or case.found, case.item.end)

    return once


_BY_KIND: dict[str, Callable[[_Case], Iterator[Beat]]] = {
    "reply_owed": _owed,
    "promise": _owed,
    "waiting": _waiting,
    "conflict": _conflict,
    "invite": _invite,
    "meeting_changed": _meeting_changed,
    "meeting_prep": _meeting_prep,
    "occasion": _occasion,
    "reminder": _once_in("nudge"),
    "notice": _once_in("notice"),
    "memory": _once_in("digest"),
    "week": _once_in("digest"),
    **dict.fromkeys(COMPANION_KINDS, _once_in("companion")),
}


def is_unsure(beat: str) -> bool:
    return beat.partition("/")[2].startswith(UNSURE)


def _unsure(item: Item, marks: Sequence[Mark]) -> Iterator[Beat]:
    """A mention in the next digest after a message that may have been lost, unless that was only such a mention."""
    lost = max(
        (mark.at for mark in marks if mark.unknown and not is_unsure(mark.beat)), default=None
    )
    if lost and item.kind not in COMPANION_KINDS:
        yield Beat(f"{UNSURE}:{_stamp(lost)}", "digest", lost)


def unused_beats(
    item: Item, person: Person | None, marks: Sequence[Mark], schedule: Schedule, now: datetime
) -> list[Beat]:
    """The occasions that are ready or still to come. None is ready before the item was found or while it is snoozed."""
    prefix = f"{item.episode}/"
    marks = [mark for mark in marks if mark.beat.startswith(prefix)]
    case = _Case(
        item, person, {mark.beat.removeprefix(prefix): mark.at for mark in marks}, schedule
    )
    beats = [*_BY_KIND[item.kind](case), *_unsure(item, marks)]
    floor = min(case.found, now)
    if item.snooze and (name := f"snooze:{_stamp(item.snooze.until)}") not in case.said:
        floor = item.snooze.until
        # What fell due meanwhile, or is about to, goes out with the snooze's own message and in its lane.
        beats = [
            replace(beat, lane=item.snooze.lane, ready=floor)
            if beat.ready <= floor + minutes(60 if beat.lane == "nudge" else 0)
            else beat
            for beat in (*beats, Beat(name, item.snooze.lane, floor))
        ]
    return [
        replace(beat, name=prefix + beat.name, ready=max(beat.ready, floor))
        for beat in beats
        if beat.name not in case.said and (beat.until is None or max(now, floor) < beat.until)
    ]
