"""The state of one pass, and everything that makes a ready item wait: a hold answers with its reason, or None."""

from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.outbox import Entry, Lane, Message
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.gate.standing import is_muted
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.beats import Beat, is_unsure
from hermes_proactive.rules.situations.calendar import is_meeting, is_out_of_office


def never(item: Item, view: View) -> Decision | None:
    if is_muted(item, view.person(item)):
        return Decision("muted")
    return Decision("backlog") if item.backlog and not item.snooze else None


def item_hold(item: Item, view: View) -> Decision | None:
    undated = (
        item.kind in (*LOOP_KINDS, "memory", "week") and item.due is None and item.snooze is None
    )
    if undated and (ends := [event.end for event in view.events if is_out_of_office(event)]):
        return Decision("out_of_office", max(ends))
    return Decision("stale_source") if view.stale.intersection(item.sources) else None


def channel_hold(view: View, now: datetime) -> Decision | None:
    retry = view.mode.channel_retry_at
    return Decision("channel_down") if retry and now < retry <= now + minutes(15) else None


def rest(view: View, schedule: Schedule, now: datetime) -> Decision | None:
    """The owner is not to be disturbed, except by urgent changes and their own reminders."""
    if view.mode.paused_until and now < view.mode.paused_until:
        return Decision("paused", view.mode.paused_until)
    if view.attention.asleep:
        return Decision("asleep")
    until = schedule.quiet_until(now)
    return Decision("quiet_hours", until) if until else None


def _times(lane: Lane, view: View) -> list[datetime]:
    return [
        posting.at
        for posting in view.recent
        if posting.message.lane == lane and posting.message.counted
    ]


def overflowed(beat: Beat, view: View, schedule: Schedule, now: datetime) -> bool:
    """It met a spent budget yesterday, and so belongs to the coming digest, unless that would be too late."""
    settings, yesterday = schedule.settings, schedule.day(now) - DAY
    digest = schedule.at(yesterday + DAY, settings.digest.at)
    in_time = beat.deadline is None or digest <= beat.deadline - minutes(
        settings.holds.last_useful_minutes
    )
    met = schedule.day(beat.ready) <= yesterday and not schedule.quiet_until(beat.ready)
    used = sum(schedule.day(at) == yesterday for at in _times("nudge", view))
    return now < digest and in_time and met and used >= settings.nudges_per_day


def moment_hold(
    item: Item, beat: Beat, view: View, schedule: Schedule, now: datetime
) -> Decision | None:
    settings = schedule.settings
    holds = [Decision("meeting", event.end) for event in view.events if is_meeting(event)]
    if view.attention.state == "busy":
        holds.append(Decision("busy", beat.ready + minutes(settings.holds.busy_minutes)))
    if view.attention.state == "away":
        holds.append(Decision("away", beat.ready + minutes(settings.holds.away_minutes)))
    if item.kind in LOOP_KINDS and not item.snooze:
        said = (mark.at for mark in view.marks.get(item.id, ()) if mark.at <= now)
        holds += [Decision("just_said", at + minutes(settings.nudge_gap_minutes)) for at in said]
    if beat.deadline:
        last_useful = beat.deadline - minutes(settings.holds.last_useful_minutes)
        holds = [
            Decision(hold.reason, min(hold.until or last_useful, last_useful)) for hold in holds
        ]
    return max(
        (hold for hold in holds if hold.until and now < hold.until),
        key=lambda h: h.until or now,
        default=None,
    )


@frozen
class Ready:
    item: Item
    beats: tuple[Beat, ...]

    def beat(self, lane: Lane) -> Beat | None:
        return next((beat for beat in self.beats if beat.lane == lane), None)


class Pass:
    def __init__(self, view: View, settings: Settings, now: datetime) -> None:
        self.view, self.settings, self.now = view, settings, now
        self.schedule = Schedule(settings)
        self.rest = rest(view, self.schedule, now)
        self.messages: list[Message] = []
        self.decisions: dict[int, Decision] = {}
        self.ready: list[Ready] = []  # best first; a lane removes what it says
        self.blocked: list[Ready] = []  # would be ready, but for a stale source or the channel
        self.times: list[datetime] = []  # when to look again
        self.empty_digest = False

    def in_lane(self, lane: Lane) -> list[Ready]:
        return [ready for ready in self.ready if ready.beat(lane)]

    def hold(self, chosen: Sequence[Ready], decision: Decision) -> None:
        self.decisions.update((ready.item.id, decision) for ready in chosen)

    def _entry(self, ready: Ready, lane: Lane) -> Entry:
        """A digest stands in for a last call. A nudge stands in only for a digest that is minutes away."""
        to_digest = (
            self.schedule.at(self.schedule.day(self.now), self.settings.digest.at) - self.now
        )
        uses_all = lane == "digest" or minutes(0) < to_digest < minutes(
            self.settings.nudge_gap_minutes
        )
        names = tuple(
            sorted({beat.name for beat in ready.beats if uses_all or beat.lane != "digest"})
        )
        return Entry(ready.item.id, names, any(map(is_unsure, names)))

    def say(
        self,
        lane: Lane,
        chosen: Sequence[Ready],
        *,
        more: Sequence[Ready] = (),
        counted: bool = True,
    ) -> None:
        if chosen:
            entries = tuple(self._entry(ready, lane) for ready in chosen)
            self.messages.append(
                Message(lane, entries, tuple(ready.item.id for ready in more), counted)
            )
            self.hold(chosen, Decision(lane if self.view.mode.active else "shadow"))
            taken = {entry.item for entry in entries}
            self.ready = [ready for ready in self.ready if ready.item.id not in taken]

    def spent(self, lane: Lane, per_day: int, gap_minutes: int = 0) -> Decision | None:
        times, today, gap = (
            _times(lane, self.view),
            self.schedule.day(self.now),
            minutes(gap_minutes),
        )
        if sum(self.schedule.day(at) == today for at in times) >= per_day:
            return Decision("budget", self.schedule.at(today + DAY))
        # By distance, so that a clock set back neither skips the gap nor stretches it.
        near = [at + gap for at in times if abs(self.now - at) < gap]
        return Decision("cooldown", max(near)) if near else None
