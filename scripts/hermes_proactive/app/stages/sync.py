"""Read what changed in every source and fold it into the world model."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store.database import StoreError
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import sources as world
from hermes_proactive.app.world.mail import refold
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.observations import Health
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, Unreadable, opaque
from hermes_proactive.rules.reading import read
from hermes_proactive.rules.schedule import DAY, minutes

SLICE_SECONDS = 45
Progress = Callable[
    [Source, int], None
]  # the source, and how many more of its mails or events were just stored


def run(
    runtime: Runtime,
    *,
    wait_seconds: float = 0,
    seconds: float = SLICE_SECONDS,
    progress: Progress | None = None,
) -> bool:
    """One slice of work, shared between the sources. False if another sync holds the lock."""
    with runtime.turns.lock("sync", wait_seconds) as held:
        if not held:
            return False
        sources, owner, end = runtime.sources, runtime.owner, time.monotonic() + seconds
        for done, source in enumerate(sources):
            share = (end - time.monotonic()) / (len(sources) - done)
            _sync_source(runtime, source, owner, time.monotonic() + share, progress)
        _follow_settings(runtime, owner, {source.key for source in sources})
        return True


def read_batch(batch: Batch, owner: Owner) -> tuple[Batch, list[Letter]]:
    """A mail that the reader trips over is one more unreadable mail, and no reason to stop."""
    mails, letters, unreadable = [], [], list(batch.unreadable)
    for arrival in batch.mails:
        try:
            letters.append(read(arrival.mail, owner))
            mails.append(arrival)
        except Exception as error:
            log.error("reading: %s", whereabouts(error))
            name = arrival.mail.envelope.message_id
            unreadable.append(
                Unreadable(arrival.ref, name, f"could not be understood ({type(error).__name__})")
            )
    return replace(batch, mails=tuple(mails), unreadable=tuple(unreadable)), letters


def _stamp(owner: Owner) -> str:
    return opaque(owner.timezone, *sorted(owner.addresses))


def _batches(runtime: Runtime, source: Source, health: Health, now: datetime) -> Iterator[Batch]:
    """Whatever goes wrong inside a source is that source's failure."""
    if health.retry_at and now < health.retry_at <= now + minutes(60):
        raise SourceProblem(
            health.code,
            health.cause,
            health.fix,
            retry_after=(health.retry_at - now).total_seconds(),
        )
    try:
        yield from source.pull(Pull(health.cursor, now, lambda: runtime.store.refs.of(source.key)))
    except (SourceProblem, StoreError):
        raise
    except Problem as problem:
        raise SourceProblem(problem.code, problem.cause, problem.fix) from problem
    except Exception as error:
        log.error("source %s: %s", source.key, whereabouts(error))
        raise SourceProblem("unexpected", f"Reading it failed ({type(error).__name__}).") from error


def _sync_source(
    runtime: Runtime, source: Source, owner: Owner, stop_at: float, progress: Progress | None
) -> None:
    store, settings = runtime.store, runtime.settings
    began = runtime.clock()
    before = store.health.get(source.key) or Health(source.key, began)
    health = replace(before, owner_stamp=_stamp(owner))
    if source.medium == "calendar" and health.owner_stamp != before.owner_stamp:
        health = replace(
            health, cursor={}
        )  # all-day dates and the owner's answers depend on these settings
    problem, complete = None, False
    try:
        for batch in _batches(runtime, source, health, began):
            batch, letters = read_batch(batch, owner)
            if batch != Batch(health.cursor):
                health = _commit(runtime, source, health, batch, letters)
                if progress:
                    progress(source, len(batch.mails) + len(batch.events) + len(batch.skipped))
            if time.monotonic() > stop_at and (batch.mails or batch.skipped):
                break
        else:
            complete = True
    except SourceProblem as error:
        problem = error
    with store.transaction():
        now = runtime.clock()
        if problem:
            health = world.after_failure(store, health, problem, source.label, settings, now)
        else:
            health = world.after_pass(store, health, source.label, now, complete=complete)
        store.health.put(source.key, health)
        if health.code != before.code:
            log.warning("source %s: %s", source.key, health.code or "recovered")
        if not (world.is_fresh(before, settings, now) and complete):
            runtime.turns.rouse("gate")


def _commit(
    runtime: Runtime, source: Source, health: Health, batch: Batch, letters: list[Letter]
) -> Health:
    health = replace(health, cursor=batch.cursor)
    with runtime.store.transaction():
        if batch == Batch(batch.cursor):
            runtime.store.health.put(source.key, health)
            return health
        # Halfway through a pass the source is not fresh: the answer to this mail may be in the next batch.
        runtime.store.health.put(source.key, replace(health, complete=False))
        world.commit_batch(runtime, source, batch, letters)
        runtime.turns.rouse("gate")
    return health


def _follow_settings(runtime: Runtime, owner: Owner, configured: set[str]) -> None:
    store, now = runtime.store, runtime.clock()
    stamps = store.owner_stamp
    removed = [health.key for health in store.health.all() if health.key not in configured]
    changed = stamps.get() != _stamp(owner)
    if removed or changed:
        with runtime.changing():
            for key in removed:
                world.remove_source(runtime, key, erase=False)
            if changed and stamps.get():
                refold(runtime, store.letters.threads_since(now - 60 * DAY))
            stamps.put("", _stamp(owner))
