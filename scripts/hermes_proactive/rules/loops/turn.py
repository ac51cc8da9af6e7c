"""One letter as the owner sees it: who wrote it, whom it addresses, and what it can touch."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from hermes_proactive.model.acts import REQUESTS, ActKind
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.loops.obligation import Obligation
from hermes_proactive.rules.reading import people
from hermes_proactive.rules.reading.topics import has_cue, may_be_same_thing

BRIEF = 3  # sentences
MOST_PEOPLE = 50  # whose names are looked for
CROWD = 6  # further recipients

# How much of a request that names nobody falls on the owner.
_SHARE_ON_A_LIST = 0.8
_SHARE_AMONG_FEW = 0.75
_SHARE_IN_A_CROWD = 0.55


class Addressee(Enum):
    """Whose name a sentence calls."""

    NOBODY = auto()
    OWNER = auto()
    SOMEBODY_ELSE = auto()


class Turn:
    """A letter in its conversation. `selves` is the owner under every name used for them there."""

    def __init__(self, letter: Letter, owner: Owner, selves: Sequence[Address]) -> None:
        envelope = letter.envelope
        self._own = owner.addresses
        self.sender = envelope.sender
        self.from_owner = self.sender.email in self._own
        self.others_in_to = self._without_owner(envelope.to)
        self.others = (self.others_in_to + self._without_owner(envelope.cc))[:MOST_PEOPLE]
        self.owner_in_to = len(self.others_in_to) < len(envelope.to)
        self.owner_in_cc = any(person.email in self._own for person in envelope.cc)
        self.is_brief = letter.length <= BRIEF
        self._selves = list(selves)
        self._addressable = list(self.others)
        if not self.from_owner:
            self._addressable = self._selves + self.others
        self.letter = self._with_tasks_assigned(letter)
        self.asks = self._asks_that_concern_owner()

    def _without_owner(self, addresses: Sequence[Address]) -> list[Address]:
        return [person for person in addresses if person.email not in self._own]

    def _with_tasks_assigned(self, letter: Letter) -> Letter:
        if not any(act.stands_apart or act.kind == ActKind.TASK for act in letter.acts):
            return letter
        return replace(letter, acts=tuple(self._assigned(act) for act in letter.acts))

    def _assigned(self, act: Act) -> Act:
        """A task is a promise if it is the sender's own, and a request if it is a recipient's."""
        if act.kind == ActKind.ASK and act.stands_apart and self._means_sender(act.to[:1]):
            return replace(act, kind=ActKind.PROMISE, to=())  # "- Tom: book the room"
        if act.kind != ActKind.TASK:
            return act
        if self._means_sender(act.to):
            return replace(act, kind=ActKind.PROMISE, to=())
        if self.named(act):
            return replace(act, kind=ActKind.ASK)
        return act

    def _means_sender(self, names: tuple[str, ...]) -> bool:
        senders = [self.sender]
        if self.from_owner:
            senders = self._selves
        if people.named(names, self._addressable):
            return False
        return any(map(people.is_myself, names)) or bool(people.named(names, senders))

    def _asks_that_concern_owner(self) -> list[Act]:
        """The requests that the owner makes or must answer, less sure where that is less clear."""
        asks = []
        for act in self.acts(*REQUESTS):
            share = self._owners_share(act)
            if share > 0:
                asks.append(replace(act, confidence=act.confidence * share))
        return asks

    def _owners_share(self, act: Act) -> float:
        addressee = self.addressee(act)
        if self.from_owner:
            if self.letter.to_list and addressee == Addressee.NOBODY:
                return _SHARE_ON_A_LIST
            return 1
        if addressee == Addressee.OWNER:
            return 1
        if addressee == Addressee.SOMEBODY_ELSE or not self.owner_in_to:
            return 0
        if not self.others_in_to:
            return 1
        if len(self.others_in_to) < CROWD:
            return _SHARE_AMONG_FEW
        return _SHARE_IN_A_CROWD

    @property
    def message_id(self) -> str:
        return self.letter.envelope.message_id

    @property
    def is_note_to_self(self) -> bool:
        return self.from_owner and not self.others

    def acts(self, *kinds: ActKind) -> list[Act]:
        """The letter's acts of these kinds, in the order of the kinds."""
        return [act for kind in kinds for act in self.letter.acts if act.kind == kind]

    def has(self, *kinds: ActKind) -> bool:
        return any(act.kind in kinds for act in self.letter.acts)

    def acts_about(self, obligation: Obligation, *kinds: ActKind) -> list[Act]:
        """The acts of these kinds, without those that are plainly about something else."""
        return [act for act in self.acts(*kinds) if may_be_same_thing(act, obligation.act)]

    def named(self, act: Act) -> list[Address]:
        """The recipients whom a sentence calls by name."""
        return people.named(act.to, self._addressable)

    def addressee(self, act: Act) -> Addressee:
        named = self.named(act)
        if not named:
            return Addressee.NOBODY
        if any(person.email in self._own for person in named):
            return Addressee.OWNER
        return Addressee.SOMEBODY_ELSE

    def reaches(self, person: Address) -> bool:
        return any(other.email == person.email for other in self.others)

    def is_promised_to_owner(self, act: Act) -> bool:
        addressee = self.addressee(act)
        if addressee != Addressee.NOBODY:
            return addressee == Addressee.OWNER
        return self.owner_in_to and len(self.others_in_to) < 2 and not self.letter.to_list

    def owes(self, obligation: Obligation) -> bool:
        """Whether the sender owes this, and is writing to whoever waits for it."""
        if self.from_owner != obligation.owner_owes:
            return False
        if self.from_owner:
            return self._is_reply_to_creditor(obligation)
        return self.sender.email == obligation.person.email or self._stands_in(obligation)

    def _is_reply_to_creditor(self, obligation: Obligation) -> bool:
        """A forward to others who saw the request is no answer to it."""
        if self.letter.is_forward:
            return self.reaches(obligation.person)
        audience = obligation.audience
        return any(person.email in audience for person in self.others)

    def _stands_in(self, obligation: Obligation) -> bool:
        """Somebody who was only copied does not answer for the one asked. A newcomer does."""
        if obligation.shared or self.has(ActKind.DELIVER, ActKind.PROMISE):
            return True
        if any(has_cue(act, "you") for act in self.acts(ActKind.INTENT)):
            return True
        return self.sender.email not in obligation.audience or self._knows_answer(obligation)

    def _knows_answer(self, obligation: Obligation) -> bool:
        """Anyone can answer a question of fact."""
        if not self.letter.says or self.asks or self.has(ActKind.ALSO, ActKind.STALL):
            return False
        return obligation.act.kind == ActKind.QUESTION and not has_cue(obligation.act, "you")

    def is_owed(self, obligation: Obligation) -> bool:
        """Whether the sender is the one who waits for this."""
        if self.from_owner:
            return not obligation.owner_owes
        return obligation.owner_owes and self.sender.email == obligation.person.email

    def takes_over(self, obligation: Obligation) -> bool:
        """Whether a third person does what the owner was asked to do."""
        if self.from_owner or obligation.kind != Kind.REPLY_OWED:
            return False
        if self.is_owed(obligation) or self.asks or not self.reaches(obligation.person):
            return False
        deeds = self.acts(ActKind.DELIVER, ActKind.PROMISE, ActKind.INTENT)
        if deeds and (obligation.shared or self.has(ActKind.WITHDRAW)):
            return True
        if self._knows_answer(obligation) and not obligation.shared:
            return True
        return bool(self.acts_about(obligation, ActKind.DELIVER, ActKind.PROMISE))

    def passes_on(self, debt: Obligation) -> bool:
        """Whether the sender hands it to somebody else: "Tom, can you take this?"."""
        if self.has(ActKind.DELEGATE):
            return True
        creditors = self._own
        if self.from_owner:
            creditors = frozenset({debt.person.email})
        for ask in self.acts(ActKind.ASK):
            asked = {person.email for person in self.named(ask)}
            if asked and asked.isdisjoint(creditors):
                return True
        return False
