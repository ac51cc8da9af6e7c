"""What the judgement looks at. Nothing here depends on a language, a name or a company.

Changing a feature calls for new weights: see `tests/training/loops`.
"""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum, auto

from hermes_proactive.model.acts import COMMITMENTS, REQUESTS, ActKind
from hermes_proactive.model.history import Habits
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.linear import Features, damped, probability
from hermes_proactive.rules.loops.obligation import Obligation, Raising
from hermes_proactive.rules.loops.turn import Turn
from hermes_proactive.rules.reading.people import is_desk, looks_like_a_person
from hermes_proactive.rules.reading.topics import (
    has_cue,
    is_about_meeting,
    share_of_words,
    topic_of,
    topic_of_subject,
)

SOON = timedelta(hours=24)
_REQUEST_KINDS = (*REQUESTS, ActKind.POSSIBLE_REQUEST)


class Place(StrEnum):
    """Where the owner stands among the people of a letter."""

    SENDER = auto()
    ALONE = auto()  # the only one in To
    AMONG_FEW = auto()
    AMONG_SEVERAL = auto()
    IN_A_CROWD = auto()
    COPIED = auto()
    UNLISTED = auto()  # reached through a list or a blind copy


class Role(StrEnum):
    """What the sender of a later letter is to an obligation."""

    DEBTOR = auto()
    CREDITOR = auto()
    OWNER_TO_OTHERS = auto()  # as when they forward it
    THIRD_PARTY = auto()


@frozen
class Relation:
    """What the other party is to the owner."""

    habits: Habits
    is_colleague: bool

    @property
    def is_stranger(self) -> bool:
        return self.habits.sent == 0 and not self.is_colleague


def place_of_owner(turn: Turn) -> Place:
    others = len(turn.others_in_to)
    if turn.from_owner:
        return Place.SENDER
    if not turn.owner_in_to:
        if turn.owner_in_cc:
            return Place.COPIED
        return Place.UNLISTED
    if others == 0:
        return Place.ALONE
    if others < 3:
        return Place.AMONG_FEW
    if others < 8:
        return Place.AMONG_SEVERAL
    return Place.IN_A_CROWD


def opening_features(
    raising: Raising, turn: Turn, previous: Turn | None, relation: Relation
) -> Features:
    """Signs of whether a sentence really opens a loop. `previous` is the letter before it."""
    features = _of_sentence(raising, turn)
    features |= _of_letter(turn)
    features |= _of_tone(turn.letter)
    if not turn.from_owner:
        features |= _of_addressing(raising.act, turn)
        features |= _of_sender(relation, turn)
    if previous is not None:
        sides_change = previous.from_owner != turn.from_owner
        features["follows a letter"] = True
        features["follows the other side"] = sides_change
        features["follows a request"] = sides_change and bool(previous.asks)
    return features


def _of_sentence(raising: Raising, turn: Turn) -> Features:
    act = raising.act
    alike: Sequence[ActKind] = _REQUEST_KINDS
    opposite: Sequence[ActKind] = COMMITMENTS
    if raising.is_promise:
        alike = COMMITMENTS
        opposite = _REQUEST_KINDS
    place = place_of_owner(turn)
    subject = topic_of_subject(turn.letter)
    features: Features = {
        "phrasing": act.phrasing / 2,
        f"phrasing, owner {place}": act.phrasing / 4,
        f"owner {place}": True,
        f"kind {act.kind}": True,
        "found by a rule": raising.by_rule,
        "how surely by a rule": act.confidence * raising.by_rule,
        "has a deadline": act.due is not None,
        "names its thing": bool(topic_of(act.quote).things),
        "more of the like": _strength([one for one in turn.acts(*alike) if one.quote != act.quote]),
        "the opposite beside it": _strength(turn.acts(*opposite)),
        "is about a moment": act.ends is not None,
        "says you": has_cue(act, "you"),
        "stands apart": act.stands_apart,
        "shares a word with the subject": topic_of(act.quote).overlaps(subject),
        "subject is a meeting": is_about_meeting(turn.letter.envelope.subject),
    }
    if raising.answers is not None:
        features["answers a request"] = True
        features["answers a request for a deed"] = raising.answers.kind == ActKind.ASK
        features["answers a request with a deadline"] = raising.answers.due is not None
        features["answers a request, briefly"] = turn.is_brief
    return features


def _strength(acts: Sequence[Act]) -> float:
    """About how many of these sentences are what they seem."""
    return damped(sum(probability(act.phrasing) for act in acts))


def _of_letter(turn: Turn) -> Features:
    letter = turn.letter
    return {
        "sentences": damped(letter.length),
        "recipients": damped(len(turn.others_in_to)),
        "copies": damped(len(letter.envelope.cc)),
        "has files": bool(letter.files),
        "is a forward": letter.is_forward,
        "is a reply": letter.is_reply,
        "has no subject": not topic_of_subject(letter),
        "delivers": turn.has(ActKind.DELIVER),
        "stalls": turn.has(ActKind.STALL),
        "agrees": turn.has(ActKind.AGREE),
        "chases": turn.has(ActKind.CHASE),
    }


def _of_tone(letter: Letter) -> Features:
    features = {f"tone {name}": damped(count) for name, count in letter.tone.items()}
    features["tone social, and no work"] = "social" in letter.tone and "work" not in letter.tone
    return features


def _of_addressing(act: Act, turn: Turn) -> Features:
    addressee = turn.addressee(act).name.lower()
    place = place_of_owner(turn)
    if place in (Place.AMONG_FEW, Place.AMONG_SEVERAL):
        place = Place.IN_A_CROWD
    return {f"calls {addressee}": True, f"calls {addressee}, owner {place}": True}


def _of_sender(relation: Relation, turn: Turn) -> Features:
    habits = relation.habits
    from_them = habits.received + habits.broadcast
    is_person = looks_like_a_person(turn.sender)
    features: Features = {
        "sender looks like a person": is_person,
        "sender is a desk": is_desk(turn.sender),
        "sender is new": from_them == 0,
        "sender broadcasts": habits.broadcast / (from_them + 1),
        "sender is a colleague": relation.is_colleague,
        "sender signs": turn.letter.is_signed,
    }
    if habits.sent == 0:
        features["sender is never answered"] = damped(from_them)
    if relation.is_stranger:
        features["stranger, sentences"] = damped(turn.letter.length)
        features["stranger, no person"] = not is_person
        features["stranger, selling"] = damped(turn.letter.tone.get("selling", 0))
    return features


def lasting_features(
    obligation: Obligation, inside: Sequence[Turn], outside: Sequence[Turn], relation: Relation
) -> Features:
    """Signs of whether a real loop is still open when its time comes.

    `inside` and `outside` are the letters since it was last raised, in its conversation and in
    others with the same person. Where several show the same sign, the strongest counts.
    """
    features = _of_obligation(obligation, relation)
    sequels = [_of_sequel_inside(turn, obligation) for turn in inside]
    sequels += [_of_sequel_outside(turn, obligation) for turn in outside]
    for signs in sequels:
        for name, value in signs.items():
            features[name] = max(features.get(name, 0), value)
    return features


def _of_obligation(obligation: Obligation, relation: Relation) -> Features:
    letter = obligation.raisings[-1].letter
    habits = relation.habits
    features: Features = {
        f"{obligation.kind}": True,
        "committed": obligation.committed,
        "has a deadline": obligation.due is not None,
        "wants words": obligation.act.kind in (ActKind.QUESTION, ActKind.GLANCE),
        "several may settle it": obligation.shared,
        "unclear": obligation.unclear,
        "acknowledged": obligation.last_at > obligation.raised_at,
        "has no subject": not topic_of_subject(letter),
        "has files": bool(letter.files),
        "is a reply": letter.is_reply,
        "is a forward": letter.is_forward,
        "they write often": damped(min(habits.sent, habits.received)),
        "colleague": relation.is_colleague,
    }
    if obligation.ends is None:
        texts = (obligation.act.quote, letter.envelope.subject)
        features["is about a meeting of no known day"] = any(map(is_about_meeting, texts))
    if obligation.due is None and obligation.ends is None and letter.first_day is not None:
        days = (letter.first_day - letter.envelope.sent_at.date()).days
        features["names today or tomorrow"] = days <= 1
        features["names a day soon after"] = 1 < days <= 4
    return features | _of_tone(letter)


def role_of(turn: Turn, obligation: Obligation) -> Role:
    if turn.from_owner:
        if not turn.reaches(obligation.person):
            return Role.OWNER_TO_OTHERS
    elif turn.sender.email != obligation.person.email:
        return Role.THIRD_PARTY
    if turn.from_owner == obligation.owner_owes:
        return Role.DEBTOR
    return Role.CREDITOR


def _of_sequel_inside(turn: Turn, obligation: Obligation) -> Features:
    role = role_of(turn, obligation)
    if turn.message_id in obligation.untouched_by:
        return {"a letter was about something else": True}
    parents = turn.letter.envelope.parents
    return {
        f"{role} wrote": True,
        f"{role} wrote, of the owner's debt": obligation.owner_owes,
        f"{role} wrote to whoever waits for the owner": (
            obligation.owner_owes and turn.reaches(obligation.person)
        ),
        f"{role} wrote, to a promise": obligation.committed,
        f"{role} replied to it": bool(parents) and parents[-1] in obligation.about,
        f"{role} said something": turn.letter.says,
        f"{role} wrote sentences": damped(turn.letter.length) / 2,
        f"{role} asked": _strength(turn.acts(*_REQUEST_KINDS)),
        f"{role} promised": _strength(turn.acts(*COMMITMENTS)),
        f"{role} stalled": turn.has(ActKind.STALL, ActKind.DELEGATE),
    }


def _of_sequel_outside(turn: Turn, obligation: Obligation) -> Features:
    """Mail about other things says little, so most signs count by what the two have in common."""
    letter = turn.letter
    role = role_of(turn, obligation)
    in_common = share_in_common(obligation, letter)
    is_soon = letter.envelope.sent_at - obligation.raised_at < SOON
    hands_over = letter.encloses or turn.has(ActKind.DELIVER)
    return {
        f"{role} wrote elsewhere": True,
        f"{role} wrote elsewhere soon": is_soon,
        f"{role} wrote elsewhere soon, with a word of it": is_soon and in_common > 0,
        f"{role} wrote elsewhere of it": in_common,
        f"{role} wrote elsewhere in its words": share_of_words(obligation.first, letter),
        f"{role} sent something elsewhere": hands_over,
        f"{role} sent something elsewhere of it": in_common * hands_over,
        f"{role} replied to a lost letter": letter.is_reply and not letter.envelope.parents,
    }


def share_in_common(obligation: Obligation, letter: Letter) -> float:
    """How much of an obligation's sentence, or of its subject, a letter uses."""
    return max(
        topic_of(obligation.act.quote).share_in(letter),
        topic_of_subject(obligation.first).share_in(letter),
    )
