"""What the owner did with what was said, and the weights that follow from it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import LOOP_KINDS, Kind
from hermes_proactive.model.learning import Mute
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.gate.standing import LOW_TRUST
from hermes_proactive.rules.learning.claims import decay
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.schedule import DAY

IGNORED_AFTER = 7 * DAY
HALF_LIFE_DAYS = 30
LIGHTEST = 0.5
HEAVIEST = 1.5
STEPS_IN_ONE = 20  # a weight moves by 0.05
AFTER_RUN_OF_DROPS = 0.55  # just under LOW_TRUST
MUTE_CONFIDENCE = 0.75  # of an offer to mute someone whose every item was dropped


class Reaction(StrEnum):
    """What the owner did with an item. The values appear in `dream --log`."""

    DONE = auto()
    ANSWERED = auto()  # before it had to be said
    SNOOZED = auto()
    IGNORED = auto()
    DROPPED = auto()


EFFECT_ON_WEIGHT = {
    Reaction.DONE: 0.1,
    Reaction.ANSWERED: 0.0,
    Reaction.SNOOZED: -0.05,
    Reaction.IGNORED: -0.05,
    Reaction.DROPPED: -0.1,
}

# What each reaction does to the odds that the same person's next loop is wanted. Being ignored in
# the chat says nothing, since the owner may have answered elsewhere.
FACTOR_ON_ODDS = {Reaction.DONE: 1.2, Reaction.ANSWERED: 1.05, Reaction.DROPPED: 0.7}
LOWEST_ODDS = 0.25
HIGHEST_ODDS = 1.5


class Verdict(NamedTuple):
    """The owner's reaction to one item."""

    reaction: Reaction
    at: datetime
    item: Item

    @property
    def is_owners_drop(self) -> bool:
        """Whether the owner dropped it. A mail may have talked the agent into its drops."""
        return self.reaction == Reaction.DROPPED and self.item.closed_by == Actor.OWNER

    def reflects_on_sender(self, pardoned_at: datetime | None) -> bool:
        """Whether this counts for or against the item's person.

        The owner's own words are not held against them, nor is what came before the owner
        refused to mute them.
        """
        if self.reaction == Reaction.DONE:
            return True
        if self.item.by_owner:
            return False
        return pardoned_at is None or self.at > pardoned_at


def is_done(item: Item) -> bool:
    """Whether it was dealt with, as against taken back or deleted."""
    return item.state == ItemState.SETTLED and item.step not in (Step.GONE, Step.WITHDRAWN)


def judge(item: Item, said_at: datetime | None, now: datetime) -> Verdict | None:
    """What the owner did with an item, if that teaches anything."""
    if item.backlog or item.kind == Kind.MEMORY or not item.sources:
        return None
    reaction = _reaction(item, said_at, now)
    if reaction is None:
        return None
    return Verdict(reaction=reaction, at=item.closed_at or said_at or now, item=item)


def _reaction(item: Item, said_at: datetime | None, now: datetime) -> Reaction | None:
    """Only a loop can be ignored: a clash or a birthday needs no answer."""
    is_loop = item.kind in LOOP_KINDS
    if item.closed_by_hand and item.state == ItemState.DROPPED:
        return Reaction.DROPPED
    if item.closed_by_hand or (said_at and is_loop and is_done(item)):
        return Reaction.DONE
    if item.kind == Kind.REPLY_OWED and is_done(item):
        return Reaction.ANSWERED
    if item.snooze:
        return Reaction.SNOOZED
    was_said_long_ago = said_at is not None and now - said_at >= IGNORED_AFTER
    if is_loop and was_said_long_ago and item.state != ItemState.SETTLED:
        return Reaction.IGNORED
    return None


def tally(verdicts: Iterable[Verdict]) -> str:
    """The verdicts in words, for the log: "2 done, 1 dropped"."""
    counts = Counter(verdict.reaction for verdict in verdicts)
    parts = [f"{count} {reaction}" for reaction, count in counts.items()]
    return ", ".join(parts) or "no feedback"


def weight(verdicts: Iterable[Verdict], now: datetime, start: float = 1, pace: float = 1) -> float:
    """`start`, moved by each verdict as far as it has not faded, and kept within bounds."""
    effects = []
    for verdict in verdicts:
        left = decay(verdict.at, now, HALF_LIFE_DAYS)
        effects.append(EFFECT_ON_WEIGHT[verdict.reaction] * left)
    total = start + pace * sum(effects)
    bounded = min(HEAVIEST, max(LIGHTEST, total))
    return round(bounded * STEPS_IN_ONE) / STEPS_IN_ONE


def odds_of_being_wanted(verdicts: Iterable[Verdict], now: datetime) -> float:
    """The factor by which the owner's drops and answers adapt the judgement to one person."""
    odds = 1.0
    for verdict in verdicts:
        if verdict.reaction != Reaction.DROPPED or verdict.is_owners_drop:
            factor = FACTOR_ON_ODDS.get(verdict.reaction, 1.0)
            odds *= factor ** decay(verdict.at, now, HALF_LIFE_DAYS)
    return round(min(HIGHEST_ODDS, max(LOWEST_ODDS, odds)), 1)


def sender_weight(
    verdicts: Sequence[Verdict], now: datetime, start: float, drops_to_ask: int
) -> float:
    """A sender's weight, which only drops can take so low that they lose their nudges.

    Someone who is ignored in the chat may have been answered elsewhere. A run of drops that goes
    on past the offer to mute is enough, if nothing of theirs was dealt with meanwhile.
    """
    passive = (Reaction.SNOOZED, Reaction.IGNORED)
    deeds = [verdict for verdict in verdicts if verdict.reaction not in passive]
    by_everything = weight(verdicts, now, start)

    run_length = drops_to_ask + 1
    last_deeds = deeds[-run_length:]
    if len(last_deeds) == run_length and all(deed.is_owners_drop for deed in last_deeds):
        return min(by_everything, AFTER_RUN_OF_DROPS)
    floor = min(weight(deeds, now, start), LOW_TRUST)
    return max(by_everything, floor)


def offer_to_mute(verdicts: Sequence[Verdict], circles: Circles, enough: int) -> Mute | None:
    """The claim that a sender should be muted, after `enough` drops.

    `verdicts` may be on namesakes, so it covers only those whose items were dropped.
    """
    drops = [verdict for verdict in verdicts if verdict.is_owners_drop]
    senders = [drop.item.person for drop in drops if drop.item.person]
    if not senders or len(drops) < enough:
        return None

    addresses: set[str] = set()
    for sender in senders:
        addresses.update(circles.of(sender))
    mails: list[str] = []
    for drop in drops:
        mails.extend(drop.item.about)
    done = [verdict for verdict in verdicts if verdict.reaction == Reaction.DONE]
    return Mute(
        key=Mute.key_for(senders[0]),
        person=senders[-1],
        addresses=tuple(sorted(addresses)),
        seen_at=drops[-1].at,
        about=tuple(mails),
        confidence=MUTE_CONFIDENCE * len(drops) / (len(drops) + len(done)),
    )
