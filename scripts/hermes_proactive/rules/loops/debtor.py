"""What a letter that promises nothing does to the things that its sender owes."""

from collections.abc import Sequence

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.loops.obligation import Obligation
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.topics import (
    Topic,
    has_cue,
    may_be_same_thing,
    topic_of,
    topic_of_files,
)


def is_delivery(turn: Turn, debts: Sequence[Obligation], promises: Sequence[Act]) -> bool:
    """A file or a link is a delivery, unless the letter says that the thing is still to come."""
    if turn.has(ActKind.DELIVER):
        return True
    if promises or not turn.letter.encloses:
        return False
    return not any(turn.acts_about(debt, ActKind.STALL, ActKind.DELEGATE) for debt in debts)


def delivered_topic(turn: Turn) -> Topic:
    """What a letter hands over, going by its words and the names of its files."""
    topic = topic_of_files(turn.letter.files)
    for act in turn.acts(ActKind.DELIVER):
        topic = topic.joined(topic_of(act.quote))
    return topic


def deliver(turn: Turn, debts: Sequence[Obligation], promises: Sequence[Act]) -> None:
    """Close what the letter hands over. It leaves the other debts as they are."""
    delivered = _delivered_debts(turn, debts, promises)
    for debt in debts:
        if debt not in delivered:
            debt.untouched_by.add(turn.message_id)
        elif _is_only_a_part(turn, debt):
            debt.delivered |= delivered_topic(turn).things
            debt.move(Step.ACKNOWLEDGED, turn.letter)
        elif len(debts) > 1:
            debt.move(Step.DELIVERED, turn.letter)
        elif _is_promised_again(debt, promises):
            continue
        elif turn.acts_about(debt, ActKind.REMAINS):
            debt.move(Step.ACKNOWLEDGED, turn.letter)
        else:
            debt.move(Step.DELIVERED, turn.letter)


def _delivered_debts(
    turn: Turn, debts: Sequence[Obligation], promises: Sequence[Act]
) -> list[Obligation]:
    """The debts that the delivery names. If it names none, all that it could be."""
    handed_over = delivered_topic(turn)
    named = [debt for debt in debts if handed_over.overlaps(topic_of(debt.act.quote))]
    if named or promises:
        return named
    return [debt for debt in debts if not _is_for_another_thing(debt, handed_over)]


def _is_for_another_thing(debt: Obligation, handed_over: Topic) -> bool:
    """Slides are no contract. But any document may hold the answer to a question."""
    wants_a_thing = debt.committed or debt.act.kind == ActKind.ASK
    return wants_a_thing and handed_over.excludes(topic_of(debt.act.quote))


def _is_only_a_part(turn: Turn, debt: Obligation) -> bool:
    """Whether the letter names just one of "the contract and the slides"."""
    wanted = topic_of(debt.act.quote).things
    handed_over = delivered_topic(turn).things
    if len(wanted) < 2 or not wanted & handed_over or not has_cue(debt.act, "and"):
        return False
    missing = wanted - handed_over - debt.delivered
    return len(turn.letter.files) < len(wanted) and bool(missing)


def _is_promised_again(debt: Obligation, promises: Sequence[Act]) -> bool:
    return any(may_be_same_thing(act, debt.act) or has_cue(act, "anaphor") for act in promises)


def respond(turn: Turn, debts: Sequence[Obligation]) -> None:
    """Apply a letter that neither delivers nor promises to the debts that it is about."""
    meant = _debts_meant(turn, debts)
    for debt in debts:
        if debt in meant:
            _respond_to(turn, debt)
        else:
            debt.untouched_by.add(turn.message_id)


def _debts_meant(turn: Turn, debts: Sequence[Obligation]) -> Sequence[Obligation]:
    """Of several debts, those whose words the letter uses. Else the questions, else all."""
    if len(debts) < 2:
        return debts
    named = [debt for debt in debts if topic_of(debt.act.quote).occurs_in(turn.letter)]
    questions = [debt for debt in debts if _wants_words(debt)]
    if named:
        return [*named, *questions]
    if questions and turn.is_brief:
        return questions
    return debts


def _wants_words(debt: Obligation) -> bool:
    """Whether saying something can settle it, with no deed."""
    return debt.act.kind != ActKind.ASK and not debt.committed


def _respond_to(turn: Turn, debt: Obligation) -> None:
    letter = turn.letter
    days = turn.acts(ActKind.REDATE, ActKind.DATED)
    if _hands_on(turn, debt) and turn.from_owner:
        debt.move(Step.HANDED_OFF, letter)
    elif _hands_on(turn, debt) or _leaves_it_to_the_others(turn, debt):
        _wait_for_somebody_else(turn, debt)
    elif days and turn.asks and not _wants_words(debt):  # "Would Monday do?"
        debt.move(Step.ACKNOWLEDGED, letter)
        debt.proposed = days[0].due
    elif _stalls(turn, debt):
        _leave_open(turn, debt, Step.ACKNOWLEDGED)
    elif turn.has(ActKind.DECLINE, ActKind.WITHDRAW):
        debt.move(Step.DECLINED, letter)
    elif _wants_words(debt) and (turn.has(ActKind.AGREE) or days):
        debt.move(Step.ANSWERED, letter)
    elif not letter.says or _asks_back(turn, debt):
        _leave_open(turn, debt, _step_after_courtesy(debt))
    elif not debt.committed or _tells_as_promised(turn, debt):
        debt.move(Step.ANSWERED, letter)
    elif not turn.has(ActKind.SORRY):  # it may have been done in words that no rule knows
        debt.unclear = True
        debt.maybe_done = not days


def _may_hold_other_news(turn: Turn, debt: Obligation) -> bool:
    """An answer to a question is not undone by what the same letter says about other things."""
    is_question = debt.act.kind == ActKind.QUESTION and not debt.committed
    return is_question and turn.letter.says and turn.letter.length > 1


def _stalls(turn: Turn, debt: Obligation) -> bool:
    if _may_hold_other_news(turn, debt):
        return bool(turn.acts_about(debt, ActKind.STALL))
    return turn.has(ActKind.STALL)


def _hands_on(turn: Turn, debt: Obligation) -> bool:
    if not turn.passes_on(debt):
        return False
    if _may_hold_other_news(turn, debt):
        return turn.acts(ActKind.DELEGATE) == turn.acts_about(debt, ActKind.DELEGATE)
    return True


def _leaves_it_to_the_others(turn: Turn, debt: Obligation) -> bool:
    """One of several who were asked says no."""
    refuses = turn.is_brief and turn.has(ActKind.SORRY, ActKind.DECLINE)
    return refuses and debt.shared and not turn.from_owner


def _wait_for_somebody_else(turn: Turn, debt: Obligation) -> None:
    due = next((act.due for act in turn.acts(ActKind.DELEGATE)), None)
    debt.shared = True
    debt.raise_again(Step.ACKNOWLEDGED, turn.letter, due)


def _asks_back(turn: Turn, debt: Obligation) -> bool:
    return bool(turn.asks) and turn.is_brief and not _wants_words(debt)


def _step_after_courtesy(debt: Obligation) -> Step:
    if debt.committed:
        return debt.step
    return Step.ACKNOWLEDGED


def _leave_open(turn: Turn, debt: Obligation, step: Step) -> None:
    debt.move(step, turn.letter)
    if turn.asks:  # the next move is the other side's
        debt.unclear = True


def _tells_as_promised(turn: Turn, debt: Obligation) -> bool:
    """A promise to let them know is kept by any statement but a bare yes."""
    only_agrees = turn.is_brief and turn.has(ActKind.AGREE)
    return has_cue(debt.act, "telling") and not only_agrees
