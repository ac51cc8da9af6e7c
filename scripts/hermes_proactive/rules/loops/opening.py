"""The new obligations that a letter's requests make: one for each thing, however many sentences."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from hermes_proactive.model.acts import COMMITMENTS, REQUESTS, ActKind
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.turn import Addressee, Turn
from hermes_proactive.rules.reading.topics import has_cue, is_only_a_call, topic_of

LEAST_CONFIDENCE = 0.45  # of a request that the rules stand behind


def new_obligation(turn: Turn, raising: Raising) -> Obligation:
    """The obligation that a sentence of this letter opens."""
    envelope = turn.letter.envelope
    named = turn.named(raising.act)
    person = turn.sender
    recipients = len(turn.others_in_to) + 1
    if turn.from_owner:
        person = (named or turn.others)[0]
        recipients = len(turn.others_in_to)
    return Obligation(
        kind=_kind(turn, raising),
        person=person,
        act=raising.act,
        by_owner=turn.from_owner,
        first=turn.letter,
        raisings=[raising],
        raised_at=envelope.sent_at,
        last_at=envelope.sent_at,
        about={envelope.message_id: None},
        due=raising.act.due,
        ends=raising.act.ends,
        shared=not named and (turn.letter.to_list or recipients > 1),
    )


def _kind(turn: Turn, raising: Raising) -> Kind:
    if raising.is_promise != turn.from_owner:
        return Kind.WAITING
    if raising.is_promise:
        return Kind.PROMISE
    return Kind.REPLY_OWED


def open_requests(turn: Turn, asks: Sequence[Act], debts: Sequence[Obligation]) -> list[Obligation]:
    """One obligation for each separate thing that `asks` want. `debts` are the sender's own."""
    asks = [ask for ask in asks if ask.confidence >= LEAST_CONFIDENCE]
    if debts and turn.has(ActKind.DELIVER):  # "Here it is. Does that work?" wants nothing more
        asks = [ask for ask in asks if ask.kind != ActKind.GLANCE]
    if any(debt.proposed for debt in debts):  # asking for more time wants a yes, and sets no date
        asks = [replace(ask, kind=ActKind.QUESTION, due=None, ends=None) for ask in asks[:1]]
    opened = []
    for group in _by_thing(turn, asks):
        best = min(group, key=_how_well_it_says_it)
        obligation = new_obligation(turn, Raising(turn.letter, best, is_promise=False))
        obligation.raisings = [Raising(turn.letter, ask, is_promise=False) for ask in group]
        obligation.due = min(group, key=_urgency).due
        opened.append(obligation)
    return opened


def _by_thing(turn: Turn, asks: Sequence[Act]) -> list[list[Act]]:
    """The requests in groups that each want one thing, of one person."""
    groups: list[list[Act]] = []
    for ask in asks:
        same = [group for group in groups if _belongs_to(turn, ask, group)]
        if same:
            same[-1].append(ask)
        else:
            groups.append([ask])
    return groups


def _belongs_to(turn: Turn, ask: Act, group: Sequence[Act]) -> bool:
    best = min(group, key=_how_well_it_says_it)
    asked = set(turn.named(ask))
    asked_before = set(turn.named(best))
    if asked and asked_before and asked.isdisjoint(asked_before):
        return False
    return not is_separate(ask, best)


def _how_well_it_says_it(ask: Act) -> tuple[bool, bool, bool, float]:
    """One that names its thing comes first, then a deed before a question, then the clearest."""
    topic = topic_of(ask.quote)
    return not topic, ask.kind != ActKind.ASK, not topic.things, -ask.phrasing


def _urgency(ask: Act) -> date:
    if ask.due is None:
        return date.max
    return ask.due.day


def is_separate(act: Act, earlier: Act) -> bool:
    """Whether two sentences of one letter are about two things, each worth a loop of its own."""
    topic = topic_of(act.quote)
    earlier_topic = topic_of(earlier.quote)
    if not topic or not earlier_topic or topic.overlaps(earlier_topic):
        return False
    if act.due and earlier.due and act.due.day != earlier.due.day:
        return True
    deeds = (ActKind.ASK, ActKind.PROMISE)
    if act.kind not in deeds and earlier.kind not in deeds:
        return False  # one reply answers all the questions of a letter
    if act.stands_apart and act.kind != ActKind.GLANCE:
        return True
    if act.kind != earlier.kind:
        return False
    are_both_put = act.quote.endswith("?") and earlier.quote.endswith("?")
    return topic.excludes(earlier_topic) or (are_both_put and not has_cue(act, "anaphor"))


def guess_request(turn: Turn) -> list[Obligation]:
    """The likeliest request of a letter in which the rules found none for the owner."""
    acts = turn.acts(*REQUESTS, ActKind.POSSIBLE_REQUEST)
    if not turn.from_owner:
        acts = [act for act in acts if turn.addressee(act) != Addressee.SOMEBODY_ELSE]
    return _guess(turn, acts, is_promise=False)


def guess_promise(turn: Turn) -> list[Obligation]:
    """The likeliest dated commitment of a letter in which the rules found none that binds."""
    dated = [act for act in turn.acts(*COMMITMENTS) if act.due]
    if not turn.from_owner:
        dated = [act for act in dated if may_reach_owner_by_mail(act)]
    guessed = _guess(turn, dated, is_promise=True)
    for obligation in guessed:
        obligation.committed = True
        obligation.move(Step.PROMISED, turn.letter)
    return guessed


def may_reach_owner_by_mail(act: Act) -> bool:
    """Whether mail could show somebody's promise to be kept. A call leaves no trace."""
    is_for_others = has_cue(act, "to_others") and not has_cue(act, "you")
    return not is_for_others and not is_only_a_call(act)


def _guess(turn: Turn, acts: Sequence[Act], *, is_promise: bool) -> list[Obligation]:
    """What the rules let pass is left to the judgement, in a letter that is about work.

    In small talk or in a short note, a passing question or plan is nearly always just that.
    """
    letter = turn.letter
    is_about_work = "work" in letter.tone and not turn.is_brief
    if not acts or not (is_about_work or letter.is_forward or letter.files):
        return []
    best = max(acts, key=lambda act: act.phrasing)
    return [new_obligation(turn, Raising(letter, best, is_promise, by_rule=False))]
