"""The sync job: read what changed in every source, and fold it into the world model."""

import time
from collections import deque
from collections.abc import Collection, Generator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from functools import lru_cache

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages.source_pass import Allowance, Progress, take_turns
from hermes_proactive.model.letters import READER_VERSION
from hermes_proactive.model.observations import Health
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Source, opaque
from hermes_proactive.rules.schedule import DAY, minutes

SLICE_SECONDS = 45
OVERTIME_SECONDS = 30  # for the request that is under way when the slice ends
GLANCE_SECONDS = 10  # for which a message waits for its sources
LOCK_WAIT_SECONDS = 15  # longer than a glance, so that glances cannot keep the sync job out
JUST_READ = minutes(2)
INTERVAL = minutes(5)  # of the sync job
REREAD_FOR_NEW_OWNER = 60 * DAY  # of threads, when the owner's addresses or zone change


def run(
    runtime: Runtime,
    *,
    wait_seconds: float = LOCK_WAIT_SECONDS,
    seconds: float = SLICE_SECONDS,
    progress: Progress | None = None,
    only: Sequence[Source] | None = None,
) -> None:
    """Do one slice of work on every source. One that has not answered by the end has failed."""
    allowance = Allowance(
        began=time.monotonic(),
        for_lock=wait_seconds,
        for_mail=seconds,
        in_all=seconds + OVERTIME_SECONDS,
    )
    sources = runtime.sources
    _read_together(runtime, sources if only is None else only, allowance, progress)
    _follow_settings(runtime, sources)


def has_more(runtime: Runtime) -> bool:
    """Whether the last slice was too short for some source."""
    return any(health.has_more for health in runtime.store.health.all())


def due_sources(runtime: Runtime) -> list[Source]:
    """What a further slice reads: the unfinished sources, and the others as often as ever."""
    now = runtime.clock()
    due = []
    for source in runtime.sources:
        health = runtime.store.health.get(source.key)
        if health is None or health.tried_at is None or health.has_more:
            due.append(source)
        elif abs(now - health.tried_at) >= INTERVAL - timedelta(seconds=SLICE_SECONDS):
            due.append(source)  # or its turn would pass during this slice
    return due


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
        looked_at = _newest_seen_at(store.health.get(key))
        if not (looked_at and abs(runtime.clock() - looked_at) < JUST_READ):
            return False
    return True


def _newest_seen_at(health: Health | None) -> datetime | None:
    """When a source last gave all that was new in it, even if older mail was left to read."""
    if health is None:
        return None
    if health.coverage:
        return health.coverage.until
    return health.read_at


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


@lru_cache(maxsize=8)
def owner_stamp(owner: Owner) -> str:
    """Changes when the reader does, or the settings that reading depends on."""
    return opaque(str(READER_VERSION), owner.timezone, *sorted(owner.addresses))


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

    # Imported here, since they load the reader's rules, and this is seldom needed.
    from hermes_proactive.app.world.loops import refold_since
    from hermes_proactive.app.world.removal import remove_source

    with runtime.turns.lock("sync") as held, runtime.changing():
        if not held or runtime.turns.config_stamp() != runtime.settings_stamp:
            return  # the settings are being changed again, so the next run does it
        for key in unlinked:
            remove_source(store, runtime.settings, key, now, erase=False)
        if old_stamp and stamp != old_stamp:
            refold_since(store, runtime.settings, now - REREAD_FOR_NEW_OWNER, now)
        store.owner_stamp.put("", stamp)
