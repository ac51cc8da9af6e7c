"""Decide, and commit messages to the outbox."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import notices
from hermes_proactive.app.world.view import gate_view
from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.outbox import Posting
from hermes_proactive.rules.gate import Plan, decide
from hermes_proactive.rules.schedule import minutes


def run(runtime: Runtime) -> None:
    with runtime.turns.lock("gate") as held:
        if held and _caught_up(runtime):
            with runtime.store.transaction():
                now = runtime.clock()
                notices.settings_state(runtime.store, runtime.settings_problem, now)
                commit(runtime, decide(gate_view(runtime, now), runtime.settings, now), now)


def _caught_up(runtime: Runtime) -> bool:
    """After downtime the sources are tried first, so that what is left to say makes one message."""
    now, limit = runtime.clock(), minutes(runtime.settings.holds.stale_minutes)
    tries = (runtime.store.health.get(source.key) for source in runtime.sources)
    if all(health and health.tried_at and abs(now - health.tried_at) < limit for health in tries):
        return True
    from hermes_proactive.app.learning.passes import run_pass
    from hermes_proactive.app.stages import sync

    if synced := sync.run(runtime):
        run_pass(runtime)  # the night's items belong in the first digest
    return synced


def commit(runtime: Runtime, plan: Plan, now: datetime, standing: tuple[Posting, ...] = ()) -> None:
    """Record a plan, in the transaction that its view was read in. `standing` are its messages already queued."""
    store, mode = runtime.store, runtime.store.mode
    for message in plan.messages:
        if all(message != posting.message for posting in standing):
            store.outbox.add(message, "queued" if mode.active else "shadow", now)
    store.decisions.add_changes(plan.decisions, now)
    if plan.empty_digest:
        store.mode = replace(mode, empty_digest=runtime.schedule.day(now))
        store.decisions.add(None, Decision("empty_digest"), now)
    if plan.messages and mode.active:
        runtime.turns.rouse("deliver")
    # Saying something can bring the next occasion into view, so look again after it.
    runtime.turns.sleep("gate", now, now if plan.messages else plan.wake_at, runtime.settings_stamp)
