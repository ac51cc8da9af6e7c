"""Plays a thread's letters in order.

Each sender acts on what they owe, then on what they are owed, then asks.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from hermes_proactive.model.acts import ActKind, Origin
from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.reading.acts import PROMISES
from hermes_proactive.rules.reading.deadlines import undated
from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.turn import Matter, Turn, same_thing, says, topic

_WORTH_LISTING, _DOUBTFUL, _SURE = 0.45, 0.65, 0.8
_MAX_OPEN, _RECENT = 12, 24
_REPLY_TIME = timedelta(hours=20)


def fold(letters: Sequence[Letter], owner: Owner) -> list[Loop]:
    """Takes letters in any order, and gives at most one loop of each kind, closed ones included."""
    unique = {letter.envelope.message_id: letter for letter in letters if not letter.draft}
    ordered = sorted(
        unique.values(),
        key=lambda one: (one.envelope.sent_at, len(one.envelope.parents), one.envelope.message_id),
    )
    written = [letter.envelope for letter in ordered if letter.origin == Origin.PERSON]
    selves = {
        person
        for one in written
        for person in (one.sender, *one.to, *one.cc)
        if person.email in owner.addresses
    }
    matters: list[Matter] = []
    for letter in ordered:
        if letter.origin == Origin.BOUNCE:
            _bounce(letter, matters)
        elif letter.origin == Origin.PERSON and (letter.acts or matters):
            turn = Turn(letter, owner, [*selves, *map(Address, owner.addresses)])
            if turn.others or not turn.mine:  # not a note to self
                _play(turn, matters)
                latest = {
                    matter.kind: matter for matter in matters
                }  # old closed ones are never looked at again
                matters[:-_RECENT] = [
                    one for one in matters[:-_RECENT] if one.open or one is latest[one.kind]
                ]
    loops = []
    for kind in dict.fromkeys(matter.kind for matter in matters):
        group = [matter for matter in matters if matter.kind == kind]
        live = sorted((matter for matter in group if matter.open), key=_urgency) or group[-1:]
        it, about = live[0], tuple(dict.fromkeys(one for matter in live for one in matter.about))
        subject, times = (
            bare_subject(it.first.envelope.subject),
            (it.first.envelope.sent_at, it.raised_at, written[-1].sent_at),
        )
        loop = Loop(
            kind, it.open, it.step, about, it.person, subject, _quote(it, owner), *times, it.due
        )
        loops.append(replace(loop, confidence=round(it.confidence, 2), by_owner=it.by_owner))
    return loops


def _quote(it: Matter, owner: Owner) -> str:
    moved = it.due and it.act.due not in (None, it.due, Due(it.due.day))
    return (
        undated(it.act.quote, Setting.of_mail(it.first.envelope.sent_at, owner))
        if moved
        else it.act.quote
    )


def _urgency(it: Matter | Act) -> tuple[date, float, float]:
    return (
        it.due.day if it.due else date.max,
        it.due.at.timestamp() if it.due and it.due.at else 1e18,
        -it.confidence,
    )


def _bounce(letter: Letter, matters: list[Matter]) -> None:
    returned = set(letter.envelope.parents)
    for matter in matters:
        if (
            matter.open
            and matter.kind == Kind.WAITING
            and not matter.committed
            and (not returned or returned & matter.about.keys())
        ):
            matter.raise_again(Step.BOUNCED, letter, None)


def _play(turn: Turn, matters: list[Matter]) -> None:
    live = [matter for matter in matters if matter.open]
    debts, claims = list(filter(turn.owes, live)), list(filter(turn.is_owed, matters[-_RECENT:]))
    for matter in filter(turn.takes_over, live):
        matter.move(Step.HANDED_OFF, turn.letter)
    promises = _promises(turn, debts) if debts else _unprompted(turn, claims)
    held = any(turn.about(debt, "stall", "delegate") for debt in debts)
    if turn.all("deliver") or (turn.letter.encloses and not promises and not held):
        _deliver(turn, debts, promises)
    elif not promises:
        for debt in debts:
            _respond(turn, debt)
    for act in promises[: _MAX_OPEN - len(live) + len(debts)]:
        _promise(turn, act, debts, matters)
    if (
        not _claim(turn, claims)
        and len(live) < _MAX_OPEN
        and all(debt.step != Step.HANDED_OFF for debt in debts)
    ):
        _ask(turn, debts, matters)


def _deliver(turn: Turn, debts: list[Matter], promises: list[Act]) -> None:
    """Close all that is owed, unless the letter names only some or promises more."""
    sent = (
        {word for act in turn.all("deliver") for word in topic(act)}
        if len(debts) > 1 or promises
        else set()
    )
    for debt in [debt for debt in debts if sent and sent & topic(debt.act)] or debts * (
        not promises
    ):
        if len(debts) > 1 or not any(
            same_thing(act, debt.act) or says(act, "anaphor") for act in promises
        ):
            partly = len(debts) == 1 and turn.about(debt, "remains")
            debt.move(Step.ACKNOWLEDGED if partly else Step.DELIVERED, turn.letter)


def _unprompted(turn: Turn, claims: list[Matter]) -> list[Act]:
    """ "Thanks, I'll pass it on" and "Send it and I'll file it" bind nobody to the reader."""
    found = [act for act in turn.all(*PROMISES) if turn.mine or turn.promises_owner(act)]
    if not turn.mine and turn.all("thanks"):
        found = [act for act in found if says(act, "you")]
    aside = claims or (turn.all("ask") and turn.letter.acts[0].kind != "promise") or not turn.mine
    firm = [act for act in found if act.kind == "promise" and (act.confidence > _SURE or not aside)]
    dated = [act for act in found if (act.due or turn.all("sorry")) and act.confidence >= _DOUBTFUL]
    # Someone's plans for Saturday are news, unless they are for the reader or have a deadline.
    bound = [
        act
        for act in dated
        if act.kind != "promise" and (act.confidence >= _SURE or says(act, "you"))
    ]
    return firm or (dated if turn.mine else bound * (not claims))


def _promises(turn: Turn, debts: list[Matter]) -> list[Act]:
    """When something is owed, a weak commitment counts, and so may a bare day or a bare yes."""
    found, kinds = (
        turn.all(*PROMISES),
        {"ask" if debt.committed else debt.act.kind for debt in debts},
    )
    if turn.all("promise", "deliver", "delegate"):
        return turn.all("promise") or [act for act in found if act.due]
    wanted = bool(kinds & {"ask", "ask_when"})
    weak = [
        act
        for act in found
        if wanted or says(act, "telling") or (turn.asks if act.kind == "offer" else act.due)
    ]
    weak = weak or [act for act in found if act.kind == "intent" and says(act, "you")]
    day = [
        act
        for act in turn.all("redate", "dated")
        if all(act.quote != ask.quote for ask in turn.asks)
    ][:1]
    if (
        weak
        or not wanted
        or (turn.asks and not (day and "ask_when" in kinds))
        or turn.letter.length > 6
    ):
        return [replace(act, confidence=max(act.confidence, _SURE * wanted)) for act in weak[:1]]
    plain_reply = (turn.brief or debts[-1].committed) and not turn.all(
        "stall", "decline", "verdict"
    )
    if day:  # "Thursday." in answer to "When can I have it?"
        sure = day[0].kind == "redate" or "ask_when" in kinds
        return [replace(day[0], confidence=_SURE if sure else _DOUBTFUL)] * (sure or plain_reply)
    asked = any(not debt.committed and (debt.act.kind == "ask" or debt.due) for debt in debts)
    return [Act(ActKind.INTENT, confidence=_DOUBTFUL)] * bool(
        asked and plain_reply and turn.all("agree") and not turn.letter.encloses
    )


def _respond(turn: Turn, debt: Matter) -> None:
    """What a letter that neither delivers nor promises does to something that its sender owes."""
    letter, day, stalls = turn.letter, turn.all("redate", "dated"), turn.all("stall")
    in_words = debt.act.kind != "ask" and not debt.committed
    passed = turn.passes_on(debt)
    if (
        letter.says and letter.length > 1 and debt.act.kind == "question" and in_words
    ):  # other news undoes no answer
        stalls, passed = (
            turn.about(debt, "stall"),
            passed and turn.all("delegate") == turn.about(debt, "delegate"),
        )
    if passed and turn.mine:
        debt.move(Step.HANDED_OFF, letter)
    elif passed or (debt.shared and not turn.mine and turn.brief and turn.all("sorry", "decline")):
        debt.shared = True
        debt.raise_again(
            Step.ACKNOWLEDGED, letter, next((act.due for act in turn.all("delegate")), None)
        )
    elif day and turn.asks and not in_words:  # "Would Monday do?"
        debt.move(Step.ACKNOWLEDGED, letter)
        debt.proposed = day[0].due
    elif not stalls and (
        turn.all("decline", "withdraw") or (in_words and (turn.all("agree") or day))
    ):
        debt.move(Step.DECLINED if turn.all("decline", "withdraw") else Step.ANSWERED, letter)
    elif stalls or not letter.says or (turn.asks and not in_words and turn.brief):
        debt.move(Step.ACKNOWLEDGED if stalls or not debt.committed else debt.step, letter)
        if turn.asks:  # the next move is the other side's
            debt.confidence = min(debt.confidence, _DOUBTFUL)
    elif not debt.committed or (
        says(debt.act, "telling") and not (turn.brief and turn.all("agree"))
    ):
        debt.move(Step.ANSWERED, letter)
    elif not turn.all("sorry"):  # it may have been done in words that the rules do not know
        debt.confidence, debt.maybe_done = min(debt.confidence, _DOUBTFUL), not day


def _promise(turn: Turn, act: Act, debts: list[Matter], matters: list[Matter]) -> None:
    letter = turn.letter
    pending = [debt for debt in debts if debt.open and letter.envelope.message_id not in debt.about]
    requests = [debt for debt in pending if not debt.committed]
    renews = requests or act.kind == "dated" or turn.all("redate", "stall", "sorry")
    earlier = [debt for debt in pending if debt.committed and (renews or same_thing(debt.act, act))]
    old = next(iter(earlier + requests), None)
    if old and old.kind != Kind.REPLY_OWED:
        matter = old
    else:
        matters.append(matter := turn.open(Kind.PROMISE if turn.mine else Kind.WAITING, act))
        if old:
            matter.person, matter.act, matter.by_owner, matter.due = (
                old.person,
                old.act,
                False,
                old.due,
            )
            matter.about |= old.about
    if old and not old.committed and old.act.kind == "question" and turn.all("agree", "deliver"):
        matter.due = None  # that deadline was for the answer
    if not old or len(act.quote) > 12:  # "Will do" says less than the request does
        matter.act, matter.by_owner = act, turn.mine
    matter.raise_again(Step.PROMISED, letter, act.due)
    matter.step = matter.step if matter.committed else Step.PROMISED
    matter.person, matter.confidence = (
        matter.person if turn.mine else turn.sender,
        max(act.confidence, matter.confidence),
    )
    matter.committed, matter.shared, matter.remainder = (
        True,
        False,
        bool(turn.all("deliver")) or letter.encloses,
    )
    for request in requests:
        if request is not matter:
            request.move(Step.BECAME_PROMISE, letter)


def _claim(turn: Turn, claims: list[Matter]) -> bool:
    """What a letter does to the things that its sender is owed.

    True if its requests were about those.
    """
    letter, asks, pressing = turn.letter, turn.asks, turn.all("chase", "missing")
    live = [claim for claim in claims if claim.open]
    mistaken = (
        Step.DELIVERED
        if turn.all("missing")
        else Step.ANSWERED
        if pressing and turn.all("redate")
        else None
    )
    live = live or [claim for claim in claims if claim.step == mistaken][-1:]
    for claim in live * (not pressing and not turn.all("redate")):
        if step := _release(turn, claim):
            claim.move(step, letter)
        claim.remainder = False
    if not (live := [claim for claim in live if claim.open or pressing]):
        return False
    claim = next((one for one in live[:-1] if asks and topic(one.act) & topic(asks[0])), live[-1])
    promised = {act.due for act in turn.all(*PROMISES)}  # the sender's own deadline is not this one
    days = asks + turn.all("redate") * (letter.length <= 8) + turn.all("chase")
    days += [act for act in turn.all("dated") if any(act.quote == ask.quote for ask in asks)]
    due = next((act.due for act in days if act.due and act.due not in promised), None)
    same = not turn.all("also") and any(
        says(act, "redate") or same_thing(act, claim.act) for act in asks
    )
    late = claim.due and claim.due.day < letter.envelope.sent_at.date()
    if pressing or (same and (due or late or not claim.committed)):
        claim.raise_again(Step.CHASED, letter, due)
        claim.confidence = max([claim.confidence, *(act.confidence for act in asks)])
        return True
    agreed = turn.all("dated") * bool(
        claim.committed
        and turn.brief
        and turn.all("agree", "patient")
        and claim.step == Step.ACKNOWLEDGED
    )
    due = None if asks else due or next((act.due for act in agreed), None)
    if due := due or (None if turn.all("decline") else claim.proposed):
        claim.raise_again(claim.step, letter, due)
    return False


def _release(turn: Turn, claim: Matter) -> Step | None:
    """The step by which whoever is owed lets it go, if they do."""
    letter = turn.letter
    if turn.all("withdraw") or (turn.all("received") and not claim.remainder):
        return Step.WITHDRAWN if turn.all("withdraw") else Step.DELIVERED
    if turn.asks or letter.encloses or turn.all("also"):
        return None
    if claim.step == Step.ASKED and turn.all("relent") and not turn.all("dated"):
        return Step.WITHDRAWN
    if turn.all("agree", "stall", "patient"):
        return None
    named = claim.committed and not turn.all("dated")
    if any(
        claim.maybe_done or (named and topic(act) & topic(claim.act)) for act in turn.all("thanks")
    ):
        return Step.DELIVERED
    # Thanks that come when a promise is due, and not in reply to it, are for the thing itself.
    # Bare ones, a day later.
    today = letter.envelope.sent_at.date() - timedelta(not letter.says)
    due = claim.committed and claim.due and claim.due.day <= today
    if (
        due
        and turn.all("thanks")
        and not turn.all("dated")
        and letter.envelope.sent_at - claim.raised_at > _REPLY_TIME
    ):
        return Step.DELIVERED
    if (
        claim.step == Step.ASKED and turn.brief and letter.says
    ):  # a postscript often takes a request back
        claim.confidence = min(claim.confidence, _DOUBTFUL)
    return None


def _ask(turn: Turn, debts: list[Matter], matters: list[Matter]) -> None:
    delivering = debts and turn.all("deliver")
    asks = [
        act
        for act in turn.asks
        if act.confidence >= _WORTH_LISTING and not (delivering and act.kind == "glance")
    ]
    if asks:
        best = min(asks, key=lambda act: (_urgency(act)[:2], act.kind != "ask", -act.confidence))
        if any(
            debt.proposed for debt in debts
        ):  # asking for more time wants a yes, and sets no deadline
            best = replace(best, kind=ActKind.QUESTION, due=None)
        matters.append(matter := turn.open(Kind.WAITING if turn.mine else Kind.REPLY_OWED, best))
        matter.due = best.due
