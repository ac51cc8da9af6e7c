"""Bring the store up to date with what the launchers' quick checks have confirmed."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from hermes_proactive.adapters.quick.marks import read_confirmation
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import store_problems
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.observations import Health
from hermes_proactive.model.presence import Seen
from hermes_proactive.rules.presence.timeline import prolong

Period = tuple[datetime, datetime]


def take_up_confirmations(runtime: Runtime) -> None:
    """A store that cannot be written stays behind, so what it knows counts as stale."""
    store = runtime.store
    files = _confirmed_period(runtime, "sync")
    desk = _confirmed_period(runtime, "snapshot")
    with suppress(Problem), store_problems():
        if not (_sources_behind(store, files) or _desk_behind(store, desk)):
            return
        with store.transaction():
            confirm_sources(store, files)
            seen = _desk_behind(store, desk)
            if seen:
                _record_desk(runtime, seen)


def confirm_sources(store: Store, period: Period | None) -> None:
    """Note that no source has changed during a period."""
    with store.transaction():
        for health in _sources_behind(store, period):
            store.health.put(health.key, health)


def _record_desk(runtime: Runtime, seen: Seen) -> None:
    # Imported here, since it loads the gate's rules, and a server never needs it.
    from hermes_proactive.app.presence.clues import raise_clues

    before = runtime.store.seen.get()
    runtime.store.seen.put("", seen)
    raise_clues(runtime.store, runtime.settings, before, seen)  # which learns the app in front


def _confirmed_period(runtime: Runtime, job: str) -> Period | None:
    confirmation = read_confirmation(str(runtime.home.state), job)
    if confirmation is None or confirmation.at > runtime.clock().timestamp():
        return None
    since = datetime.fromtimestamp(confirmation.since, UTC)
    return since, datetime.fromtimestamp(confirmation.at, UTC)


def _sources_behind(store: Store, period: Period | None) -> list[Health]:
    """The new health of each source that was read to the end while its files stayed the same."""
    if period is None:
        return []
    since, at = period
    confirmed = []
    for health in store.health.all():
        if health.complete and health.read_at and since <= health.read_at < at:
            confirmed.append(replace(health, tried_at=at, read_at=at))
    return confirmed


def _desk_behind(store: Store, period: Period | None) -> Seen | None:
    """What is known of the desk now, if it was last seen while it stayed the same."""
    if period is None:
        return None
    since, at = period
    seen = store.seen.get()
    if seen is None or seen.lost or seen.ingested or not since <= seen.at < at:
        return None
    return prolong(seen, at)
