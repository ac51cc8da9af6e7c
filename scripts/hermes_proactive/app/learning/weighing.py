"""Set every weight and waiting time, and find the claims that they suggest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple, Self

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.learning.study import Study
from hermes_proactive.model.learning import Claim, ClaimState, Habit, Mute, Priority, Side
from hermes_proactive.model.people import Address, Person
from hermes_proactive.rules.learning import trust
from hermes_proactive.rules.learning.people import Circle
from hermes_proactive.rules.learning.trust import Reaction, Verdict
from hermes_proactive.rules.schedule import DAY

FEEDBACK_COUNTS_FOR = 60 * DAY
KIND_PACE = 0.5  # a kind's weight moves half as fast as a sender's
QUICK_START = 1.1  # the first weight of someone whom the owner answers within a working day
PRIORITY_FLOOR = 1.3
PRIORITY_CONFIDENCE = 0.7
MOST_PRIORITIES = 3  # on offer
LONGEST_WAIT = 10  # working days


def weigh(study: Study, claims: Sequence[Claim]) -> list[Claim]:
    """Store the weights that the feedback gives, and return the mutes and priorities to offer."""
    verdicts = _recent_verdicts(study.store, study.now)
    _weigh_kinds(study, verdicts)

    senders = _Senders(study, claims, verdicts)
    favourites = {}
    for person in senders.worth_weighing():
        weight = senders.weigh(person)
        habit = senders.quickly_answered(person)
        if habit and not senders.is_unwanted(person, weight):
            first_address = study.circles.of(person.address)[0]
            favourites[f"matters:{first_address}"] = habit
    return [*senders.offers_to_mute(), *_offers_of_priority(favourites)]


def _recent_verdicts(store: Store, now: datetime) -> list[Verdict]:
    """A verdict on each episode of an item as it last stood, so what was undone does not count."""
    episodes = {}
    for revision in store.items.eventful_revisions_after(now - FEEDBACK_COUNTS_FOR):
        episodes[revision.item.id, revision.item.episode] = revision.item

    first_said = store.outbox.first_sent()
    verdicts = []
    for episode, item in episodes.items():
        verdict = trust.judge(item, first_said.get(episode), now)
        if verdict:
            verdicts.append(verdict)
    return sorted(verdicts, key=lambda verdict: verdict.at)


def _weigh_kinds(study: Study, verdicts: Sequence[Verdict]) -> None:
    stored = study.store.weights.get()
    before = stored or {}
    weights: dict[str, float] = {}
    for kind in sorted({verdict.item.kind for verdict in verdicts}):
        own = [verdict for verdict in verdicts if verdict.item.kind == kind]
        weight = trust.weight(own, study.now, pace=KIND_PACE)
        if weight != before.get(kind, 1):
            study.changes.append(f"{kind} counts {weight:.0%}: {trust.tally(own)}")
        weights[kind] = weight
    if weights != stored:
        study.store.weights.put("", weights)


def _offers_of_priority(favourites: dict[str, Habit]) -> list[Priority]:
    """A claim for each of the few who were answered most often. The keys are the claims'."""
    ranked = sorted(favourites, key=lambda key: (-len(favourites[key].answers), key))
    offers = []
    for key in ranked[:MOST_PRIORITIES]:
        habit = favourites[key]
        offer = Priority(
            key=key,
            person=habit.person,
            seen_at=habit.last_at,
            about=habit.answers,
            confidence=PRIORITY_CONFIDENCE,
        )
        offers.append(offer)
    return offers


class _Standing(NamedTuple):
    """The fields of a `Person` that weighing sets."""

    weight: float
    odds: float
    kept_priority: bool
    usual_days: int | None = None
    waiting_days: int | None = None

    @classmethod
    def of(cls, person: Person) -> Self:
        return cls(
            weight=person.weight,
            odds=person.odds,
            kept_priority=person.kept_priority,
            usual_days=person.usual_days,
            waiting_days=person.waiting_days,
        )


_USUAL = _Standing.of(Person(Address("")))


class _Senders:
    """All that bears on a sender's weight, gathered by person."""

    def __init__(self, study: Study, claims: Sequence[Claim], verdicts: Sequence[Verdict]) -> None:
        self.study = study
        self.pardoned_at: dict[str, datetime | None] = {}  # when the owner refused to mute them
        self.priorities: set[Circle] = set()
        self.habits: dict[tuple[Side, Circle], Habit] = {}
        self.verdicts: dict[Circle, list[Verdict]] = defaultdict(list)
        self.verdicts_by_name: dict[Circle, list[Verdict]] = defaultdict(list)  # may be muted

        for claim in claims:
            self._add_claim(claim)
        for habit in study.store.habits.all():
            self.habits[habit.side, study.circles.of(habit.person)] = habit
        for verdict in verdicts:
            self._add_verdict(verdict)

    def _add_claim(self, claim: Claim) -> None:
        if isinstance(claim, Mute) and claim.state == ClaimState.DROPPED:
            for email in claim.addresses:
                self.pardoned_at[email] = claim.decided_at
        elif isinstance(claim, Priority) and claim.state == ClaimState.KEPT:
            self.priorities.add(self.study.circles.of(claim.person))

    def _add_verdict(self, verdict: Verdict) -> None:
        sender = verdict.item.person
        if sender is None or not verdict.reflects_on_sender(self.pardoned_at.get(sender.email)):
            return
        person = self.study.people.setdefault(sender.email, Person(sender))
        circle = self.study.circles.of(sender)
        self.verdicts[circle].append(verdict)
        is_decided = person.muted or circle in self.priorities or sender.email in self.pardoned_at
        if not is_decided:
            self.verdicts_by_name[self.study.namesakes.of(sender)].append(verdict)

    def worth_weighing(self) -> list[Person]:
        """Everyone but the many who have the usual weight, and no reason to have another."""
        known_of = {*self.verdicts, *self.priorities, *(circle for _, circle in self.habits)}
        return [
            person
            for person in self.study.people.values()
            if self.study.circles.of(person.address) in known_of or _Standing.of(person) != _USUAL
        ]

    def quickly_answered(self, person: Person) -> Habit | None:
        """The owner's habit with this person, if it is to answer within a working day."""
        circle = self.study.circles.of(person.address)
        habit = self.habits.get((Side.OWNER, circle))
        if habit and habit.days == 1:
            return habit
        return None

    def is_unwanted(self, person: Person, weight: float) -> bool:
        verdicts = self.verdicts[self.study.circles.of(person.address)]
        was_dropped = any(verdict.reaction == Reaction.DROPPED for verdict in verdicts)
        return person.muted or (weight < 1 and was_dropped)

    def weigh(self, person: Person) -> float:
        """Store a person's weight and waiting time, and return the weight."""
        study = self.study
        circle = study.circles.of(person.address)
        verdicts = self.verdicts[circle]
        reasons = []

        start = 1.0
        if self.quickly_answered(person):
            start = QUICK_START
            reasons.append("you answer quickly")
        weight = trust.sender_weight(verdicts, study.now, start, study.settings.dream.drops)
        if circle in self.priorities:
            weight = max(weight, PRIORITY_FLOOR)
            reasons.append("a priority")

        odds = trust.odds_of_being_wanted(verdicts, study.now)
        standing = _Standing(weight, odds, kept_priority=circle in self.priorities)
        habit = self.habits.get((Side.PERSON, circle))
        if habit:
            waiting_days = min(habit.days + 1, LONGEST_WAIT)
            standing = standing._replace(usual_days=habit.days, waiting_days=waiting_days)
            reasons.append(f"answers in {habit.days} d")

        if standing != _Standing.of(person):
            email = person.address.email
            study.store.people.put(email, replace(person, **standing._asdict()))
            because = ", ".join([trust.tally(verdicts), *reasons])
            study.changes.append(f"{email} counts {weight:.0%}: {because}")
        return weight

    def offers_to_mute(self) -> list[Mute]:
        enough = self.study.settings.dream.drops
        offers = []
        for verdicts in self.verdicts_by_name.values():
            offer = trust.offer_to_mute(verdicts, self.study.circles, enough)
            if offer:
                offers.append(offer)
        return offers
