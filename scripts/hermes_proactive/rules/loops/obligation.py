"""One thing that somebody owes, as it changes while a conversation is played."""

from dataclasses import dataclass, field
from datetime import datetime

from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.people import Address
from hermes_proactive.model.steps import CLOSING_STEPS, Step
from hermes_proactive.model.values import frozen


@frozen
class Raising:
    """A sentence that asked for the thing or promised it, and the letter that it stands in."""

    letter: Letter
    act: Act
    is_promise: bool
    by_rule: bool = True  # otherwise only the learned judgement speaks for it
    answers: Act | None = None  # the request that a promise takes the place of


@dataclass(slots=True, kw_only=True, eq=False)
class Obligation:
    """The debtor owes it and the creditor waits for it. One of the two is the owner."""

    kind: Kind
    person: Address  # the other party
    act: Act  # the sentence that states it best
    by_owner: bool  # whether the owner wrote that sentence
    first: Letter
    raisings: list[Raising]
    raised_at: datetime
    last_at: datetime  # of the last letter that changed it
    about: dict[str, None]  # Message-IDs, as an ordered set
    step: Step = Step.ASKED
    due: Due | None = None
    ends: Due | None = None  # the moment that it is about, after which it is pointless
    proposed: Due | None = None  # a new deadline that the debtor has asked for
    shared: bool = False  # any of several people may settle it
    committed: bool = False  # the debtor has said that they will do it
    unclear: bool = False  # a later letter may have ended it, or passed the move to the other side
    maybe_done: bool = False  # the debtor has written since, in words that may have delivered it
    remainder: bool = False  # promised along with a delivery, so the next thanks are not for it
    delivered: frozenset[str] = frozenset()  # the kinds of thing handed over so far
    untouched_by: set[str] = field(default_factory=set)  # letters that were about something else

    @property
    def is_open(self) -> bool:
        return self.step not in CLOSING_STEPS

    @property
    def owner_owes(self) -> bool:
        return self.kind != Kind.WAITING

    @property
    def by_rule(self) -> bool:
        return any(raising.by_rule for raising in self.raisings)

    @property
    def audience(self) -> set[str]:
        """Everybody who saw it being opened."""
        envelope = self.first.envelope
        people = (self.person, *envelope.to, *envelope.cc, *envelope.reply_to)
        return {person.email for person in people}

    def move(self, step: Step, letter: Letter) -> None:
        """Record what a letter did to it."""
        self.step = step
        self.about[letter.envelope.message_id] = None
        self.last_at = letter.envelope.sent_at

    def raise_again(self, step: Step, letter: Letter, due: Due | None) -> None:
        """Record that a letter asked for it or promised it anew, perhaps with a new deadline."""
        if due is not None and not self._repeats_deadline(due):
            if self.due is not None:
                step = Step.RESCHEDULED
            self.due = due
            self.ends = None
        self.move(step, letter)
        self.raised_at = letter.envelope.sent_at
        self.proposed = None
        self.maybe_done = False

    def _repeats_deadline(self, due: Due) -> bool:
        """A day that merely repeats the deadline's does not take its clock time away."""
        if self.due is None:
            return False
        return due in (self.due, Due(self.due.day))
