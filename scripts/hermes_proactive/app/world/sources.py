"""Commit what a source gives, track how it is doing, and let go of one that was removed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import notices
from hermes_proactive.app.world.calendar import apply_events
from hermes_proactive.app.world.forgotten import Forgotten
from hermes_proactive.app.world.items import settle
from hermes_proactive.app.world.mail import add_letters, note_correspondents, refold
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.observations import Booking, Copy, Health
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Batch, Source
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.situations.threads import worth_keeping

LONGEST_GAP = minutes(10)  # between two tries; anything longer was our own downtime


def _without(
    forgotten: Forgotten, batch: Batch, letters: Sequence[Letter]
) -> tuple[Batch, list[Letter]]:
    read = [
        (arrival, forgotten.letter(letter))
        for arrival, letter in zip(batch.mails, letters, strict=True)
    ]
    batch = replace(
        batch,
        mails=tuple(arrival for arrival, letter in read if letter),
        skipped=(*batch.skipped, *(arrival.ref for arrival, letter in read if not letter)),
        events={
            ref: kept for ref, event in batch.events.items() if (kept := forgotten.event(event))
        },
        correspondents=forgotten.others(batch.correspondents),
    )
    return batch, [letter for _, letter in read if letter]


def commit_batch(runtime: Runtime, source: Source, batch: Batch, letters: Sequence[Letter]) -> None:
    """`letters` are the batch's mails, read."""
    store, now = runtime.store, runtime.clock()
    unreadable = store.unreadable(source.key)
    if unreadable.count():
        for ref in (
            *(arrival.ref for arrival in batch.mails),
            *batch.events,
            *batch.gone,
            *batch.skipped,
        ):
            unreadable.delete(ref)
    for fault in batch.unreadable:
        unreadable.put(fault.ref, f"{fault.name}: {fault.reason}", now)
    for alias in batch.aliases:
        store.aliases.put(alias.lower(), alias.lower())
    if forgotten := Forgotten(store):
        batch, letters = _without(forgotten, batch, letters)
    note_correspondents(store, batch.correspondents, [source.key], runtime.owner)
    if source.medium == "calendar":
        bookings = [
            Booking(source.key, ref, source.account, event) for ref, event in batch.events.items()
        ]
        apply_events(store, source.key, bookings, batch.gone, runtime.schedule, now)

    read = list(zip(batch.mails, letters, strict=True))
    kept = [
        (letter, Copy(source.key, arrival.ref, source.account, arrival.link, arrival.handle))
        for arrival, letter in read
        if worth_keeping(letter)
    ]
    passed = [arrival.ref for arrival, letter in read if not worth_keeping(letter)]
    for ref in (*passed, *batch.skipped, *(fault.ref for fault in batch.unreadable)):
        store.refs.add(source.key, ref)
    threads = add_letters(store, kept, now)
    threads.update(
        thread for ref in batch.gone if (thread := store.letters.remove_copy(source.key, ref))
    )
    refold(runtime, threads)


def after_pass(
    store: Store, before: Health, label: str, now: datetime, *, complete: bool
) -> Health:
    """The source answered. It is fresh only if it was read to the end."""
    if before.failing_since and not complete:
        return replace(before, tried_at=now, complete=False, retry_at=None)
    if before.failing_since:
        notices.source_recovered(store, before, label, now)
    read_at = now if complete else before.read_at
    return Health(
        before.key, before.first_at, before.cursor, before.owner_stamp, now, read_at, complete
    )


def after_failure(
    store: Store,
    before: Health,
    problem: SourceProblem,
    label: str,
    settings: Settings,
    now: datetime,
) -> Health:
    gap = now - before.tried_at if before.failing_since and before.tried_at else minutes(0)
    health = replace(
        before,
        tried_at=now,
        complete=False,
        failing_since=before.failing_since or now,
        failed_seconds=before.failed_seconds
        + (gap.total_seconds() if minutes(0) < gap <= LONGEST_GAP else 0),
        retry_at=now + minutes(min(problem.retry_after, 3600) / 60)
        if problem.retry_after
        else None,
        code=problem.code,
        cause=problem.cause,
        fix=problem.fix,
        needs_login=problem.needs_login,
    )
    if health.needs_login or health.failed_seconds >= settings.holds.failure_minutes * 60:
        notices.source_failing(store, health, problem.label or label, now)
    return health


def is_fresh(health: Health | None, settings: Settings, now: datetime) -> bool:
    if health is None or health.read_at is None or not health.complete:
        return False
    return abs(now - health.read_at) < minutes(settings.holds.stale_minutes)


def stale_sources(runtime: Runtime) -> frozenset[str]:
    """An account's mail is fresh only as a whole: the answer to its inbox lies in its sent folder."""
    sources, now = runtime.sources, runtime.clock()
    stale = [
        source
        for source in sources
        if not is_fresh(runtime.store.health.get(source.key), runtime.settings, now)
    ]
    accounts = {source.account for source in stale if source.medium == "mail"}
    beside = [
        source for source in sources if source.medium == "mail" and source.account in accounts
    ]
    return frozenset(source.key for source in (*stale, *beside))


def remove_source(runtime: Runtime, key: str, *, erase: bool) -> None:
    """Stop relying on a source. With `erase`, what only it had shown is deleted as well."""
    store, now = runtime.store, runtime.clock()
    threads = {
        thread
        for ref in store.refs.of(key)
        if (thread := store.letters.remove_copy(key, ref, erase=erase))
    }
    store.events.remove_source(key)
    store.unreadable(key).clear()
    if health := store.health.get(key):
        notices.source_recovered(store, health, None, now)
        store.health.delete(key)
    store.letters.erase_threads(
        [thread for thread in threads if erase and not store.letters.in_thread(thread)]
    )
    refold(runtime, threads)
    for item in store.items.open("meeting_changed"):
        if key in item.sources:
            settle(store, item, "resolved", now)
    if erase:
        _erase_traces(store, key)


def _erase_traces(store: Store, key: str) -> None:
    for item in store.items.all():
        if item.sources == (key,):
            store.items.delete(item.id)
    store.outbox.blank_orphans()
    for person in store.people.all():
        if person.sources == (key,):
            store.people.delete(person.address.email)
        elif key in person.sources:
            store.people.put(
                person.address.email, replace(person, sources=tuple(set(person.sources) - {key}))
            )
