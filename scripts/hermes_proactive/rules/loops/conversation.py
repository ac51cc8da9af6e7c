"""Plays the letters of one conversation in order, and keeps its obligations."""

from collections.abc import Iterable, Sequence

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Closing
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops import creditor, debtor, opening, promising
from hermes_proactive.rules.loops.obligation import Obligation
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.topics import likeness

# A letter is held against so many obligations, which keeps a long conversation linear. One that is
# pushed out stays open until the owner closes it or it expires.
MOST_IN_PLAY = 30
CLOSED_IN_PLAY = 6  # the latest closed ones, which "There was no attachment" may reopen


class Conversation:
    """The state of a conversation after the letters played so far."""

    def __init__(
        self, letters: Iterable[Letter], owner: Owner, closings: Iterable[Closing]
    ) -> None:
        self.owner = owner
        self.letters = _in_order(letters)
        self.turns: dict[str, Turn] = {}  # by Message-ID, in order
        self.obligations: list[Obligation] = []
        self.in_play: list[Obligation] = []
        self._closings = sorted(closings, key=lambda closing: closing.at, reverse=True)
        self._selves = _selves(self.letters, owner)

    def play(self, letter: Letter) -> None:
        while self._closings and self._closings[-1].at < letter.envelope.sent_at:
            self._close(self._closings.pop())
        if letter.origin == Origin.BOUNCE:
            self._bounce(letter)
        if letter.origin != Origin.PERSON:
            return
        turn = self.turn_of(letter)
        if turn.is_note_to_self or (turn.from_owner and letter.envelope.is_forged):
            return
        self.turns[turn.message_id] = turn
        opened = _take_turn(turn, self._within_reach_of(letter))
        self.obligations += opened
        self.in_play = _still_in_play(self.in_play + opened)

    def _within_reach_of(self, letter: Letter) -> list[Obligation]:
        """Forged mail touches only what forged mail has opened, and so closes nothing real."""
        if letter.envelope.is_forged:
            return [one for one in self.in_play if one.first.envelope.is_forged]
        return self.in_play

    def turn_of(self, letter: Letter) -> Turn:
        return Turn(letter, self.owner, self._selves)

    def _close(self, closing: Closing) -> None:
        candidates = [
            obligation
            for obligation in self.in_play
            if obligation.is_open
            and obligation.kind == closing.kind
            and closing.opener in obligation.about
        ]
        if candidates:
            meant = max(candidates, key=lambda one: likeness(one.act.quote, closing.quote))
            meant.step = Step.RESOLVED

    def _bounce(self, report: Letter) -> None:
        """The owner still waits for the answer to a request that never arrived."""
        returned = set(report.envelope.parents)
        for obligation in self.in_play:
            is_request = obligation.kind == Kind.WAITING and not obligation.committed
            was_returned = not returned or not returned.isdisjoint(obligation.about)
            if obligation.is_open and is_request and was_returned:
                obligation.raise_again(Step.BOUNCED, report, None)


def _in_order(letters: Iterable[Letter]) -> list[Letter]:
    """Without drafts and duplicates. Within one second, a reply comes after its parent."""
    unique = {letter.envelope.message_id: letter for letter in letters if not letter.draft}
    return sorted(
        unique.values(),
        key=lambda one: (one.envelope.sent_at, len(one.envelope.parents), one.envelope.message_id),
    )


def _selves(letters: Sequence[Letter], owner: Owner) -> list[Address]:
    """The owner under every name that the conversation gives them."""
    selves = {Address(email) for email in owner.addresses}
    for letter in letters:
        envelope = letter.envelope
        for person in (envelope.sender, *envelope.to, *envelope.cc):
            if person.email in owner.addresses:
                selves.add(person)
    return sorted(selves, key=lambda person: (person.email, person.name))


def _take_turn(turn: Turn, obligations: Sequence[Obligation]) -> list[Obligation]:
    """Apply one letter to the obligations so far. Returns those that it opens."""
    live = [obligation for obligation in obligations if obligation.is_open]
    debts = [obligation for obligation in live if turn.owes(obligation)]
    claims = [obligation for obligation in obligations if turn.is_owed(obligation)]
    for obligation in live:
        if turn.takes_over(obligation):
            obligation.move(Step.HANDED_OFF, turn.letter)

    opened = _act_as_debtor(turn, debts, claims)
    new_asks = creditor.claim(turn, claims)
    if any(debt.step == Step.HANDED_OFF for debt in debts):
        return opened  # its request is the handing off
    requests = opening.open_requests(turn, new_asks, debts)
    if not requests and not opened and not _has_touched(turn, claims):
        requests = opening.guess_request(turn)
    return opened + requests


def _act_as_debtor(
    turn: Turn, debts: Sequence[Obligation], claims: Sequence[Obligation]
) -> list[Obligation]:
    """Deliver, answer or promise. Returns the new obligations of the sender."""
    if debts:
        promises = promising.promises_in_reply(turn, debts)
    else:
        promises = promising.unprompted_promises(turn, claims)
    if debtor.is_delivery(turn, debts, promises):
        debtor.deliver(turn, debts, promises)
    elif not promises:
        debtor.respond(turn, debts)
    if promises:
        return promising.make_promises(turn, promises, debts)
    if any(debt.is_open for debt in debts):
        return []
    return opening.guess_promise(turn)


def _has_touched(turn: Turn, obligations: Sequence[Obligation]) -> bool:
    return any(turn.message_id in obligation.about for obligation in obligations)


def _still_in_play(obligations: list[Obligation]) -> list[Obligation]:
    live = [obligation for obligation in obligations if obligation.is_open]
    closed = [obligation for obligation in obligations if not obligation.is_open]
    kept = {*live[-MOST_IN_PLAY:], *closed[-CLOSED_IN_PLAY:]}
    return [obligation for obligation in obligations if obligation in kept]
