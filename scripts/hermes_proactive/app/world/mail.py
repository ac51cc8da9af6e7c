"""Store letters in their threads, and note the people in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.acts import Origin
from hermes_proactive.model.history import Contact, Direction
from hermes_proactive.model.items import Actor
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.observations import Copy
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.rules.addresses import is_colleague
from hermes_proactive.rules.errands.senders import senders_with_errands
from hermes_proactive.rules.loops.history import contacts_of

_BY_HAND = (Origin.PERSON, Origin.CALENDAR)


def add_letters(
    store: Store, letters: Iterable[tuple[Letter, Copy]], owner: Owner, now: datetime
) -> set[int]:
    """Store letters. Returns their threads, and the others whose loops they may have closed."""
    changed: set[int] = set()
    latest_with: dict[str, datetime] = {}
    for letter, copy in letters:
        thread, absorbed = store.letters.add(letter, copy)
        for other in absorbed:
            _move_items(store, other, thread, now)
            changed.discard(other)
        changed.add(thread)
        sent_at = letter.envelope.sent_at
        for email in note_people(store, letter, [copy.source], owner):
            latest_with[email] = max(sent_at, latest_with.get(email, sent_at))
    for email, sent_at in latest_with.items():
        changed.update(store.contacts.open_threads(email, before=sent_at))
    return changed


def _move_items(store: Store, old: int, new: int, now: datetime) -> None:
    """Two threads turned out to be one."""
    for item in store.items.in_thread(old):
        store.items.save(replace(item, thread=new), Actor.SOURCE, "merged", now)


def note_people(store: Store, letter: Letter, sources: Sequence[str], owner: Owner) -> list[str]:
    """Index a stored letter by its people, and return them. Whom the owner writes to is known."""
    envelope = letter.envelope
    if envelope.is_forged:
        return []
    contacts = contacts_of(letter, owner)
    senders = [Contact(one, Direction.RECEIVED) for one in senders_with_errands([letter], owner)]
    store.contacts.note(envelope, contacts + senders)
    if envelope.sender.email in owner.addresses:
        if letter.origin == Origin.PERSON:
            note_correspondents(store, (*envelope.to, *envelope.cc), sources, owner)
    elif letter.origin in _BY_HAND and is_colleague(envelope.sender.email, owner):
        _note_known(store, envelope.sender, sources, was_written_to=False)
    if letter.away_until and not envelope.is_forged:
        _note_absence(store, envelope.sender.email, letter.away_until)
    return [contact.email for contact in contacts]


def _note_absence(store: Store, email: str, until: date) -> None:
    person = store.people.get(email) or Person(Address(email))
    if person.away_until is None or person.away_until < until:
        store.people.put(email, replace(person, away_until=until))


def note_correspondents(
    store: Store,
    addresses: Iterable[Address],
    sources: Sequence[str],
    owner: Owner,
) -> None:
    """Record that the owner has written to some people."""
    for address in addresses:
        if address.email not in owner.addresses:
            _note_known(store, address, sources, was_written_to=True)


def _note_known(
    store: Store, address: Address, sources: Sequence[str], *, was_written_to: bool
) -> None:
    before = store.people.get(address.email) or Person(address)
    after = replace(
        before,
        known=True,
        only_colleague=not (was_written_to or before.was_written_to),
        sources=tuple(sorted({*before.sources, *sources})),
    )
    if not before.address.name:
        after = replace(after, address=address)
    if after != before:
        store.people.put(address.email, after)
