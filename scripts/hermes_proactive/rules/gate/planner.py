"""The plan of one pass, while the lanes are still adding to it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Entry, Lane, Message
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.gate import holds
from hermes_proactive.rules.gate.budget import Budget
from hermes_proactive.rules.gate.view import Plan, View
from hermes_proactive.rules.schedule import Schedule, minutes
from hermes_proactive.rules.situations.mentions import Mention, is_unsure

# These can end at any minute, without anything telling the gate.
_UNFORESEEABLE = (Reason.AWAY, Reason.BUSY, Reason.ASLEEP, Reason.CHANNEL_DOWN)


@frozen
class Ready:
    """An item, with those of its mentions whose time has come."""

    item: Item
    mentions: tuple[Mention, ...]

    @property
    def is_pressing(self) -> bool:
        return any(mention.lane != Lane.DIGEST for mention in self.mentions)

    def mention_in(self, lane: Lane) -> Mention | None:
        for mention in self.mentions:
            if mention.lane == lane:
                return mention
        return None


class Planner:
    """Collects the messages and the decisions. An item's last decision is the one that counts."""

    def __init__(self, view: View, settings: Settings, now: datetime) -> None:
        self.view = view
        self.settings = settings
        self.now = now
        self.schedule = Schedule(settings)
        self.today = self.schedule.day(now)
        self.budget = Budget(view, self.schedule, now)
        self.rest = holds.rest(view, self.schedule, now)

        self.ready: list[Ready] = []  # best first; a lane removes what it says
        self.blocked: list[Ready] = []  # would be ready, but for a stale source or the channel
        self.messages: list[Message] = []
        self.decisions: dict[int, Decision] = {}
        self.wake_times: list[datetime] = []  # when to look again
        self.closing_times: list[datetime] = []  # when it gets too late for a mention
        self.empty_digest = False

    def in_lane(self, lane: Lane) -> list[Ready]:
        """What is still unsaid and is ready for a lane."""
        return [ready for ready in self.ready if ready.mention_in(lane)]

    def hold(self, chosen: Sequence[Ready], decision: Decision) -> None:
        """Record why some items wait. A later lane may still say them."""
        for ready in chosen:
            self.decisions[ready.item.id] = decision

    def say(
        self,
        lane: Lane,
        chosen: Sequence[Ready],
        *,
        more: Sequence[Ready] = (),
        counted: bool = True,
    ) -> None:
        """Put some items into one message. With none, there is no message."""
        if not chosen:
            return
        message = Message(
            lane=lane,
            entries=tuple(self._entry(ready, lane) for ready in chosen),
            more=tuple(ready.item.id for ready in more),
            counted=counted,
        )
        self.messages.append(message)
        self._note_as_said(lane, chosen)

    def add_to(self, message: Message, riders: Sequence[Ready]) -> None:
        """Put more items at the end of a planned message. They use up all of their mentions."""
        entries = [self._entry(rider, Lane.DIGEST) for rider in riders]
        longer = replace(message, entries=(*message.entries, *entries))
        self.messages[self.messages.index(message)] = longer
        self._note_as_said(message.lane, riders)

    def _note_as_said(self, lane: Lane, chosen: Sequence[Ready]) -> None:
        reason = Reason.SHADOW
        if self.view.mode.active:
            reason = Reason(lane)
        said = {ready.item.id for ready in chosen}
        for item_id in said:
            self.decisions[item_id] = Decision(reason)
        self.ready = [ready for ready in self.ready if ready.item.id not in said]

    def plan(self) -> Plan:
        wake_times = list(self.wake_times)
        for decision in self.decisions.values():
            if decision.reason in _UNFORESEEABLE:
                wake_times.append(self.now)
            elif decision.until:
                wake_times.append(decision.until)
        return Plan(
            messages=tuple(self.messages),
            decisions=self.decisions,
            empty_digest=self.empty_digest,
            wake_at=min(wake_times),
            has_pressing=any(ready.is_pressing for ready in (*self.ready, *self.blocked)),
            closing_times=tuple(self.closing_times),
        )

    def _entry(self, ready: Ready, lane: Lane) -> Entry:
        """An item's place in a message, with the mentions that it uses up.

        A digest stands in for a last call. A nudge stands in only for a digest minutes away.
        """
        used = list(ready.mentions)
        if lane != Lane.DIGEST and not self._digest_is_minutes_away():
            used = [mention for mention in used if mention.lane != Lane.DIGEST]
        names = sorted({mention.name for mention in used})
        unsure = any(is_unsure(name) for name in names)
        return Entry(ready.item.id, tuple(names), unsure)

    def _digest_is_minutes_away(self) -> bool:
        wait = self.schedule.digest_time(self.today) - self.now
        return timedelta(0) < wait < minutes(self.settings.nudge_gap_minutes)
