"""The owner's word on a claim, from the chat or the `memory` command."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from hermes_proactive.app.learning.offers import reconsider
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.replies.exchange import Answer, Request, tell
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Birthday, Claim, ClaimState, MonthDay, Mute, Priority
from hermes_proactive.model.people import Address, Person
from hermes_proactive.rules.learning.claims import as_item, strength
from hermes_proactive.rules.reading import find_when

_STATES: dict[str, ClaimState] = {"settled": "kept", "dropped": "dropped"}


def _read_day(runtime: Runtime, text: str) -> MonthDay | None:
    """The reader knows only days ahead, so the year is taken off, and a leap year's quarters are tried too."""
    text = re.sub(r"[/.,]? ?\d{4}(?![\d-])[년年]?", " ", re.sub(r"\d{4}-", "2028-", text[:200]))
    for start in (
        runtime.clock(),
        *(datetime(2028, month, 1, tzinfo=UTC) for month in (1, 4, 7, 10)),
    ):
        if (found := find_when(text, start, runtime.owner)) and not found.due.at:
            return MonthDay.of(found.due.day)
    return None


def _edited(runtime: Runtime, claim: Claim, text: str) -> Claim | None:
    if isinstance(claim, Birthday) and (day := _read_day(runtime, text)):
        return replace(claim, day=day)
    return replace(claim, note=text[:80]) if isinstance(claim, Priority) and text else None


def decide(study: Study, claim: Claim, verb: str, text: str = "") -> Claim | None:
    """An edit also keeps. None if it does not fit the claim."""
    decided = _edited(study.runtime, claim, text) if verb == "edit" else claim
    if decided is None:
        return None
    decided = replace(decided, state="dropped" if verb == "drop" else "kept", decided_at=study.now)
    with study.runtime.changing():
        if item := study.store.items.by_key(claim.key):
            item = item.closed("dropped" if verb == "drop" else "settled", "owner", study.now)
            item = replace(item, memory=as_item(decided, study.schedule).memory)
            study.store.items.save(item, "owner", verb, study.now)
        _record(study, claim, decided)
    return decided


def _record(study: Study, before: Claim, claim: Claim) -> None:
    if isinstance(claim, Mute) and "kept" in (before.state, claim.state):
        for email in claim.addresses:
            person = study.people.get(email) or Person(Address(email))
            study.store.people.put(email, replace(person, muted=claim.state == "kept"))
    study.save(claim)
    reconsider(Study(study.runtime))


def unmute(study: Study, person: Address) -> None:
    """However the mute was made, it is dropped as a claim, so that it is not offered the next morning."""
    kept = [
        c
        for c in study.claims.all()
        if isinstance(c, Mute) and c.state == "kept" and person.email in c.addresses
    ]
    own = Mute(
        key=f"mute:{person.email}",
        person=person,
        addresses=(person.email,),
        seen_at=study.now,
        state="kept",
    )
    for claim in kept or [own]:
        decide(study, claim, "drop")


def handle(runtime: Runtime, request: Request) -> Answer:
    assert request.item
    study = Study(runtime)
    if claim := study.claims.get(request.item.key):
        decided = decide(study, claim, request.verb, request.text)
        text = study.say(decided, decided.state) if decided else study.say(claim, "how")
        return Answer((text,), (runtime.store.items.get(request.item.id) or request.item,))
    return tell(runtime, "unfit", request.item)


def undo(runtime: Runtime, item: Item) -> None:
    """`item` has been put back as it was, and its claim follows it."""
    study = Study(runtime)
    if before := study.claims.get(item.key):
        claim = replace(before, state=_STATES.get(item.state, "open"), decided_at=item.closed_at)
        if isinstance(claim, Birthday):
            claim = replace(claim, day=item.memory.birthday)
        elif isinstance(claim, Priority):
            claim = replace(claim, note=item.memory.note)
        _record(study, before, claim)


def _claims(study: Study) -> dict[str, Claim]:
    """Those that are or were on offer, by a short ID."""
    on_offer = {item.key for item in study.store.items.open("memory")}
    listed = (c for c in study.claims.all() if c.key in on_offer or c.state not in ("open", "moot"))
    return {study.store.blind("claim", claim.key)[:6]: claim for claim in listed}


def rows(study: Study) -> Iterator[tuple[str, dict[str, object]]]:
    for name, claim in _claims(study).items():
        text, sure = study.say(claim), round(strength(claim, study.now), 2)
        state = f"{sure:.0%} sure" if claim.state == "open" else claim.state
        fields = {
            "type": claim.matter,
            "id": name,
            "address": claim.person.email,
            "state": claim.state,
            "text": text,
        }
        yield f"{name}  {state}  {text}", {**fields, "confidence": sure}
    for email, person in sorted(study.people.items()):
        also, notes = [other for other in study.circles.of(person.address) if other != email], []
        if person.muted:
            notes.append("muted")
        if person.usual_days:
            notes.append(f"answers in {person.usual_days} d")
        notes += [f"also {other}" for other in also]
        if notes or person.weight != 1:
            learned = {
                "also": also,
                "weight": person.weight,
                "muted": person.muted,
                "usual_days": person.usual_days,
            }
            line = ", ".join([f"{email}  counts {person.weight:.0%}", *notes])
            yield line, {"type": "person", "address": email, **learned}


def change(study: Study, verb: str, target: str, text: str) -> None:
    look = "See: hermes-proactive memory"
    if verb == "unmute":
        if not (person := study.people.get(target)) or not person.muted:
            raise Problem("not_muted", f"{target} is not a muted address.", f"{look} muted")
        unmute(study, person.address)
    elif not (claim := _claims(study).get(target)):
        raise Problem("no_claim", f"Nothing has the ID {target}.", look)
    elif not decide(study, claim, verb, text):
        raise Problem(
            "bad_edit",
            "That edit does not fit.",
            "A birthday takes a date (9 March), a priority a note.",
        )
