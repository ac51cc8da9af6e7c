"""Which sentences of a letter bind its sender, and the obligations that they make or renew."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.model.acts import COMMITMENTS, ActKind
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.opening import (
    is_separate,
    may_reach_owner_by_mail,
    new_obligation,
)
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.topics import (
    has_cue,
    is_about_meeting,
    may_be_same_thing,
    topic_of,
)

# Levels of an act's own confidence, which its cues give it.
SURE = 0.8
FAIR = 0.65

LONGEST_BARE_REPLY = 6  # sentences
LONGEST_BARE_YES = 12  # characters: "Will do" says less than the request does


def unprompted_promises(turn: Turn, claims: Sequence[Obligation]) -> list[Act]:
    """The commitments of a sender who owes nothing. `claims` are the things that they are owed.

    "Thanks, I'll pass it on" and "Send it and I'll file it" bind nobody to the reader.
    """
    found = turn.acts(*COMMITMENTS)
    if not turn.from_owner:
        found = [act for act in found if _is_meant_for_owner(turn, act)]
    firm = [act for act in found if _is_firm(turn, act, claims)]
    if firm:
        return firm
    apologises = turn.has(ActKind.SORRY)
    dated = [act for act in found if (act.due or apologises) and act.confidence >= FAIR]
    if turn.from_owner:
        return dated
    if claims:
        return []
    return [act for act in dated if _is_more_than_news(act)]


def _is_meant_for_owner(turn: Turn, act: Act) -> bool:
    if turn.has(ActKind.THANKS) and not has_cue(act, "you"):
        return False
    return may_reach_owner_by_mail(act) and turn.is_promised_to_owner(act)


def _is_firm(turn: Turn, act: Act, claims: Sequence[Obligation]) -> bool:
    if act.kind != ActKind.PROMISE:
        return False
    follows_a_request = turn.has(ActKind.ASK) and turn.letter.acts[0].kind != ActKind.PROMISE
    is_aside = bool(claims) or follows_a_request or not turn.from_owner
    return act.confidence > SURE or not is_aside


def _is_more_than_news(act: Act) -> bool:
    """Somebody's plans for Saturday are news, unless they are for the reader or have a deadline."""
    return act.kind != ActKind.PROMISE and (act.confidence >= SURE or has_cue(act, "you"))


def promises_in_reply(turn: Turn, debts: Sequence[Obligation]) -> list[Act]:
    """The commitments of a sender who owes something. A weak one counts, as may a bare yes."""
    if turn.has(ActKind.PROMISE):
        return turn.acts(ActKind.PROMISE)
    if turn.has(ActKind.DELIVER, ActKind.DELEGATE):
        return [act for act in turn.acts(*COMMITMENTS) if act.due]
    awaits_deed = any(_awaits_deed(debt) for debt in debts)
    weak = _weak_commitment(turn, awaits_deed)
    if weak is not None:
        return [weak]
    if not awaits_deed or turn.letter.length > LONGEST_BARE_REPLY:
        return []
    return _bare_reply(turn, debts)


def _awaits_deed(debt: Obligation) -> bool:
    return debt.committed or debt.act.kind in (ActKind.ASK, ActKind.ASK_WHEN)


def _weak_commitment(turn: Turn, awaits_deed: bool) -> Act | None:
    found = turn.acts(*COMMITMENTS)
    if found and awaits_deed:
        return replace(found[0], confidence=max(found[0].confidence, SURE))
    for act in found:
        if has_cue(act, "telling"):
            return act
        if act.kind == ActKind.OFFER and turn.asks:
            return act
        if act.kind == ActKind.INTENT and act.due:
            return act
    return next((act for act in turn.acts(ActKind.INTENT) if has_cue(act, "you")), None)


def _bare_reply(turn: Turn, debts: Sequence[Obligation]) -> list[Act]:
    """A day or a yes that stands for a promise: "Thursday." to "When can I have it?"."""
    asked_when = any(debt.act.kind == ActKind.ASK_WHEN and not debt.committed for debt in debts)
    day = _day_named_in_reply(turn)
    if turn.asks and not (day and asked_when):
        return []
    hedges = turn.has(ActKind.STALL, ActKind.DECLINE, ActKind.VERDICT)
    is_plain = (turn.is_brief or debts[-1].committed) and not hedges
    if day is not None:
        if day.kind == ActKind.REDATE or asked_when:
            return [replace(day, confidence=SURE)]
        if is_plain:
            return [replace(day, confidence=FAIR)]
        return []
    says_yes = is_plain and turn.has(ActKind.AGREE) and not turn.letter.encloses
    if says_yes and any(_can_be_agreed_to(debt) for debt in debts):
        return [Act(kind=ActKind.AGREE, confidence=SURE)]
    return []


def _day_named_in_reply(turn: Turn) -> Act | None:
    questions = {ask.quote for ask in turn.asks}
    days = turn.acts(ActKind.REDATE, ActKind.DATED)
    stated = [act for act in days if act.quote not in questions]
    return next((act for act in stated if not is_about_meeting(act.quote)), None)


def _can_be_agreed_to(debt: Obligation) -> bool:
    return not debt.committed and (debt.act.kind == ActKind.ASK or debt.due is not None)


def make_promises(
    turn: Turn, promises: Sequence[Act], debts: Sequence[Obligation]
) -> list[Obligation]:
    """Apply each promise to the debts that it is about. Returns the obligations that are new."""
    made: list[Obligation] = []
    applied: list[Act] = []
    for act in sorted(promises, key=lambda act: act.due is None):
        if not all(is_separate(act, other) for other in applied):
            continue
        applied.append(act)
        pending = [debt for debt in debts if debt.is_open and turn.message_id not in debt.about]
        promised = _debts_promised(turn, act, pending, alone=len(promises) == 1)
        for debt in promised or [None]:
            obligation = _promise(turn, act, debt)
            if len(promised) == 1 and _says_what_is_owed(act, obligation):
                obligation.act = act
                obligation.by_owner = turn.from_owner
            if obligation is not debt:
                made.append(obligation)
    for debt in debts:
        if promises and debt.is_open and turn.message_id not in debt.about:
            _pass_over(turn, debt)
    return made


def _debts_promised(
    turn: Turn, act: Act, pending: Sequence[Obligation], *, alone: bool
) -> Sequence[Obligation | None]:
    """The debts that a promise names. One that names nothing, as "Will do", is for all of them."""
    topic = topic_of(act.quote)
    named = [debt for debt in pending if topic.overlaps(topic_of(debt.act.quote))]
    if named:
        return named
    possible = [debt for debt in pending if not topic.excludes(topic_of(debt.act.quote))]
    requests = [debt for debt in possible if not debt.committed]
    if requests:
        deeds = [debt for debt in requests if _awaits_deed(debt)] or requests
        if alone:
            return deeds
        return deeds[:1]
    renews = act.kind == ActKind.DATED or turn.has(ActKind.REDATE, ActKind.STALL, ActKind.SORRY)
    return [debt for debt in possible if renews or may_be_same_thing(debt.act, act)][:1]


def _pass_over(turn: Turn, debt: Obligation) -> None:
    """A letter that promises something else has answered the questions, and left the rest."""
    if not _awaits_deed(debt) and turn.letter.says:
        debt.move(Step.ANSWERED, turn.letter)
    else:
        debt.untouched_by.add(turn.message_id)


def _promise(turn: Turn, act: Act, debt: Obligation | None) -> Obligation:
    """The obligation after this promise: `debt` itself, or a new one."""
    if debt is None:
        obligation = new_obligation(turn, Raising(turn.letter, act, is_promise=True))
    elif debt.committed:
        obligation = debt
        obligation.raisings.append(Raising(turn.letter, act, is_promise=True))
    else:
        obligation = _replace_request(turn, act, debt)
    if debt is not None and _deadline_was_for_the_answer(turn, debt):
        obligation.due = None
    obligation.raise_again(Step.PROMISED, turn.letter, act.due)
    if not obligation.committed:
        obligation.step = Step.PROMISED
    if not turn.from_owner:
        obligation.person = turn.sender
    obligation.committed = True
    obligation.shared = False
    obligation.unclear = False
    obligation.remainder = turn.has(ActKind.DELIVER) or turn.letter.encloses
    return obligation


def _replace_request(turn: Turn, act: Act, request: Obligation) -> Obligation:
    """A promise takes the place of the request, with its deadline and its words.

    The request has had its answer, so from now on the loop is only as real as the promise is.
    """
    raising = Raising(turn.letter, act, is_promise=True, answers=request.act)
    if request.kind == Kind.WAITING:
        request.raisings = [raising]
        return request
    promise = new_obligation(turn, raising)
    promise.person = request.person
    promise.act = request.act
    promise.by_owner = False
    promise.due = request.due
    promise.ends = request.ends
    promise.about |= request.about
    request.move(Step.BECAME_PROMISE, turn.letter)
    return promise


def _deadline_was_for_the_answer(turn: Turn, debt: Obligation) -> bool:
    was_question = debt.act.kind == ActKind.QUESTION and not debt.committed
    return was_question and turn.has(ActKind.AGREE, ActKind.DELIVER)


def _says_what_is_owed(act: Act, debt: Obligation) -> bool:
    """Whether a promise is better to quote than the debt's own words: not "Sure, will do"."""
    if len(act.quote) <= LONGEST_BARE_YES:
        return False
    promised = topic_of(act.quote)
    wanted = topic_of(debt.act.quote)
    if not wanted or promised.overlaps(wanted):
        return True
    return bool(promised) and debt.act.kind != ActKind.ASK
