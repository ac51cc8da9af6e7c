"""Fold letters into threads, people and loops."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.app.world.owner import owner_with_aliases
from hermes_proactive.model.acts import Origin
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import LOOP_KINDS, Kind
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.model.observations import Copy, StoredLetter
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.reading.thread import fold
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.lifecycle import has_expired
from hermes_proactive.rules.situations.threads import is_backlog, loop_item, loop_key


def note_correspondents(
    store: Store,
    addresses: Iterable[Address],
    sources: Sequence[str],
    owner: Owner,
) -> None:
    """Record that the owner has written to some people."""
    for address in addresses:
        if address.email in owner.addresses:
            continue
        before = store.people.get(address.email) or Person(address)
        all_sources = {*before.sources, *sources}
        after = replace(before, known=True, sources=tuple(sorted(all_sources)))
        if not before.address.name:
            after = replace(after, address=address)
        if after != before:
            store.people.put(address.email, after)


def add_letters(store: Store, letters: Iterable[tuple[Letter, Copy]], now: datetime) -> set[int]:
    """Store letters in their threads. Returns the threads that changed."""
    changed: set[int] = set()
    for letter, copy in letters:
        thread, absorbed = store.letters.add(letter, copy)
        for other in absorbed:
            _move_items(store, other, thread, now)
            changed.discard(other)
        changed.add(thread)
    return changed


def _move_items(store: Store, old: int, new: int, now: datetime) -> None:
    """Two threads turned out to be one, which can have only one item of a kind."""

    def save(item: Item, key: str) -> None:
        store.items.save(replace(item, key=key, thread=new), Actor.SOURCE, "merged", now)

    for item in store.items.in_thread(old):
        if item.key != loop_key(item.kind, old):  # it lost an earlier merge
            save(item, item.key)
            continue
        key = loop_key(item.kind, new)
        rival = store.items.by_key(key)
        if rival is None:
            save(item, key)
            continue
        winner, loser = _best_known_first(store, [rival, item])
        if loser.is_open:
            loser = loser.closed(ItemState.SETTLED, Actor.SOURCE, now)
        save(loser, f"merged:{loser.id}")
        save(winner, key)


def _best_known_first(store: Store, items: Sequence[Item]) -> list[Item]:
    """First what the owner has dealt with, then what they have heard of."""

    def familiarity(item: Item) -> tuple[bool, bool]:
        return item.closed_by_hand, store.outbox.was_said(item.id)

    return sorted(items, key=familiarity, reverse=True)


def refold(store: Store, settings: Settings, threads: Iterable[int], now: datetime) -> None:
    """Bring each thread's items into line with its letters."""
    owner = owner_with_aliases(store, settings)
    schedule = Schedule(settings)
    first_syncs = {health.key: health.first_at for health in store.health.all()}
    for thread in sorted(threads):
        _refold_thread(store, thread, owner, first_syncs, schedule, now)


def _refold_thread(
    store: Store,
    thread: int,
    owner: Owner,
    first_syncs: Mapping[str, datetime],
    schedule: Schedule,
    now: datetime,
) -> None:
    stored_letters = store.letters.in_thread(thread)
    _note_recipients(store, stored_letters, owner)
    letters = [stored.letter for stored in stored_letters]
    loops = _loops(letters, owner)
    items = {item.key: item for item in store.items.in_thread(thread)}

    for kind in LOOP_KINDS:
        item = items.get(loop_key(kind, thread))
        loop = loops.get(kind)
        if item and item.cutoff:
            later = [letter for letter in letters if letter.envelope.sent_at > item.cutoff]
            loop = _loops(later, owner).get(kind)

        if loop and not loop.open:
            settle(store, item, loop.step, now)
        elif loop is None or not _copies_about(loop, stored_letters):
            settle(store, item, Step.GONE, now)
        else:
            found = _item_of(store, loop, thread, stored_letters)
            if item or not has_expired(found, schedule, now):
                first_sync = min(first_syncs.get(source, now) for source in found.sources)
                backlog = is_backlog(loop, first_sync, schedule)
                record_found(store, replace(found, backlog=backlog), now)


def _note_recipients(store: Store, letters: Sequence[StoredLetter], owner: Owner) -> None:
    """Those to whom the owner wrote in person become known."""
    for stored in letters:
        envelope = stored.letter.envelope
        if envelope.sender.email in owner.addresses and stored.letter.origin == Origin.PERSON:
            sources = [copy.source for copy in stored.copies]
            note_correspondents(store, (*envelope.to, *envelope.cc), sources, owner)


def _loops(letters: Sequence[Letter], owner: Owner) -> dict[Kind, Loop]:
    if not letters:
        return {}
    return {loop.kind: loop for loop in fold(letters, owner)}


def _copies_about(loop: Loop, letters: Sequence[StoredLetter]) -> list[Copy]:
    """Where the mail that raised a loop is. Empty once all of it has been deleted."""
    copies: list[Copy] = []
    for stored in letters:
        if stored.letter.envelope.message_id in loop.about:
            copies.extend(stored.copies)
    return copies


def _item_of(store: Store, loop: Loop, thread: int, letters: Sequence[StoredLetter]) -> Item:
    """A loop's item, with the person's name, the thread's sources and a link to the mail."""
    person = loop.person
    if not person.name:
        known = store.people.get(person.email)
        if known:
            person = known.address
    sources: set[str] = set()
    for stored in letters:
        sources.update(copy.source for copy in stored.copies)
    latest_link = ""
    for copy in _copies_about(loop, letters):
        latest_link = copy.link or latest_link
    return replace(
        loop_item(loop, thread),
        person=person,
        sources=tuple(sorted(sources)),
        link=latest_link,
    )
