"""The owner's word on a claim, from the chat or the `memory` command.

The caller holds the transaction.
"""

from dataclasses import replace

from hermes_proactive.app.learning.offers import reconsider
from hermes_proactive.app.learning.study import Study
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.learning import Birthday, Claim, ClaimState, Mute, Priority
from hermes_proactive.model.people import Address, Person
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.learning.birthdays import read_birthday
from hermes_proactive.rules.learning.claims import as_memory

LONGEST_NOTE = 80  # characters

_CLAIM_STATE_OF_ITEM = {
    ItemState.SETTLED: ClaimState.KEPT,
    ItemState.DROPPED: ClaimState.DROPPED,
}


def decide(study: Study, claim: Claim, verb: Verb, text: str = "") -> Claim | None:
    """Keep, drop or edit a claim, and close the item that asked about it.

    An edit also keeps. The result is None, and nothing changes, if an edit does not fit the claim.
    """
    decided: Claim | None = claim
    if verb == Verb.EDIT:
        decided = _edited(study, claim, text)
    if decided is None:
        return None

    item_state = ItemState.SETTLED
    if verb == Verb.DROP:
        item_state = ItemState.DROPPED
    decided = replace(decided, state=_CLAIM_STATE_OF_ITEM[item_state], decided_at=study.now)

    item = study.store.items.by_key(claim.key)
    if item:
        closed = item.closed(item_state, Actor.OWNER, study.now)
        closed = replace(closed, memory=as_memory(decided))
        study.store.items.save(closed, Actor.OWNER, verb, study.now)
    _apply(study, claim, decided)
    return decided


def unmute(study: Study, person: Address) -> None:
    """Lift a mute. However it was made, it is dropped as a claim, so it is not offered again."""
    mutes = []
    for claim in study.claims.all():
        is_kept = claim.state == ClaimState.KEPT
        if isinstance(claim, Mute) and is_kept and person.email in claim.addresses:
            mutes.append(claim)
    if not mutes:
        made_by_reply = Mute(
            key=Mute.key_for(person),
            person=person,
            addresses=(person.email,),
            seen_at=study.now,
            state=ClaimState.KEPT,
        )
        mutes.append(made_by_reply)
    for mute in mutes:
        decide(study, mute, Verb.DROP)


def follow_item(study: Study, item: Item) -> None:
    """Put a claim back as its `memory` item shows it, after `undo` has restored that item."""
    before = study.claims.get(item.key)
    if before is None or item.memory is None:
        return
    state = _CLAIM_STATE_OF_ITEM.get(item.state, ClaimState.OPEN)
    claim = replace(before, state=state, decided_at=item.closed_at)
    if isinstance(claim, Birthday) and item.memory.birthday:
        claim = replace(claim, day=item.memory.birthday)
    elif isinstance(claim, Priority):
        claim = replace(claim, note=item.memory.note)
    _apply(study, before, claim)


def _edited(study: Study, claim: Claim, text: str) -> Claim | None:
    """A birthday takes a date, and a priority a note. Nothing else can be edited."""
    if isinstance(claim, Birthday):
        day = read_birthday(text, study.now, study.owner)
        if day:
            return replace(claim, day=day)
    if isinstance(claim, Priority) and text:
        return replace(claim, note=text[:LONGEST_NOTE])
    return None


def _apply(study: Study, before: Claim, after: Claim) -> None:
    """Store a changed claim, and bring the mutes and the items in line with it."""
    was_kept = before.state == ClaimState.KEPT
    is_kept = after.state == ClaimState.KEPT
    if isinstance(after, Mute) and (was_kept or is_kept):
        for email in after.addresses:
            person = study.people.get(email) or Person(Address(email))
            study.store.people.put(email, replace(person, muted=is_kept))
    study.save(after)
    reconsider(study.reloaded())
