"""The morning review: the owner's answer to a `memory` item."""

from hermes_proactive.app.learning.review import decide
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.items import Item
from hermes_proactive.model.replies import Answer, Change, Request, Special
from hermes_proactive.model.verbs import Verb


def keep(turn: Turn, request: Request, item: Item) -> Answer:
    return _answer_claim(turn, request, item, Verb.KEEP)


def drop(turn: Turn, request: Request, item: Item) -> Answer:
    return _answer_claim(turn, request, item, Verb.DROP)


def edit(turn: Turn, request: Request, item: Item) -> Answer:
    return _answer_claim(turn, request, item, Verb.EDIT)


def _answer_claim(turn: Turn, request: Request, item: Item, verb: Verb) -> Answer:
    """Decide the claim that the item asks about. The agent cannot do that for the owner."""
    if request.sender is None:
        return tell(turn.runtime, "unfit", item)
    study = Study.of(turn.runtime)
    claim = study.claims.get(item.key)
    if claim is None:
        return tell(turn.runtime, "unfit", item)

    revision = turn.last_revision(item)
    decided = decide(study, claim, verb, request.text)
    if decided is None:
        return Answer(parts=(study.say(claim, "how"),), items=(item,))
    turn.history.record(Change(verb=Special.REVIEW, item=item.id, revision=revision))

    current = turn.store.items.get(item.id) or item
    return Answer(parts=(study.say(decided, decided.state),), items=(current,))
