"""Cases so plain that the learned judgement may not overrule them.

The weights come from office mail of 2001, in English. Whatever they make of other mail, a short,
explicit request or promise between two people is said.
"""

from collections.abc import Sequence

from hermes_proactive.model.acts import COMMITMENTS, ActKind
from hermes_proactive.model.loops import CONFIDENT, WORTH_A_LINE
from hermes_proactive.rules.loops.features import (
    Place,
    Relation,
    Role,
    place_of_owner,
    role_of,
    share_in_common,
)
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.turn import Addressee, Turn
from hermes_proactive.rules.reading.people import is_desk, looks_like_a_person
from hermes_proactive.rules.reading.topics import topic_of

EXPLICIT = 0.75  # an act's own confidence
VERY_EXPLICIT = 0.85
SHORT = 5  # sentences
VERY_SHORT = 2
_SELLING_WORDS = 4
_ONLY_LISTED = 0.3
_ONLY_A_QUESTION = 0.7


def least_confidence(
    obligation: Obligation,
    raised_in: Turn,
    inside: Sequence[Turn],
    outside: Sequence[Turn],
    relation: Relation,
) -> float:
    """The confidence that an open obligation has at least. The letters are those since then."""
    raising = max(
        (one for one in obligation.raisings if one.letter is raised_in.letter),
        key=lambda one: one.act.confidence,
    )
    if not _is_plain(raising, raised_in) or _may_have_ended(obligation, inside, outside):
        return 0
    if not raised_in.from_owner and relation.is_stranger:
        if is_desk(raised_in.sender) or "selling" in raised_in.letter.tone:
            return 0
        return WORTH_A_LINE
    if obligation.due is not None or _is_all_that_it_says(raising, obligation):
        return CONFIDENT
    return WORTH_A_LINE


def most_confidence(obligation: Obligation, raised_in: Sequence[Turn], relation: Relation) -> float:
    """The confidence that an open obligation has at most. `raised_in` starts with its opener."""
    if relation.is_stranger and _is_from_a_company(raised_in[0]):
        return _ONLY_LISTED
    if all(_is_for_nobody_in_particular(turn, obligation) for turn in raised_in):
        return _ONLY_A_QUESTION
    return 1


def _is_from_a_company(turn: Turn) -> bool:
    """Its bills are another kind of item, and its other requests are adverts."""
    if turn.from_owner:
        return False
    is_a_desk = is_desk(turn.sender) and not looks_like_a_person(turn.sender)
    return is_a_desk or turn.letter.tone.get("selling", 0) >= _SELLING_WORDS


def _is_for_nobody_in_particular(turn: Turn, obligation: Obligation) -> bool:
    if turn.from_owner or turn.addressee(obligation.act) == Addressee.OWNER:
        return False
    return place_of_owner(turn) in (Place.IN_A_CROWD, Place.COPIED, Place.UNLISTED)


def _is_plain(raising: Raising, turn: Turn) -> bool:
    if not raising.by_rule or turn.letter.length > SHORT:
        return False
    is_explicit = raising.act.confidence >= EXPLICIT
    is_hedged_with_a_day = raising.is_promise and turn.from_owner and raising.act.due is not None
    if not is_explicit and not is_hedged_with_a_day:
        return False
    if turn.from_owner:
        return len(turn.others_in_to) <= 1 or bool(turn.named(raising.act))
    is_alone = turn.owner_in_to and not turn.others_in_to
    return is_alone or turn.addressee(raising.act) == Addressee.OWNER


def _is_all_that_it_says(raising: Raising, obligation: Obligation) -> bool:
    """Whether the letter was written for this alone, and names what it is about."""
    is_very_short = raising.letter.length <= VERY_SHORT
    names_it = bool(topic_of(obligation.act.quote))
    return is_very_short and names_it and raising.act.confidence >= VERY_EXPLICIT


def _may_have_ended(
    obligation: Obligation, inside: Sequence[Turn], outside: Sequence[Turn]
) -> bool:
    if obligation.unclear:
        return True
    if not all(_is_understood(turn, obligation) for turn in inside):
        return True
    from_debtor = [turn for turn in outside if role_of(turn, obligation) == Role.DEBTOR]
    return any(_may_be_about(turn, obligation) for turn in from_debtor)


def _may_be_about(turn: Turn, obligation: Obligation) -> bool:
    """Whether a letter elsewhere uses a word of it, and not to say that it is still to come."""
    if turn.has(*COMMITMENTS, ActKind.STALL):
        return False
    return share_in_common(obligation, turn.letter) > 0


def _is_understood(turn: Turn, obligation: Obligation) -> bool:
    """Whether the rules know that a later letter of the conversation left the obligation open."""
    if turn.message_id in obligation.about or turn.message_id in obligation.untouched_by:
        return True
    if role_of(turn, obligation) == Role.OWNER_TO_OTHERS:
        return False
    return not turn.letter.says or turn.has(ActKind.PATIENT, ActKind.ALSO)
