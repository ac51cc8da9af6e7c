"""When each kind of item is said.

A mention is one chance to say an item, such as its last call. Each is used at most once, and the
store remembers it by its name. So a name that has been released never changes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from hermes_proactive.model.due import Due
from hermes_proactive.model.items import Item, Snooze
from hermes_proactive.model.kinds import Kind, Timing
from hermes_proactive.model.outbox import Lane, Mark
from hermes_proactive.model.people import Person
from hermes_proactive.model.steps import Step
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.confidence import is_doubtful, is_priority_request
from hermes_proactive.rules.turns import turn_after

ONCE = "once"
UNSURE = "unsure"
JOINS_A_SNOOZE = minutes(60)  # a nudge due this soon after a snooze ends goes out with it


@frozen
class Mention:
    """One chance to say an item. Those that share a name are alternatives: one uses them all."""

    name: str
    lane: Lane
    ready: datetime
    until: datetime | None = None  # from then on it is too late
    deadline: datetime | None = None  # what a hold must not run up to


@frozen
class _Case:
    """What a timing needs to know."""

    item: Item
    person: Person | None
    said: Mapping[str, datetime]  # when each of this episode's mentions was used, by name
    schedule: Schedule

    @property
    def found(self) -> datetime:
        return self.item.found_at or self.item.opened_at

    @property
    def start(self) -> datetime:
        return self.item.happens_at or self.found


def mentions_left(
    item: Item,
    person: Person | None,
    marks: Sequence[Mark],
    schedule: Schedule,
    now: datetime,
) -> list[Mention]:
    """The mentions that are ready or still to come.

    None is ready before the item was found, or while it is snoozed.
    """
    episode = f"{item.episode}/"
    marks = [mark for mark in marks if mark.beat.startswith(episode)]
    said = {mark.beat.removeprefix(episode): mark.at for mark in marks}
    case = _Case(item, person, said, schedule)

    timing = _TIMINGS[item.kind.traits.timing]
    mentions = list(_after_a_lost_message(item, marks, schedule))
    if not (said and is_doubtful(item, person)):
        mentions += timing(case)
    earliest = min(case.found, now)
    if item.snooze and _snooze_name(item.snooze) not in said:
        earliest = item.snooze.until
        mentions = _with_snooze(mentions, item.snooze)

    left = []
    for mention in mentions:
        too_late = mention.until is not None and max(now, earliest) >= mention.until
        if mention.name in said or too_late:
            continue
        ready = max(mention.ready, earliest)
        left.append(replace(mention, name=episode + mention.name, ready=ready))
    return left


def is_unsure(name: str) -> bool:
    """Whether a mention only repeats a message that may have been lost."""
    _episode, _, name = name.partition("/")
    return name.startswith(UNSURE)


def _named(prefix: str, moment: datetime) -> str:
    return f"{prefix}:{int(moment.timestamp())}"


def _snooze_name(snooze: Snooze) -> str:
    return _named("snooze", snooze.until)


def _with_snooze(mentions: Sequence[Mention], snooze: Snooze) -> list[Mention]:
    """Add the snooze's own mention. What falls due before it, or just after, goes out with it."""
    result = []
    for mention in mentions:
        limit = snooze.until
        if mention.lane == Lane.NUDGE:
            limit += JOINS_A_SNOOZE
        if mention.ready <= limit:
            mention = replace(mention, lane=snooze.lane, ready=snooze.until)
        result.append(mention)
    result.append(Mention(_snooze_name(snooze), snooze.lane, snooze.until))
    return result


def _after_a_lost_message(
    item: Item, marks: Sequence[Mark], schedule: Schedule
) -> Iterator[Mention]:
    """The next digest repeats what may not have arrived, until a repetition is known to have.

    A chat that confirms nothing may be delivering everything, so it gets further ones days apart.
    """
    lost = [mark for mark in marks if mark.unknown]
    if not lost or item.kind.traits.timing == Timing.AS_SMALL_TALK:
        return
    latest = max(mark.at for mark in lost)
    ready = latest
    if all(is_unsure(mark.beat) and mark.channel_in_doubt for mark in lost if mark.at == latest):
        ready = schedule.at(schedule.day(latest) + DAY * schedule.settings.timing.again_days)
    name = _named(UNSURE, latest)
    while any(mark.beat.endswith(name) for mark in lost):  # two were lost in the same second
        name += "+"
    yield Mention(name, Lane.DIGEST, ready)


def _in_two_digests(case: _Case, name: str, day: date) -> Iterator[Mention]:
    """In the digest of `day`, and again some days after that was said."""
    schedule = case.schedule
    yield Mention(name, Lane.DIGEST, schedule.at(day))
    if name in case.said:
        said_on = schedule.day(case.said[name])
        again = said_on + DAY * schedule.settings.timing.again_days
        yield Mention(f"{name}:again", Lane.DIGEST, schedule.at(again))


def _owed(case: _Case) -> Iterator[Mention]:
    if case.item.due:
        return _owed_by(case, case.item.due)
    return _owed_some_day(case)


def _owed_some_day(case: _Case) -> Iterator[Mention]:
    schedule = case.schedule
    wait = schedule.settings.timing.reply_days
    if case.item.kind == Kind.PROMISE:
        wait = schedule.settings.timing.promise_days
    opened = schedule.day(case.item.opened_at)
    day = schedule.working_days_from(opened, wait)
    if case.item.expires_at:  # a question about a moment is said while it can still be answered
        day = min(day, schedule.day(case.item.expires_at - minutes(1)))
    yield from _in_two_digests(case, "open", day)
    if is_priority_request(case.item, case.person):
        yield from _unanswered_priority(case)


def _unanswered_priority(case: _Case) -> Iterator[Mention]:
    """A nudge each time they ask, unless the owner has answered them or heard of it since."""
    item = case.item
    asked = item.raised_at or item.opened_at
    was_heard = any(at >= asked for at in case.said.values())
    if was_heard or item.own_due or item.step == Step.ACKNOWLEDGED:
        return
    ready = asked + minutes(case.schedule.settings.timing.priority_minutes)
    yield Mention(_named("priority", asked), Lane.NUDGE, ready)


def _owed_by(case: _Case, due: Due) -> Iterator[Mention]:
    """On the day, as a last call, when overdue, and whenever the owner is chased after that."""
    item = case.item
    schedule = case.schedule
    deadline = schedule.deadline(due)
    morning = schedule.at(schedule.due_day(due))
    last_call = _last_call(deadline, schedule)

    yield Mention(_named_by_due("due", due), Lane.DIGEST, morning, until=deadline)
    yield Mention(
        _named_by_due("last", due),
        Lane.NUDGE,
        last_call,
        until=deadline,
        deadline=deadline,
    )
    yield Mention(_named_by_due("overdue", due), Lane.DIGEST, deadline)
    if item.kind == Kind.REPLY_OWED and item.raised_at and item.raised_at > deadline:
        yield Mention(_named("chased", item.raised_at), Lane.DIGEST, item.raised_at)


def _named_by_due(prefix: str, due: Due) -> str:
    """A name from what the mail said, so that a new zone or default deadline repeats nothing."""
    if due.at:
        return _named(prefix, due.at)
    return f"{prefix}:{due.day.isoformat()}"


def _last_call(deadline: datetime, schedule: Schedule) -> datetime:
    """Some hours before the deadline, or before the quiet hours if it would fall in them."""
    timing = schedule.settings.timing
    ready = deadline - minutes(timing.last_call_minutes)
    quiet = schedule.quiet_period(ready)
    if quiet and quiet.start <= ready:
        return quiet.start - minutes(timing.before_quiet_minutes)
    return ready


def _awaited(case: _Case) -> Iterator[Mention]:
    raised = case.item.raised_at or case.item.opened_at
    if case.item.step == Step.BOUNCED:
        yield Mention(_named("bounced", raised), Lane.DIGEST, raised)
    else:
        yield from _in_two_digests(case, _named("waiting", raised), _late_from(case, raised))


def _late_from(case: _Case, raised: datetime) -> date:
    """The first day on which the other person counts as late."""
    schedule = case.schedule
    due = case.item.due
    raised_on = schedule.day(raised)
    if due and schedule.due_day(due) >= raised_on:
        return schedule.working_days_from(schedule.due_day(due), 1)
    wait = schedule.settings.timing.waiting_days
    if case.person and case.person.waiting_days:
        wait = case.person.waiting_days
    return schedule.working_days_from(raised_on, wait)


def _before_clash(case: _Case) -> Iterator[Mention]:
    timing = case.schedule.settings.timing
    start = case.start
    in_view = start - DAY * timing.conflict_days
    near = start - timedelta(hours=timing.near_hours)
    yield Mention(ONCE, Lane.DIGEST, in_view, until=start)
    yield Mention(ONCE, Lane.NUDGE, near, until=start, deadline=start)


def _before_invitation(case: _Case) -> Iterator[Mention]:
    schedule = case.schedule
    lead = schedule.settings.timing.invite_days
    day = schedule.working_days_from(schedule.day(case.start), -lead)
    yield Mention(ONCE, Lane.DIGEST, schedule.at(day), until=case.start)


def _on_change(case: _Case) -> Iterator[Mention]:
    """At once. Urgency is judged by when the change was found, so waiting makes nothing urgent."""
    item = case.item
    name = _named("change", item.raised_at or case.found)
    next_start = _next_start(case)
    if _is_imminent(case, next_start) or _moved_into_the_night(case):
        yield Mention(name, Lane.URGENT, case.found, until=item.expires_at)
    yield Mention(name, Lane.NUDGE, case.found, until=item.expires_at, deadline=next_start)


def _next_start(case: _Case) -> datetime | None:
    """The sooner of a changed meeting's old and new start, of those that were still ahead."""
    event = case.item.event
    if event is None:
        return None
    starts = (event.former_start, event.start)
    ahead = [start for start in starts if start and start > case.found]
    return min(ahead, default=None)


def _is_imminent(case: _Case, start: datetime | None) -> bool:
    """The first of the two ways into the urgent lane."""
    limit = case.found + minutes(case.schedule.settings.timing.urgent_minutes)
    return start is not None and start < limit


def _moved_into_the_night(case: _Case) -> bool:
    """The second way: it now starts in the coming quiet hours, or just after them."""
    schedule = case.schedule
    start = case.item.happens_at
    night = schedule.quiet_period(case.found)
    if night is None or start is None:
        return False
    night_has_begun = night.start <= case.found
    starts_that_morning = schedule.day(start) == schedule.day(night.end)
    if not (night_has_begun or starts_that_morning):
        return False
    dawn = night.end + minutes(schedule.settings.timing.dawn_minutes)
    return max(case.found, night.start) < start < dawn


def _before_meeting(case: _Case) -> Iterator[Mention]:
    """Each loop comes up once a day. Before a series, it comes up once a week."""
    start = case.start
    day = case.schedule.day(start)
    _uid, occurrence_in_series = case.item.occurrences[0]
    if occurrence_in_series:
        day -= DAY * day.weekday()
    ready = start - minutes(case.schedule.settings.timing.prep_minutes)
    for loop in case.item.open_loops:
        yield Mention(f"{day}:{loop}", Lane.NUDGE, ready, until=start, deadline=start)


def _ahead_and_on_the_day(case: _Case) -> Iterator[Mention]:
    schedule = case.schedule
    day = schedule.day(case.found)
    if case.item.due:
        day = case.item.due.day
    ahead = day - DAY * schedule.settings.timing.occasion_days
    yield Mention("ahead", Lane.DIGEST, schedule.at(ahead), until=schedule.at(day))
    yield Mention("today", Lane.DIGEST, schedule.at(day), until=schedule.at(day + DAY))


def _as_notice(case: _Case) -> Iterator[Mention]:
    yield Mention(ONCE, Lane.NOTICE, case.found)


def _at_its_time(case: _Case) -> Iterator[Mention]:
    """A series has a mention for its current turn and its next, each named by its day."""
    schedule = case.schedule
    reminder = case.item.reminder
    if reminder and reminder.repeat:
        for turn in (reminder.at, turn_after(reminder.repeat, reminder.at, schedule)):
            yield Mention(f"turn:{schedule.day(turn)}", Lane.NUDGE, turn)
    elif reminder and not reminder.timed:
        yield Mention(ONCE, Lane.DIGEST, case.found)
    else:
        yield Mention(_named_by_move(case.item), Lane.NUDGE, case.start)


def _named_by_move(reminder: Item) -> str:
    """A reminder that the owner has moved is said again at its new time."""
    if reminder.raised_at:
        return _named("moved", reminder.raised_at)
    return ONCE


def _before_deadline(case: _Case) -> Iterator[Mention]:
    """Ahead and on the day. One that is found too late for either is in the next digest."""
    schedule = case.schedule
    due = case.item.due
    if due is None:
        return
    day = schedule.due_day(due)
    ahead = schedule.working_days_from(day, -schedule.settings.timing.deadline_days)
    on_the_day = _named_by_due("due", due)
    morning = schedule.at(day)
    yield Mention(_named_by_due("ahead", due), Lane.DIGEST, schedule.at(ahead), until=morning)
    yield Mention(on_the_day, Lane.DIGEST, morning)
    if case.item.by_owner:  # only their own note may interrupt, if no digest has said it that day
        deadline = schedule.deadline(due)
        last_call = _last_call(deadline, schedule)
        yield Mention(on_the_day, Lane.NUDGE, last_call, until=deadline, deadline=deadline)


_TimingRule = Callable[[_Case], Iterator[Mention]]


def _once_in(lane: Lane) -> _TimingRule:
    """A timing with one mention: at the item's own time, or else as soon as it is found."""

    def once(case: _Case) -> Iterator[Mention]:
        yield Mention(ONCE, lane, case.start, until=case.item.expires_at)

    return once


_TIMINGS: Mapping[Timing, _TimingRule] = {
    Timing.OWED: _owed,
    Timing.AWAITED: _awaited,
    Timing.BEFORE_CLASH: _before_clash,
    Timing.BEFORE_INVITATION: _before_invitation,
    Timing.ON_CHANGE: _on_change,
    Timing.BEFORE_MEETING: _before_meeting,
    Timing.AHEAD_AND_ON_THE_DAY: _ahead_and_on_the_day,
    Timing.BEFORE_DEADLINE: _before_deadline,
    Timing.AT_ITS_TIME: _at_its_time,
    Timing.AS_NOTICE: _as_notice,
    Timing.IN_NEXT_DIGEST: _once_in(Lane.DIGEST),
    Timing.AS_SMALL_TALK: _once_in(Lane.COMPANION),
}
