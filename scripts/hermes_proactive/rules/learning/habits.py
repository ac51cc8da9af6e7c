"""How fast the owner and each person answer one another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_high
from typing import NamedTuple

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.learning import Habit, Side
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.learning.people import Circle, Circles
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.threading import group_threads


class _Exchange(NamedTuple):
    """A mail and an answer to it."""

    question: Envelope
    answer: Envelope
    side: Side  # who answers

    @property
    def own(self) -> Envelope:
        if self.side == Side.OWNER:
            return self.answer
        return self.question

    @property
    def theirs(self) -> Envelope:
        if self.side == Side.OWNER:
            return self.question
        return self.answer


def find_habits(
    letters: Iterable[Letter], circles: Circles, owner: Owner, schedule: Schedule
) -> Iterator[Habit]:
    """The habits that enough threads show. A thread counts once a side, by its first answer."""
    seen: dict[tuple[Side, Circle], list[_Exchange]] = defaultdict(list)
    for thread in group_threads(letters):
        first_answers: dict[tuple[Side, Circle], _Exchange] = {}
        for exchange in _exchanges(thread, owner):
            circle = circles.of(exchange.theirs.sender)
            if _is_between(exchange, owner, circle):
                first_answers.setdefault((exchange.side, circle), exchange)
        for key, exchange in first_answers.items():
            seen[key].append(exchange)

    for exchanges in seen.values():
        if len(exchanges) >= schedule.settings.dream.observations:
            yield _habit(exchanges, schedule)


def _exchanges(thread: Sequence[Letter], owner: Owner) -> Iterator[_Exchange]:
    """Each mail that a person wrote, with the nearest one before it that a person wrote."""
    mails = {}
    for letter in thread:
        if letter.origin == Origin.PERSON:
            mails[letter.envelope.message_id] = letter.envelope
    for answer in mails.values():
        parents = [mails[parent] for parent in answer.parents if parent in mails]
        if not parents:
            continue
        side = Side.PERSON
        if answer.sender.email in owner.addresses:
            side = Side.OWNER
        yield _Exchange(question=parents[-1], answer=answer, side=side)


def _is_between(exchange: _Exchange, owner: Owner, circle: Circle) -> bool:
    """Whether one mail is this person's, and the other is the owner's and addressed to them."""
    if exchange.own.sender.email not in owner.addresses:
        return False
    if not owner.addresses.isdisjoint(circle):
        return False
    return any(recipient.email in circle for recipient in exchange.own.to)


def _habit(exchanges: Sequence[_Exchange], schedule: Schedule) -> Habit:
    in_order = sorted(exchanges, key=lambda exchange: exchange.answer.sent_at)
    waits = []
    for exchange in in_order:
        asked_on = schedule.day(exchange.question.sent_at)
        answered_on = schedule.day(exchange.answer.sent_at)
        waits.append(schedule.working_days_between(asked_on, answered_on))
    last = in_order[-1]
    return Habit(
        person=last.theirs.sender,
        side=last.side,
        days=max(1, median_high(waits)),
        answers=tuple(exchange.answer.message_id for exchange in in_order),
        last_at=last.answer.sent_at,
    )
