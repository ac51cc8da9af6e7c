"""Run the learning that is due.

A pass commits whole, with its log entry, so one that is cut short is simply due again.
"""

from contextlib import suppress
from datetime import date

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.learning import Pass, PassName, Progress
from hermes_proactive.rules.learning.week import monday_of


def run_pass(runtime: Runtime, *, dry_run: bool = False) -> Pass | None:
    """Run the pass that is due, if one is. It makes up for any number that were missed."""
    store = runtime.store
    now = runtime.clock()
    before = store.dream_progress.get()
    reached = store.progress(runtime.schedule.day(now))
    if reached == before:
        return None

    # Imported here, since they load the wording, and most syncs have nothing to learn from.
    from hermes_proactive.app.learning.learn import learn
    from hermes_proactive.app.learning.study import Study

    name = _pass_due(before, reached.day)
    with runtime.changing(), store.savepoint(keep=not dry_run):
        study = Study.of(runtime)
        learn(study, name, before)
        local_now = now.astimezone(runtime.settings.zone)
        entry = Pass(at=local_now, name=name, changes=tuple(study.changes))
        if name != PassName.MICRO or entry.changes:
            store.dream_log.put(f"{now} {reached}", entry, now)
        store.dream_progress.put("", reached)
    return entry


def run_due(runtime: Runtime) -> None:
    """Run the pass that is due, and bring Hermes's memory up to date."""
    from hermes_proactive.app.learning.projection import project

    run_pass(runtime)
    with suppress(Problem):  # the `memory` command reports it
        project(runtime, patient=True)


def micro(runtime: Runtime) -> None:
    """Learn after a sync.

    This catches up the night too, so that the first digest after a sleep has its items.
    """
    if runtime.settings.dream.project:
        run_due(runtime)
    else:
        run_pass(runtime)


def _pass_due(before: Progress | None, today: date) -> PassName:
    if before is None or monday_of(before.day) != monday_of(today):
        return PassName.WEEKLY
    if before.day != today:
        return PassName.NIGHT
    return PassName.MICRO
