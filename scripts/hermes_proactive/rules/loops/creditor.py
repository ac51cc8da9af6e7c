"""What a letter does to the things that its sender is owed: lets go, chases, or moves the date."""

from collections.abc import Sequence
from datetime import timedelta

from hermes_proactive.model.acts import COMMITMENTS, ActKind
from hermes_proactive.model.due import Due
from hermes_proactive.model.letters import Act
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.topics import has_cue, may_be_same_thing, topic_of

LONGEST_REDATING = 8  # sentences; in a longer letter a new date may be about anything
REPLY_TIME = timedelta(hours=20)  # thanks that come sooner are for the promise itself


def claim(turn: Turn, claims: Sequence[Obligation]) -> list[Act]:
    """Apply the letter to `claims`. Returns those of its requests that are new business."""
    is_chasing = turn.has(ActKind.CHASE, ActKind.MISSING)
    live = [claim for claim in claims if claim.is_open] or _wrongly_closed(turn, claims)
    if not is_chasing and not turn.has(ActKind.REDATE):
        _let_go(turn, live)
        live = [claim for claim in live if claim.is_open]
    if not live:
        return turn.asks
    meant = _claims_named(turn, live) or _claims_by_default(turn, live)
    for other in live:
        if other not in meant:
            other.untouched_by.add(turn.message_id)
    was_repeated = False
    for one in meant:
        if is_chasing or _repeats(turn, one):
            _chase(turn, one)
            was_repeated = True
        else:
            _move_deadline(turn, one)
    if not was_repeated:
        return turn.asks
    return [ask for ask in turn.asks if _wants_something_else(ask, meant)]


def _wrongly_closed(turn: Turn, claims: Sequence[Obligation]) -> list[Obligation]:
    """The claim that the letter shows not to be over after all: "There was no attachment"."""
    if turn.has(ActKind.MISSING):
        mistake = Step.DELIVERED
    elif turn.has(ActKind.CHASE) and turn.has(ActKind.REDATE):
        mistake = Step.ANSWERED
    else:
        return []
    return [claim for claim in claims if claim.step == mistake][-1:]


def _claims_named(turn: Turn, claims: Sequence[Obligation]) -> list[Obligation]:
    """Of several claims, those whose words the letter uses."""
    if len(claims) < 2:
        return []
    return [claim for claim in claims if topic_of(claim.act.quote).occurs_in(turn.letter)]


def _claims_by_default(turn: Turn, claims: Sequence[Obligation]) -> list[Obligation]:
    """A bare "Any news?" is about everything, and anything else about the latest claim."""
    if turn.has(ActKind.CHASE) and _new_deadline(turn) is None:
        return list(claims)
    return [claims[-1]]


def _wants_something_else(ask: Act, claims: Sequence[Obligation]) -> bool:
    """A request beside a chase is new business if it names another thing, or says "also"."""
    if ask.kind != ActKind.ASK or any(may_be_same_thing(ask, claim.act) for claim in claims):
        return False
    topic = topic_of(ask.quote)
    return ask.stands_apart or all(topic.excludes(topic_of(claim.act.quote)) for claim in claims)


def _new_deadline(turn: Turn) -> Due | None:
    """The deadline that the letter sets for the reader. The sender's own does not count."""
    acts = list(turn.asks)
    if turn.letter.length <= LONGEST_REDATING:
        acts += turn.acts(ActKind.REDATE)
    acts += turn.acts(ActKind.CHASE)
    requests = {ask.quote for ask in turn.asks}
    acts += [act for act in turn.acts(ActKind.DATED) if act.quote in requests]
    own_deadlines = {act.due for act in turn.acts(*COMMITMENTS)}
    return next((act.due for act in acts if act.due and act.due not in own_deadlines), None)


def _repeats(turn: Turn, claim: Obligation) -> bool:
    """Whether the letter asks for the same thing again."""
    if turn.has(ActKind.ALSO):
        return False
    if not any(has_cue(ask, "redate") or may_be_same_thing(ask, claim.act) for ask in turn.asks):
        return False
    is_late = claim.due is not None and claim.due.day < turn.letter.envelope.sent_at.date()
    return is_late or not claim.committed or _new_deadline(turn) is not None


def _chase(turn: Turn, claim: Obligation) -> None:
    claim.raise_again(Step.CHASED, turn.letter, _new_deadline(turn))
    claim.unclear = False
    claim.ends = next((ask.ends for ask in turn.asks), None)
    for act in turn.asks or turn.acts(ActKind.CHASE, ActKind.MISSING):
        claim.raisings.append(Raising(turn.letter, act, is_promise=False))


def _move_deadline(turn: Turn, claim: Obligation) -> None:
    """Take the date that the letter sets or agrees to, or that it does not refuse."""
    due = None
    if not turn.asks:
        due = _new_deadline(turn) or _day_agreed_to(turn, claim)
    if due is None and not turn.has(ActKind.DECLINE):
        due = claim.proposed
    if due is not None:
        claim.raise_again(claim.step, turn.letter, due)


def _day_agreed_to(turn: Turn, claim: Obligation) -> Due | None:
    """The day in "Monday is fine", after the debtor asked for more time."""
    asked_for_time = claim.committed and claim.step == Step.ACKNOWLEDGED
    if asked_for_time and turn.is_brief and turn.has(ActKind.AGREE, ActKind.PATIENT):
        return next((act.due for act in turn.acts(ActKind.DATED)), None)
    return None


def _let_go(turn: Turn, claims: Sequence[Obligation]) -> None:
    for claim in _claims_named(turn, claims) or claims:
        step = _how_sender_lets_go(turn, claim)
        if step is not None:
            claim.move(step, turn.letter)
        elif _may_take_back(turn, claim):
            claim.unclear = True
        claim.remainder = False


def _how_sender_lets_go(turn: Turn, claim: Obligation) -> Step | None:
    if turn.has(ActKind.WITHDRAW):
        return Step.WITHDRAWN
    if turn.has(ActKind.RECEIVED) and not claim.remainder:
        return Step.DELIVERED
    if _has_other_business(turn):
        return None
    if claim.step == Step.ASKED and turn.has(ActKind.RELENT) and not turn.has(ActKind.DATED):
        return Step.WITHDRAWN
    if not _is_still_waiting(turn) and _thanks_for_the_thing(turn, claim):
        return Step.DELIVERED
    return None


def _has_other_business(turn: Turn) -> bool:
    return bool(turn.asks) or turn.letter.encloses or turn.has(ActKind.ALSO)


def _is_still_waiting(turn: Turn) -> bool:
    return turn.has(ActKind.AGREE, ActKind.STALL, ActKind.PATIENT)


def _thanks_for_the_thing(turn: Turn, claim: Obligation) -> bool:
    """Whether the letter thanks for the thing itself, and not for the promise of it."""
    thanks = turn.acts(ActKind.THANKS)
    if not thanks:
        return False
    if claim.maybe_done:
        return True
    if not claim.committed or turn.has(ActKind.DATED):
        return False
    if any(topic_of(act.quote).overlaps(topic_of(claim.act.quote)) for act in thanks):
        return True
    sent_at = turn.letter.envelope.sent_at
    if claim.due is None or sent_at - claim.raised_at <= REPLY_TIME:
        return False
    if turn.letter.says:
        return claim.due.day <= sent_at.date()
    return claim.due.day < sent_at.date()  # bare thanks on the day itself may be in advance


def _may_take_back(turn: Turn, claim: Obligation) -> bool:
    """A short postscript to a request often withdraws it."""
    if _has_other_business(turn) or _is_still_waiting(turn):
        return False
    return claim.step == Step.ASKED and turn.is_brief and turn.letter.says
