"""One try at reading one source. It pauses often, so that several can be under way at once."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from hermes_proactive.adapters.sources.feed import POLL_SECONDS, batches
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import StoreError
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import notices, rereading
from hermes_proactive.app.world.sources import (
    Failure,
    after_failure,
    after_pass,
    failure_of,
    is_fresh,
    standing_failure,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.observations import Coverage, Health
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Cursor, Pull, Source
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import minutes

# Called with a source, and how many more of its mails or events were just stored.
Progress = Callable[[Source, int], None]

# Learning holds a pass's letters all at once, so a fast machine must not read without limit.
MOST_MAILS_A_PASS = 25_000


@frozen
class Allowance:
    """How long a pass may take, in seconds from `began` on the monotonic clock."""

    began: float
    for_lock: float  # to wait for another job that is reading the same source
    for_mail: float  # after which no further batch of mail is asked for
    in_all: float  # after which the source is left behind
    is_hurried: bool = False  # then running out of time is not the source's fault

    def is_past(self, seconds: float) -> bool:
        return time.monotonic() > self.began + seconds


def take_turns(
    runtime: Runtime, source: Source, allowance: Allowance, progress: Progress | None
) -> Generator[None, None, bool]:
    """Try a source, and yield whenever others should have a turn. Returns whether it was tried."""
    while True:
        with runtime.turns.source_lock(source.key) as held:
            if held:
                return (yield from _SourcePass(runtime, source, allowance, progress).run())
        if allowance.is_past(allowance.for_lock):
            return False
        threading.Event().wait(POLL_SECONDS)
        yield


class _OutOfTime(Exception):
    """The source has used up its allowance."""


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
        allowance: Allowance,
        progress: Progress | None,
    ) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._source = source
        self._allowance = allowance
        self._progress = progress
        self._began = runtime.clock()
        self._before = self._store.health.get(source.key) or Health(source.key, self._began)
        self._health = self._before
        if source.medium == "mail":
            self._health = rereading.begin_slice(self._store, self._health, self._began)

    @cached_property
    def _owner(self) -> Owner:
        return self._runtime.owner

    def run(self) -> Generator[None, None, bool]:
        """Read, and record how that went. False if there was no time to find out."""
        language = self._runtime.settings.language
        complete = False
        failure = standing_failure(self._health, self._began)
        if failure is None:
            try:
                complete = yield from self._read()
            except _SourceFailed as failed:
                failure = failure_of(failed.problem, language)
            except _OutOfTime:
                if self._allowance.is_hurried:
                    return False
                slow = Problem("source_slow", seconds=round(self._allowance.in_all))
                failure = failure_of(slow, language)
        with self._store.transaction():
            self._record_result(failure, complete=complete)
        return True

    def _read(self) -> Generator[None, None, bool]:
        """Commit batch after batch. True if the source was read to the end."""
        allowance = self._allowance
        mails = 0
        with closing(_pull(self._store, self._source, self._health, self._began)) as pulling:
            for pulled in pulling:
                has_mail = pulled is not None and self._take(pulled)
                if pulled is not None:
                    mails += len(pulled.mails)
                is_enough = mails >= MOST_MAILS_A_PASS or allowance.is_past(allowance.for_mail)
                if has_mail and is_enough:
                    return False
                if allowance.is_past(allowance.in_all):
                    raise _OutOfTime
                if has_mail or pulled is None:
                    yield
        return True

    def _take(self, pulled: Batch) -> bool:
        """Read and store a batch. True if it held mail."""
        if pulled == Batch(pulled.cursor):
            self._move_cursor(pulled.cursor)
            return False
        # Imported here, since the reader is slow to load and most passes find nothing.
        from hermes_proactive.app.world.batches import read_batch

        batch, letters = read_batch(pulled, self._owner)
        self._commit(batch, letters)
        self._report(batch)
        return bool(batch.mails or batch.skipped)

    def _move_cursor(self, cursor: Cursor) -> None:
        if cursor != self._health.cursor:
            self._health = replace(self._health, cursor=cursor)
            with self._store.transaction():
                self._store.health.put(self._source.key, self._health)

    def _commit(self, batch: Batch, letters: Sequence[Letter]) -> None:
        """Store a batch and its cursor together."""
        from hermes_proactive.app.world.batches import commit_batch

        runtime = self._runtime
        store = self._store
        source = self._source
        self._health = replace(self._health, cursor=batch.cursor)
        with store.transaction():
            coverage = None
            if batch.whole_since:
                coverage = Coverage(batch.whole_since, until=self._began)
            self._health = replace(self._health, coverage=coverage)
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
        if complete and source.medium == "mail":
            rereading.end_slice(store, source.key)

        if health.code != self._before.code:
            log.warning("source %s: %s", source.key, health.code or "recovered")
        stayed_fresh = complete and is_fresh(self._before, settings, now)
        patience = minutes(settings.holds.failure_minutes)
        has_notice = complete and notices.unreadable_state(store, source, patience, now)
        if has_notice or not stayed_fresh:
            self._runtime.turns.wake("gate")


def _pull(
    store: Store, source: Source, health: Health, now: datetime
) -> Generator[Batch | None, None, None]:
    """The source's batches. Whatever goes wrong inside a source is that source's failure."""
    pull = Pull(health.cursor, now, lambda: rereading.known_refs(store, source.key))
    try:
        yield from batches(source, pull)
    except StoreError:
        raise
    except Problem as problem:
        raise _SourceFailed(problem) from problem
    except Exception as error:
        log.error("source %s: %s", source.key, whereabouts(error))
        raise _SourceFailed(Problem("unexpected-in_source", error=type(error).__name__)) from error
