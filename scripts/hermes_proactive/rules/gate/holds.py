"""Everything that makes a ready item wait. A hold answers with its decision, or with None."""

from collections.abc import Iterator
from datetime import datetime

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.presence import DeskState
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.gate.standing import is_muted
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import Schedule, minutes
from hermes_proactive.rules.situations.confidence import is_unlikely
from hermes_proactive.rules.situations.events import is_meeting, is_out_of_office
from hermes_proactive.rules.situations.mentions import Mention

LONGEST_RETRY = minutes(15)  # a retry that is further off was set by a wrong clock


def never(item: Item, view: View) -> Decision | None:
    """Why the item is not said at all."""
    if is_muted(item, view.person(item)):
        return Decision(Reason.MUTED)
    if item.backlog and not item.snooze:
        return Decision(Reason.BACKLOG)
    if is_unlikely(item, view.person(item)) and not item.snooze:
        return Decision(Reason.UNLIKELY)
    return None


def out_of_office(item: Item, view: View) -> Decision | None:
    """What has no date waits until the owner is back."""
    if not item.kind.traits.waits_out_of_office or item.due or item.snooze:
        return None
    ends = [event.end for event in view.events if is_out_of_office(event)]
    if ends:
        return Decision(Reason.OUT_OF_OFFICE, max(ends))
    return None


def day_off(item: Item, schedule: Schedule, now: datetime) -> Decision | None:
    """A loop without a date waits for a working day."""
    today = schedule.day(now)
    if not item.kind.traits.is_loop or item.due or item.snooze or schedule.is_working_day(today):
        return None
    return Decision(Reason.DAY_OFF, schedule.at(schedule.working_days_from(today, 1)))


def they_are_away(item: Item, view: View, schedule: Schedule, now: datetime) -> Decision | None:
    """Nobody is late until the working day after the last one that their absence note names."""
    person = view.person(item)
    if item.kind != Kind.WAITING or item.snooze or item.step == Step.BOUNCED:
        return None
    if person is None or person.away_until is None:
        return None
    back = schedule.at(schedule.working_days_from(person.away_until, 1))
    if now < back:
        return Decision(Reason.THEY_ARE_AWAY, back)
    return None


def outage(item: Item, view: View, now: datetime) -> Decision | None:
    """Nothing is said while its source cannot be read, or the chat refuses messages."""
    if view.may_be_outdated(item):
        return Decision(Reason.STALE_SOURCE)
    retry_at = view.mode.channel_retry_at
    if retry_at and now < retry_at <= now + LONGEST_RETRY:
        return Decision(Reason.CHANNEL_DOWN)
    return None


def rest(view: View, schedule: Schedule, now: datetime) -> Decision | None:
    """The owner is not to be disturbed, except by urgent changes and their own reminders."""
    paused_until = view.mode.paused_until
    if paused_until and now < paused_until:
        return Decision(Reason.PAUSED, paused_until)
    if view.attention.asleep:
        return Decision(Reason.ASLEEP)
    quiet_until = schedule.quiet_until(now)
    if quiet_until:
        return Decision(Reason.QUIET_HOURS, quiet_until)
    return None


def cannot_sleep_on(
    item: Item, nudge: Mention, rest: Decision, schedule: Schedule, now: datetime
) -> bool:
    """Whether a last call can wait no longer for an owner who may well be up.

    The sleep mark lasts until noon unless something shows them awake, and often nothing can.
    """
    if rest.reason != Reason.ASLEEP or schedule.quiet_until(now):
        return False
    if item.due is None or nudge.deadline is None:
        return False
    return now >= nudge.deadline - minutes(schedule.settings.holds.last_useful_minutes)


def bad_moment(
    item: Item,
    nudge: Mention,
    view: View,
    schedule: Schedule,
    now: datetime,
) -> Decision | None:
    """The longest reason to put off a nudge. None runs past the last useful moment."""
    margin = minutes(schedule.settings.holds.last_useful_minutes)
    longest = None
    longest_until = now
    for reason, until in _reasons_to_wait(item, nudge, view, schedule, now):
        if nudge.deadline:
            until = min(until, nudge.deadline - margin)
        if until > longest_until:
            longest = Decision(reason, until)
            longest_until = until
    return longest


def _reasons_to_wait(
    item: Item,
    nudge: Mention,
    view: View,
    schedule: Schedule,
    now: datetime,
) -> Iterator[tuple[Reason, datetime]]:
    """Each reason, with when it ends at the latest. A limit counts from when the nudge is ready."""
    settings = schedule.settings
    for event in view.events:
        if is_meeting(event):
            yield Reason.MEETING, event.end
    if view.attention.state == DeskState.BUSY:
        yield Reason.BUSY, nudge.ready + minutes(settings.holds.busy_minutes)
    if view.attention.state == DeskState.AWAY:
        yield Reason.AWAY, nudge.ready + minutes(settings.holds.away_minutes)
    if item.kind.traits.is_loop and not item.snooze:
        for mark in view.marks_of(item):
            if mark.at <= now:
                yield Reason.JUST_SAID, mark.at + minutes(settings.nudge_gap_minutes)
