"""What a letter of another conversation, between the same two people, does to an obligation.

Only a letter that plainly names the thing closes it. One that may be about it is left to the
judgement, which then raises the loop less readily, or only lists it.
"""

from datetime import timedelta

from hermes_proactive.model.acts import COMMITMENTS, ActKind
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops.debtor import delivered_topic
from hermes_proactive.rules.loops.obligation import Obligation
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.topics import Topic, topic_of, topic_of_subject

ANSWER_TIME = timedelta(days=3)  # a later letter on the subject may be about anything


def how_it_closes(turn: Turn, obligation: Obligation) -> Step | None:
    """The step by which this letter ends the obligation, if it does."""
    if turn.from_owner == obligation.owner_owes:
        return _by_debtor(turn, obligation)
    return _by_creditor(turn, obligation)


def _by_debtor(turn: Turn, obligation: Obligation) -> Step | None:
    if _holds_it_back(turn, obligation):
        return None
    subject = topic_of_subject(turn.letter)
    if turn.has(ActKind.DELIVER) or turn.letter.encloses:
        handed_over = delivered_topic(turn)
        if handed_over.excludes(topic_of(obligation.act.quote)):
            return None
        if _names(handed_over.joined(subject), obligation):
            return Step.DELIVERED
    is_question = obligation.act.kind != ActKind.ASK and not obligation.committed
    is_timely = turn.letter.envelope.sent_at - obligation.raised_at < ANSWER_TIME
    is_statement = turn.letter.says and not turn.asks
    if is_question and is_timely and is_statement and _names(subject, obligation):
        return Step.ANSWERED
    return None


def _holds_it_back(turn: Turn, obligation: Obligation) -> bool:
    """Whether the letter says that this very thing is still to come."""
    wanted = topic_of(obligation.act.quote)
    acts = turn.acts(*COMMITMENTS, ActKind.STALL, ActKind.REMAINS)
    return any(topic_of(act.quote).overlaps(wanted) for act in acts)


def _by_creditor(turn: Turn, obligation: Obligation) -> Step | None:
    if turn.asks or turn.has(ActKind.CHASE, ActKind.MISSING):
        return None
    if any(_names(topic_of(act.quote), obligation) for act in turn.acts(ActKind.THANKS)):
        return Step.DELIVERED
    if not _names(topic_of_subject(turn.letter), obligation):
        return None
    if turn.has(ActKind.WITHDRAW):
        return Step.WITHDRAWN
    if turn.has(ActKind.RECEIVED):
        return Step.DELIVERED
    return None


def _names(topic: Topic, obligation: Obligation) -> bool:
    """Whether a topic is the obligation's thing, and not just another of its kind.

    "The February invoice" is not named by "the March invoice", but "the invoice" is.
    """
    wanted = topic_of(obligation.act.quote) or topic_of_subject(obligation.first)
    return topic.is_mostly(wanted)
