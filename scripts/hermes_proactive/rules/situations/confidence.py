"""What a loop's confidence allows, once the owner's own reactions to that person are added."""

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.loops import CONFIDENT, WORTH_A_LINE
from hermes_proactive.model.people import Person


def is_priority_request(item: Item, person: Person | None) -> bool:
    """Whether somebody who should not wait has asked for it."""
    if item.kind != Kind.REPLY_OWED or item.forged:
        return False
    return person is not None and person.is_priority


def confidence(item: Item, person: Person | None) -> float:
    """The chance that the owner wants to hear of an item.

    Reactions tip only what is in doubt. A clear request from somebody whose requests are usually
    dropped loses its nudge (see `gate/standing.py`), and never its line in the digest.
    """
    if is_priority_request(item, person):
        return max(item.confidence, CONFIDENT)
    if person is None or item.confidence >= CONFIDENT:
        return item.confidence
    odds_for = item.confidence * person.odds
    return odds_for / (odds_for + 1 - item.confidence)


def is_doubtful(item: Item, person: Person | None) -> bool:
    """Whether it is put as a question, may not interrupt, and is said once at most."""
    return item.kind.traits.is_loop and confidence(item, person) < CONFIDENT


def is_unlikely(item: Item, person: Person | None) -> bool:
    """Whether it is only listed."""
    return item.kind.traits.is_loop and confidence(item, person) < WORTH_A_LINE
