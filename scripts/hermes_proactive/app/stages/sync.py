"""The sync job: read what changed in every source, and fold it into the world model."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import StoreError
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import rereading
from hermes_proactive.app.world.batches import commit_batch, read_batch
from hermes_proactive.app.world.loops import refold_since
from hermes_proactive.app.world.removal import remove_source
from hermes_proactive.app.world.sources import (
    Failure,
    after_failure,
    after_pass,
    failure_of,
    is_fresh,
    standing_failure,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.letters import READER_VERSION, Letter
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.observations import Health
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, opaque
from hermes_proactive.rules.schedule import DAY

SLICE_SECONDS = 45
REREAD_FOR_NEW_OWNER = 60 * DAY  # of threads, when the owner's addresses or zone change

# Called with a source, and how many more of its mails or events were just stored.
Progress = Callable[[Source, int], None]


def run(
    runtime: Runtime,
    *,
    wait_seconds: float = 0,
    seconds: float = SLICE_SECONDS,
    progress: Progress | None = None,
) -> bool:
    """Do one slice of work, shared between the sources. False if another sync holds the lock."""
    with runtime.turns.lock("sync", wait_seconds) as held:
        if not held:
            return False
        sources = runtime.sources
        owner = runtime.owner
        end = time.monotonic() + seconds
        for done, source in enumerate(sources):
            share = (end - time.monotonic()) / (len(sources) - done)
            _SourcePass(runtime, source, owner, progress).run(time.monotonic() + share)
        _follow_settings(runtime, owner, sources)
        return True


class _SourceFailed(Exception):
    """Carries a source's own problem, to tell it from one of ours, such as a damaged store."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.code)
        self.problem = problem


class _SourcePass:
    """One try at reading one source."""

    def __init__(
        self,
        runtime: Runtime,
        source: Source,
        owner: Owner,
        progress: Progress | None,
    ) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._source = source
        self._owner = owner
        self._progress = progress
        self._began = runtime.clock()
        self._before = self._store.health.get(source.key) or Health(source.key, self._began)
        self._health = _for_owner(self._before, source, owner)
        if source.medium == "mail":
            self._health = rereading.begin_slice(self._store, self._health, self._began)

    def run(self, stop_at: float) -> None:
        """Read until the source has no more or the monotonic clock passes `stop_at`."""
        complete = False
        failure = standing_failure(self._health, self._began)
        if failure is None:
            try:
                complete = self._read(stop_at)
            except _SourceFailed as failed:
                failure = failure_of(failed.problem, self._runtime.settings.language)
        with self._store.transaction():
            self._record_result(failure, complete=complete)

    def _read(self, stop_at: float) -> bool:
        """Commit batch after batch. True if the source was read to the end."""
        for pulled in _pull(self._store, self._source, self._health, self._began):
            batch, letters = read_batch(pulled, self._owner)
            if batch != Batch(self._health.cursor):
                self._commit(batch, letters)
                self._report(batch)
            has_mail = bool(batch.mails or batch.skipped)
            if has_mail and time.monotonic() > stop_at:
                return False
        return True

    def _commit(self, batch: Batch, letters: Sequence[Letter]) -> None:
        """Store a batch and its cursor together."""
        runtime = self._runtime
        store = self._store
        source = self._source
        self._health = replace(self._health, cursor=batch.cursor)
        with store.transaction():
            if batch == Batch(batch.cursor):
                store.health.put(source.key, self._health)
                return
            # Until the pass ends, the answer to this mail may be in the next batch.
            store.health.put(source.key, replace(self._health, complete=False))
            commit_batch(store, runtime.settings, source, batch, letters, runtime.clock())
            rereading.note_batch(store, source.key, batch)
            runtime.turns.wake("gate")

    def _report(self, batch: Batch) -> None:
        if self._progress:
            count = len(batch.mails) + len(batch.events) + len(batch.skipped)
            self._progress(self._source, count)

    def _record_result(self, failure: Failure | None, *, complete: bool) -> None:
        store = self._store
        source = self._source
        settings = self._runtime.settings
        now = self._runtime.clock()
        if failure:
            health = after_failure(store, self._health, failure, source.label, settings, now)
        else:
            health = after_pass(store, self._health, source.label, now, complete=complete)
        store.health.put(source.key, health)
        if complete:
            rereading.end_slice(store, source.key)

        if health.code != self._before.code:
            log.warning("source %s: %s", source.key, health.code or "recovered")
        stayed_fresh = complete and is_fresh(self._before, settings, now)
        if not stayed_fresh:
            self._runtime.turns.wake("gate")


def _stamp(owner: Owner) -> str:
    """Changes when the reader does, or the settings that reading depends on."""
    return opaque(str(READER_VERSION), owner.timezone, *sorted(owner.addresses))


def _for_owner(health: Health, source: Source, owner: Owner) -> Health:
    """A calendar is read anew under new settings: all-day dates and answers depend on them."""
    stamp = _stamp(owner)
    if source.medium == "calendar" and stamp != health.owner_stamp:
        health = replace(health, cursor={})
    return replace(health, owner_stamp=stamp)


def _pull(store: Store, source: Source, health: Health, now: datetime) -> Iterator[Batch]:
    """The source's batches. Whatever goes wrong inside a source is that source's failure."""
    try:
        yield from source.pull(
            Pull(health.cursor, now, lambda: rereading.known_refs(store, source.key))
        )
    except StoreError:
        raise
    except Problem as problem:
        raise _SourceFailed(problem) from problem
    except Exception as error:
        log.error("source %s: %s", source.key, whereabouts(error))
        raise _SourceFailed(Problem("unexpected-in_source", error=type(error).__name__)) from error


def _follow_settings(runtime: Runtime, owner: Owner, sources: Sequence[Source]) -> None:
    """Let go of the sources that were unlinked, and fold recent threads anew for a new owner."""
    store = runtime.store
    now = runtime.clock()
    linked = {source.key for source in sources}
    unlinked = [health.key for health in store.health.all() if health.key not in linked]
    old_stamp = store.owner_stamp.get()
    stamp = _stamp(owner)
    if not unlinked and stamp == old_stamp:
        return

    with runtime.changing():
        for key in unlinked:
            remove_source(store, runtime.settings, key, now, erase=False)
        if old_stamp and stamp != old_stamp:
            refold_since(store, runtime.settings, now - REREAD_FOR_NEW_OWNER, now)
        store.owner_stamp.put("", stamp)
