"""What the owner did with what was said, and the weights that follow. Pure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.learning import Mute
from hermes_proactive.rules.gate.standing import LOW_TRUST
from hermes_proactive.rules.learning.claims import decay
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.schedule import DAY

STEPS = {"done": 0.1, "answered": 0, "snoozed": -0.05, "ignored": -0.05, "dropped": -0.1}


class Verdict(NamedTuple):
    name: str
    at: datetime
    item: Item

    @property
    def is_owners_drop(self) -> bool:
        """A mail may have talked the agent into its drops."""
        return self.name == "dropped" and self.item.closed_by == "owner"

    def reflects_on_sender(self, pardoned_at: datetime | None) -> bool:
        """The owner's own words are not held against them, nor what came before a refusal to mute them."""
        return self.name == "done" or not (
            self.item.by_owner or (pardoned_at and self.at <= pardoned_at)
        )


def is_done(item: Item) -> bool:
    return item.state == "settled" and item.step not in ("gone", "withdrawn")


def judge(item: Item, said: datetime | None, now: datetime) -> Verdict | None:
    """Only a loop can be ignored: a clash or a birthday needs no answer."""
    at, is_loop = item.closed_at or said or now, item.kind in LOOP_KINDS
    if item.backlog or item.kind == "memory" or not item.sources:
        return None
    if item.closed_by_hand or (said and is_loop and is_done(item)):
        return Verdict("dropped" if item.state == "dropped" else "done", at, item)
    if item.kind == "reply_owed" and is_done(item):
        return Verdict("answered", at, item)  # before it had to be said
    if item.snooze:
        return Verdict("snoozed", at, item)
    if said and is_loop and item.state != "settled" and now - said >= 7 * DAY:
        return Verdict("ignored", at, item)
    return None


def tally(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdict.name for verdict in verdicts)
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "no feedback"


def weight(verdicts: Iterable[Verdict], now: datetime, start: float = 1, pace: float = 1) -> float:
    """From 0.5 to 1.5, in steps of 0.05."""
    total = start + pace * sum(
        STEPS[verdict.name] * decay(verdict.at, now, 30) for verdict in verdicts
    )
    return round(min(1.5, max(0.5, total)) * 20) / 20


def sender_weight(
    verdicts: Sequence[Verdict], now: datetime, start: float, drops_to_ask: int
) -> float:
    """Only drops cost a sender their nudges: someone ignored in the chat may have been answered elsewhere.
    A run of them that goes on past the offer to mute is enough, if nothing of theirs was dealt with meanwhile."""
    deeds = [verdict for verdict in verdicts if verdict.name not in ("snoozed", "ignored")]
    run = deeds[-drops_to_ask - 1 :]
    if len(run) > drops_to_ask and all(verdict.is_owners_drop for verdict in run):
        return min(weight(verdicts, now, start), 0.55)
    return max(weight(verdicts, now, start), min(weight(deeds, now, start), LOW_TRUST))


def to_mute(verdicts: Sequence[Verdict], circles: Circles, enough: int) -> Mute | None:
    """`verdicts` may be on namesakes, so it covers only those whose items were dropped."""
    drops = [verdict for verdict in verdicts if verdict.is_owners_drop]
    senders = [drop.item.person for drop in drops if drop.item.person]
    if not senders or len(drops) < enough:
        return None
    return Mute(
        key=f"mute:{senders[0].email}",
        person=senders[-1],
        addresses=tuple(sorted({email for sender in senders for email in circles.of(sender)})),
        seen_at=drops[-1].at,
        about=tuple(mail for drop in drops for mail in drop.item.about),
        confidence=0.75
        * len(drops)
        / (len(drops) + sum(verdict.name == "done" for verdict in verdicts)),
    )
