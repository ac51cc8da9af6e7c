"""The gate job: decide, and commit messages to the outbox."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.clock import follow_clock
from hermes_proactive.app.presence.attention import attention
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import notices
from hermes_proactive.app.world.said import mark_as_said
from hermes_proactive.app.world.sources import stale_sources, untried_sources
from hermes_proactive.app.world.view import gate_view, update_items
from hermes_proactive.model.decisions import Decision, Lull, Reason
from hermes_proactive.model.outbox import Outcome, Posting
from hermes_proactive.model.sources import Source
from hermes_proactive.rules.gate.decide import decide
from hermes_proactive.rules.gate.lull import lull_ends
from hermes_proactive.rules.gate.view import Plan


def run(runtime: Runtime) -> None:
    store = runtime.store
    with runtime.turns.lock("gate") as held:
        if not held or _sleeps_on(runtime):
            return
        untried = untried_sources(store, runtime.sources, runtime.settings, runtime.clock())
        if untried:
            _catch_up(runtime, untried)
        with store.transaction():
            now = runtime.clock()
            notices.settings_state(store, runtime.settings_problem, runtime.settings.language, now)
            commit(runtime, make_plan(runtime, now, queued=True), now)


def _sleeps_on(runtime: Runtime) -> bool:
    """During a lull, only note the time and go back to sleep. Returns whether it did."""
    store = runtime.store
    with store.transaction():
        now = runtime.clock()
        lull = store.lull.get()
        if lull is None or now >= lull.until:
            return False
        if not runtime.turns.has_slept_through("gate", _last_look(store, lull), now):
            return False
        if stale_sources(store, runtime.sources, runtime.settings, now):
            return False
        follow_clock(runtime, now)
        runtime.turns.sleep("gate", now, lull.wake_at, runtime.settings_stamp)
    return True


def _last_look(store: Store, lull: Lull) -> datetime:
    """The pass that began a lull, or the last time that was noted during it."""
    clock_log = store.clock_log.get()
    if clock_log is None:
        return lull.since
    return max(lull.since, clock_log.last)


def make_plan(runtime: Runtime, now: datetime, *, queued: bool) -> Plan:
    """Update the items and ask the gate. With `queued` off, as if the outbox were empty."""
    store = runtime.store
    schedule = runtime.schedule
    follow_clock(runtime, now)
    present = update_items(store, schedule, now)
    mark_as_said(store, present.items, schedule, now)
    at_desk = attention(store, runtime.settings, now)
    view = gate_view(store, present, runtime.sources, at_desk, schedule, queued=queued)
    plan = decide(view, runtime.settings, now)
    events = [merged.event for merged in present.events]
    return replace(plan, lull_until=lull_ends(view, plan, events, schedule, now))


def commit(runtime: Runtime, plan: Plan, now: datetime, standing: Sequence[Posting] = ()) -> None:
    """Record a plan, in the transaction that it was made in.

    `standing` are those of its messages that are in the outbox already.
    """
    store = runtime.store
    mode = store.mode
    outcome = Outcome.QUEUED if mode.active else Outcome.SHADOW
    already_queued = [posting.message for posting in standing]
    for message in plan.messages:
        if message not in already_queued:
            store.outbox.add(message, outcome, now)
    store.decisions.add_changes(plan.decisions, now)
    if plan.empty_digest:
        store.mode = replace(mode, empty_digest=runtime.schedule.day(now))
        store.decisions.add(None, Decision(Reason.EMPTY_DIGEST), now)

    wake_at = plan.wake_at
    if plan.messages:
        wake_at = now  # saying something can bring the next mention into view
        if mode.active:
            runtime.turns.wake("deliver")
    store.lull.put("", Lull(since=now, until=plan.lull_until or now, wake_at=wake_at))
    runtime.turns.sleep("gate", now, wake_at, runtime.settings_stamp)


def _catch_up(runtime: Runtime, untried: Sequence[Source]) -> None:
    """After downtime, try the sources first, so that what is left to say makes one message.

    Only what rests on a slow one, and the digest, go on waiting for it.
    """
    # Imported here, since the reader is slow to load and an ordinary pass does not need it.
    from hermes_proactive.app.learning.passes import run_pass
    from hermes_proactive.app.stages import sync

    sync.glance(runtime, untried)
    run_pass(runtime)  # the night's items belong in the first digest
