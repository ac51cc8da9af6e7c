"""Record a snapshot, and wake the gate if it changes anything."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.clues import raise_clues
from hermes_proactive.app.presence.history import compact, keep_span
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.presence import DeskState, Seen, Snapshot
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.presence.sleep import input_shows_awake
from hermes_proactive.rules.presence.timeline import advance


def record(runtime: Runtime, snapshot: Snapshot, *, ingested: bool = False) -> None:
    """Fold a snapshot into what is known. `ingested` says that it came from another machine."""
    store = runtime.store
    now = runtime.clock()
    with store.transaction():
        if snapshot.idle_seconds is None:
            changed = _lose_signal(store, now, ingested=ingested)
        else:
            changed = _take_in(store, runtime.settings, snapshot, now, ingested=ingested)
        if changed:
            runtime.turns.wake("gate")


def _lose_signal(store: Store, now: datetime, *, ingested: bool) -> bool:
    """Note a failed probe, if it is that of the desk in use. True if that changes the state."""
    before = store.seen.get()
    if before is None or before.state(now) == DeskState.UNKNOWN:
        return False
    if before.ingested != ingested:
        return False
    store.seen.put("", replace(before, lost=True))
    return True


def _take_in(
    store: Store,
    settings: Settings,
    snapshot: Snapshot,
    now: datetime,
    *,
    ingested: bool,
) -> bool:
    """Store what a snapshot shows. True if the gate has something new to look at."""
    before = store.seen.get()
    seen = advance(before, snapshot, settings, now, ingested=ingested)
    if before and _other_desk_was_used_last(before, seen):
        return False

    store.seen.put("", seen)
    earlier_state = DeskState.UNKNOWN
    if before:
        earlier_state = before.state(now)
        _keep_ended_span(store, settings, before, seen)
    woke_up = _end_sleep_if_at_work(store, settings, seen)
    found_clue = raise_clues(store, settings, before, seen)
    return woke_up or found_clue or seen.span.state != earlier_state


def _other_desk_was_used_last(before: Seen, seen: Seen) -> bool:
    """Of two desks that both report, the one with the latest input counts."""
    if before.ingested == seen.ingested or before.state(seen.at) == DeskState.UNKNOWN:
        return False
    return seen.input_at <= before.input_at


def _keep_ended_span(store: Store, settings: Settings, before: Seen, seen: Seen) -> None:
    if before.span.start == seen.span.start:
        return
    keep_span(store, before.span)
    if before.span.day != seen.span.day:
        compact(store, settings, seen.at)


def _end_sleep_if_at_work(store: Store, settings: Settings, seen: Seen) -> bool:
    fell_asleep = store.sleep_mark.get()
    if fell_asleep is None or not input_shows_awake(fell_asleep, settings, seen):
        return False
    store.sleep_mark.delete()
    return True
