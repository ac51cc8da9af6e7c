"""The `memory` command: list what is known, and change it by a claim's short id."""

from collections.abc import Iterator
from typing import NamedTuple

from hermes_proactive.app.learning import review
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.learning import Claim, ClaimState
from hermes_proactive.model.people import Person
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.learning.claims import strength
from hermes_proactive.rules.learning.people import Circles

_ID_LENGTH = 6


class Row(NamedTuple):
    """One thing that is known, as a line of text and as the fields of `--json`."""

    line: str
    fields: dict[str, object]


def rows(study: Study) -> Iterator[Row]:
    """The claims, and then the people about whom anything has been learned."""
    for claim_id, claim in _listed_claims(study).items():
        yield _claim_row(study, claim_id, claim)
    for email in sorted(study.people):
        row = _person_row(study.people[email], study.circles)
        if row:
            yield row


def change(runtime: Runtime, verb: Verb, claim_id: str, text: str) -> None:
    """Keep, drop or edit a listed claim."""
    with runtime.changing():
        study = Study.of(runtime)
        claim = _listed_claims(study).get(claim_id)
        if claim is None:
            raise Problem("no_claim", id=claim_id)
        if review.decide(study, claim, verb, text) is None:
            raise Problem("bad_edit")


def unmute(runtime: Runtime, email: str) -> None:
    with runtime.changing():
        study = Study.of(runtime)
        person = study.people.get(email)
        if person is None or not person.muted:
            raise Problem("not_muted", address=email)
        review.unmute(study, person.address)


def _listed_claims(study: Study) -> dict[str, Claim]:
    """The claims that are or were on offer, by a short id."""
    on_offer = {item.key for item in study.store.items.open(Kind.MEMORY)}
    listed = {}
    for claim in study.claims.all():
        was_offered = claim.state not in (ClaimState.OPEN, ClaimState.MOOT)
        if was_offered or claim.key in on_offer:
            claim_id = study.store.blind("claim", claim.key)[:_ID_LENGTH]
            listed[claim_id] = claim
    return listed


def _claim_row(study: Study, claim_id: str, claim: Claim) -> Row:
    text = study.say(claim)
    confidence = round(strength(claim, study.now), 2)
    standing: str = claim.state
    if claim.state == ClaimState.OPEN:
        standing = f"{confidence:.0%} sure"
    fields: dict[str, object] = {
        "type": claim.matter,
        "id": claim_id,
        "address": claim.person.email,
        "state": claim.state,
        "text": text,
        "confidence": confidence,
    }
    return Row(f"{claim_id}  {standing}  {text}", fields)


def _person_row(person: Person, circles: Circles) -> Row | None:
    email = person.address.email
    other_addresses = [other for other in circles.of(person.address) if other != email]
    notes = []
    if person.muted:
        notes.append("muted")
    if person.usual_days:
        notes.append(f"answers in {person.usual_days} d")
    for other in other_addresses:
        notes.append(f"also {other}")
    if not notes and person.weight == 1:
        return None

    line = ", ".join([f"{email}  counts {person.weight:.0%}", *notes])
    fields: dict[str, object] = {
        "type": "person",
        "address": email,
        "also": other_addresses,
        "weight": person.weight,
        "muted": person.muted,
        "usual_days": person.usual_days,
    }
    return Row(line, fields)
