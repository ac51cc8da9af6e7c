"""The sync job: read what changed in every source, and fold it into the world model."""

import time
from collections import deque
from collections.abc import Collection, Generator, Sequence
from contextlib import ExitStack, closing

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages.source_pass import Allowance, Progress, owner_stamp, take_turns
from hermes_proactive.app.world.loops import refold_since
from hermes_proactive.app.world.removal import remove_source
from hermes_proactive.model.sources import Source
from hermes_proactive.rules.schedule import DAY, minutes

SLICE_SECONDS = 45
OVERTIME_SECONDS = 30  # for the request that is under way when the slice ends
GLANCE_SECONDS = 10  # for which a message waits for its sources
LOCK_WAIT_SECONDS = 15  # longer than a glance, so that glances cannot keep the sync job out
JUST_READ = minutes(2)
REREAD_FOR_NEW_OWNER = 60 * DAY  # of threads, when the owner's addresses or zone change


def run(
    runtime: Runtime,
    *,
    wait_seconds: float = LOCK_WAIT_SECONDS,
    seconds: float = SLICE_SECONDS,
    progress: Progress | None = None,
) -> None:
    """Do one slice of work on every source. One that has not answered by the end has failed."""
    allowance = Allowance(
        began=time.monotonic(),
        for_lock=wait_seconds,
        for_mail=seconds,
        in_all=seconds + OVERTIME_SECONDS,
    )
    sources = runtime.sources
    _read_together(runtime, sources, allowance, progress)
    _follow_settings(runtime, sources)


def glance(runtime: Runtime, sources: Sequence[Source], seconds: float = 0) -> set[str]:
    """Read some sources for somebody who waits. Returns the keys of those that took too long.

    Whether such a source has failed is left to the sync job, which has more patience.
    """
    seconds = seconds or GLANCE_SECONDS
    allowance = Allowance(
        began=time.monotonic(),
        for_lock=seconds,
        for_mail=seconds / 2,
        in_all=seconds,
        is_hurried=True,
    )
    return _read_together(runtime, sources, allowance, None)


def recheck(runtime: Runtime, keys: Collection[str], seconds: float = 0) -> bool:
    """Read again the sources that something rests on. False if that took too long.

    One that the sync job has only just read need not answer again, or a slow one would never pass.
    """
    store = runtime.store
    too_slow = glance(runtime, _bearing_on(runtime, keys), seconds)
    for key in too_slow.intersection(keys):
        health = store.health.get(key)
        if not (health and health.read_at and abs(runtime.clock() - health.read_at) < JUST_READ):
            return False
    return True


def _bearing_on(runtime: Runtime, keys: Collection[str]) -> list[Source]:
    """The sources with these keys, and the working ones of the same medium.

    An answer, or a meeting's new time, can turn up in another account.
    """
    sources = runtime.sources
    media = {source.medium for source in sources if source.key in keys}
    failing = {health.key for health in runtime.store.health.all() if health.code}
    return [
        source
        for source in sources
        if source.key in keys or (source.medium in media and source.key not in failing)
    ]


def _read_together(
    runtime: Runtime, sources: Sequence[Source], allowance: Allowance, progress: Progress | None
) -> set[str]:
    """Give the sources turns until each is done. Returns the keys of those that were not tried."""
    untried = set()
    with ExitStack() as under_way:
        waiting: deque[tuple[str, Generator[None, None, bool]]] = deque()
        for source in sources:
            turns = take_turns(runtime, source, allowance, progress)
            waiting.append((source.key, under_way.enter_context(closing(turns))))
        while waiting:
            key, turns = waiting.popleft()
            try:
                next(turns)
            except StopIteration as ended:
                if not ended.value:
                    untried.add(key)
            else:
                waiting.append((key, turns))
    return untried


def _follow_settings(runtime: Runtime, sources: Sequence[Source]) -> None:
    """Let go of the sources that were unlinked, and fold recent threads anew for a new owner."""
    store = runtime.store
    now = runtime.clock()
    linked = {source.key for source in sources}
    unlinked = [health.key for health in store.health.all() if health.key not in linked]
    old_stamp = store.owner_stamp.get()
    stamp = owner_stamp(runtime.owner)
    if not unlinked and stamp == old_stamp:
        return

    with runtime.turns.lock("sync") as held, runtime.changing():
        if not held or runtime.turns.config_stamp() != runtime.settings_stamp:
            return  # the settings are being changed again, so the next run does it
        for key in unlinked:
            remove_source(store, runtime.settings, key, now, erase=False)
        if old_stamp and stamp != old_stamp:
            refold_since(store, runtime.settings, now - REREAD_FOR_NEW_OWNER, now)
        store.owner_stamp.put("", stamp)
