"""The loops of one conversation, open and closed."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from hermes_proactive.model.due import Due
from hermes_proactive.model.history import History
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import WORTH_A_LINE, WORTH_LISTING, Closing, Loop
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.addresses import is_colleague
from hermes_proactive.rules.loops import elsewhere
from hermes_proactive.rules.loops.conversation import Conversation
from hermes_proactive.rules.loops.features import Relation, lasting_features, opening_features
from hermes_proactive.rules.loops.judgement import Evidence, chance_opened, chance_wanted
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.plain_cases import least_confidence, most_confidence
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.deadlines import undated
from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.setting import Setting

MOST_SEQUELS_INSIDE = 20
MOST_RAISINGS = 4  # the first letter that raised it, and the latest ones


def find_loops(
    letters: Iterable[Letter], owner: Owner, history: History, closings: Iterable[Closing] = ()
) -> list[Loop]:
    """Takes the letters in any order. The result is in the order of opening."""
    tracker = Tracker(letters, owner, history, closings)
    loops = []
    for obligation in tracker.obligations:
        if not obligation.is_open:
            loops.append(_as_loop(obligation, owner, confidence=0))
            continue
        evidence = tracker.evidence(obligation)
        if _is_worth_listing(obligation, evidence):
            loops.append(_as_loop(obligation, owner, confidence=chance_wanted(evidence)))
    return loops


def _is_worth_listing(obligation: Obligation, evidence: Evidence) -> bool:
    """What a rule found is listed unless it is plainly nothing. A guess must be worth saying."""
    if evidence.least_confidence > 0:
        return True
    if obligation.by_rule:
        return chance_opened(evidence) >= WORTH_LISTING
    return chance_wanted(evidence) >= WORTH_A_LINE


class Tracker:
    """A conversation played to its end, and held against the rest of the mailbox."""

    def __init__(
        self,
        letters: Iterable[Letter],
        owner: Owner,
        history: History,
        closings: Iterable[Closing] = (),
    ) -> None:
        self._history = history
        self._conversation = conversation = Conversation(letters, owner, closings)
        for letter in conversation.letters:
            conversation.play(letter)
        self.obligations = conversation.obligations
        self._turns = list(conversation.turns.values())
        self._previous = {later.message_id: turn for turn, later in pairwise(self._turns)}
        self._positions = {turn.message_id: index for index, turn in enumerate(self._turns)}
        self._outside: dict[Obligation, list[Turn]] = {}
        for obligation in conversation.in_play:
            if obligation.is_open:
                self._look_elsewhere(obligation)

    def _look_elsewhere(self, obligation: Obligation) -> None:
        self._outside[obligation] = []
        for letter in self._history.letters_with(obligation.person.email, obligation.raised_at):
            if letter.envelope.message_id in self._conversation.turns:
                continue
            turn = self._conversation.turn_of(letter)
            step = elsewhere.how_it_closes(turn, obligation)
            if step is not None:
                obligation.move(step, letter)
                return
            self._outside[obligation].append(turn)

    def evidence(self, obligation: Obligation) -> Evidence:
        relation = self._relation(obligation)
        openings = []
        for raising in _best_raisings(obligation):
            message_id = raising.letter.envelope.message_id
            turn = self._conversation.turns[message_id]
            previous = self._previous.get(message_id)
            openings.append((raising, opening_features(raising, turn, previous, relation)))
        inside = self._turns_since(obligation)
        outside = self._outside.get(obligation, [])
        # A chase does not make a plain request any less plain.
        raised_in = [
            self._conversation.turns[one.letter.envelope.message_id] for one, _ in openings
        ]
        return Evidence(
            openings=tuple(openings),
            lasting=lasting_features(obligation, inside, outside, relation),
            most_confidence=most_confidence(obligation, raised_in, relation),
            least_confidence=max(
                least_confidence(obligation, turn, inside, outside, relation) for turn in raised_in
            ),
        )

    def _relation(self, obligation: Obligation) -> Relation:
        email = obligation.person.email
        return Relation(
            habits=self._history.habits(email, obligation.first.envelope.sent_at),
            is_colleague=is_colleague(email, self._conversation.owner),
        )

    def _turns_since(self, obligation: Obligation) -> Sequence[Turn]:
        start = self._positions[obligation.raisings[-1].letter.envelope.message_id] + 1
        following = self._turns[start : start + MOST_SEQUELS_INSIDE]
        following = [turn for turn in following if not turn.letter.envelope.is_forged]
        return [turn for turn in following if turn.letter.envelope.sent_at > obligation.raised_at]


def _best_raisings(obligation: Obligation) -> list[Raising]:
    """Of each letter that raised it, the sentence with the clearest phrasing."""
    best: dict[str, Raising] = {}
    for raising in obligation.raisings:
        message_id = raising.letter.envelope.message_id
        if message_id not in best or raising.act.phrasing > best[message_id].act.phrasing:
            best[message_id] = raising
    first, *later = best.values()
    return [first, *later[1 - MOST_RAISINGS :]]


def _as_loop(obligation: Obligation, owner: Owner, *, confidence: float) -> Loop:
    opener = obligation.first.envelope
    return Loop(
        kind=obligation.kind,
        open=obligation.is_open,
        step=obligation.step,
        about=tuple(obligation.about),
        person=obligation.person,
        subject=bare_subject(opener.subject),
        quote=_quote(obligation, owner),
        opened_at=opener.sent_at,
        raised_at=obligation.raised_at,
        last_at=obligation.last_at,
        due=obligation.due,
        ends=obligation.ends,
        confidence=round(confidence, 2),
        by_owner=obligation.by_owner,
        forged=opener.is_forged,
    )


def _quote(obligation: Obligation, owner: Owner) -> str:
    """The obligation's sentence, without the deadline in it if that has been moved since."""
    act = obligation.act
    due = obligation.due
    if due is None or act.due in (None, due, Due(due.day)):
        return act.quote
    return undated(act.quote, Setting.of_mail(obligation.first.envelope.sent_at, owner))
