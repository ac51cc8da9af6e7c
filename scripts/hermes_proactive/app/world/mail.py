"""Fold letters into threads, people and loops."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.items import settle, sight
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.model.observations import Copy, StoredLetter
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.rules.reading import fold
from hermes_proactive.rules.situations.lifecycle import GONE, has_expired
from hermes_proactive.rules.situations.threads import is_backlog, loop_item, loop_key


def note_correspondents(
    store: Store, addresses: Iterable[Address], sources: Sequence[str], owner: Owner
) -> None:
    """The owner has written to these people."""
    for address in addresses:
        if address.email not in owner.addresses:
            before = store.people.get(address.email) or Person(address)
            after = replace(
                before, address=before.address if before.address.name else address, known=True
            )
            after = replace(after, sources=tuple(sorted({*before.sources, *sources})))
            if after != before:
                store.people.put(address.email, after)


def add_letters(store: Store, letters: Iterable[tuple[Letter, Copy]], now: datetime) -> set[int]:
    """Returns the threads that changed."""
    touched: set[int] = set()
    for letter, copy in letters:
        thread, merged = store.letters.add(letter, copy)
        for other in merged:
            _move_items(store, other, thread, now)
        touched = touched.difference(merged) if merged else touched
        touched.add(thread)
    return touched


def _move_items(store: Store, old: int, new: int, now: datetime) -> None:
    """Two threads turned out to be one. Of two items of a kind, the one that the owner has dealt with or seen stays."""
    for item in store.items.in_thread(old):
        if item.key != loop_key(item.kind, old):
            store.items.save(replace(item, thread=new), "source", "merged", now)
            continue
        rivals = [rival for rival in (store.items.by_key(loop_key(item.kind, new)), item) if rival]
        rivals.sort(key=lambda one: (not one.closed_by_hand, not store.outbox.was_said(one.id)))
        for loser in rivals[1:]:
            loser = loser.closed("settled", "source", now) if loser.is_open else loser
            store.items.save(
                replace(loser, key=f"merged:{loser.id}", thread=new), "source", "merged", now
            )
        store.items.save(
            replace(rivals[0], key=loop_key(item.kind, new), thread=new), "source", "merged", now
        )


def refold(runtime: Runtime, threads: Iterable[int]) -> None:
    """Bring each thread's items into line with its letters."""
    store, owner, schedule, now = runtime.store, runtime.owner, runtime.schedule, runtime.clock()
    first_syncs = {health.key: health.first_at for health in store.health.all()}
    for thread in sorted(threads):
        kept = store.letters.in_thread(thread)
        letters = [one.letter for one in kept]
        for one in kept:
            envelope = one.letter.envelope
            if envelope.sender.email in owner.addresses and one.letter.origin == "person":
                note_correspondents(
                    store, (*envelope.to, *envelope.cc), [copy.source for copy in one.copies], owner
                )
        loops = _loops(letters, owner)
        stored = {item.key: item for item in store.items.in_thread(thread)}
        for kind in LOOP_KINDS:
            loop, item = loops.get(kind), stored.get(loop_key(kind, thread))
            if item and item.cutoff:
                loop = _loops(
                    [one for one in letters if one.envelope.sent_at > item.cutoff], owner
                ).get(kind)
            found = _located(store, loop, thread, kept) if loop and loop.open else None
            if loop is None or found is None:
                settle(store, item, loop.step if loop and not loop.open else GONE, now)
            elif item or not has_expired(found, schedule, now):
                first_sync = min(first_syncs.get(source, now) for source in found.sources)
                sight(store, replace(found, backlog=is_backlog(loop, first_sync, schedule)), now)


def _loops(letters: Sequence[Letter], owner: Owner) -> dict[str, Loop]:
    return {loop.kind: loop for loop in fold(letters, owner)} if letters else {}


def _located(store: Store, loop: Loop, thread: int, kept: Sequence[StoredLetter]) -> Item | None:
    """The loop's item, with where its mail is; None once all the mail that raised it has been deleted."""
    copies = [
        copy for one in kept if one.letter.envelope.message_id in loop.about for copy in one.copies
    ]
    if not copies:
        return None
    person = loop.person
    if not person.name and (known := store.people.get(person.email)):
        person = known.address
    sources = tuple(sorted({copy.source for one in kept for copy in one.copies}))
    link = next((copy.link for copy in reversed(copies) if copy.link), "")
    return replace(loop_item(loop, thread), person=person, sources=sources, link=link)
