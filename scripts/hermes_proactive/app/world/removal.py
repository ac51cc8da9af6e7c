"""Let go of a source that is no longer linked."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world import notices
from hermes_proactive.app.world.items import settle
from hermes_proactive.app.world.loops import refold
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.steps import Step


def remove_source(
    store: Store,
    settings: Settings,
    key: str,
    now: datetime,
    *,
    erase: bool,
) -> None:
    """Stop relying on a source. With `erase`, what only it had shown is deleted as well."""
    threads = _remove_mail(store, key, erase=erase)
    store.events.remove_source(key)
    store.unreadable(key).clear()
    notices.all_readable(store, key, now)
    store.rereading.delete(key)
    health = store.health.get(key)
    if health:
        notices.source_recovered(store, health, None, now)
        store.health.delete(key)

    refold(store, settings, threads, now)
    for item in store.items.open(Kind.MEETING_CHANGED):
        if key in item.sources:
            settle(store, item, Step.RESOLVED, now)
    if erase:
        _erase_items(store, key)
        _erase_people(store, key)


def _remove_mail(store: Store, key: str, *, erase: bool) -> set[int]:
    """Remove the source's copy of every letter. Returns the threads that changed."""
    threads = set()
    for ref in store.refs.of(key):
        thread = store.letters.remove_copy(key, ref, erase=erase)
        if thread:
            threads.add(thread)
    if erase:
        emptied = [thread for thread in threads if not store.letters.in_thread(thread)]
        store.letters.erase_threads(emptied)
    return threads


def _erase_items(store: Store, key: str) -> None:
    for item in store.items.all():
        if item.sources == (key,):
            store.items.delete(item.id)
    store.outbox.blank_orphans()


def _erase_people(store: Store, key: str) -> None:
    for person in store.people.all():
        if key not in person.sources:
            continue
        others = tuple(source for source in person.sources if source != key)
        if others:
            store.people.put(person.address.email, replace(person, sources=others))
        else:
            store.people.delete(person.address.email)
