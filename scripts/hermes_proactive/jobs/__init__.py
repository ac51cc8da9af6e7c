"""The five cron jobs.

A stage that leaves work for the next one runs it at once, and cron is the safety net. Each stage
is imported only when it runs, so that a job does not pay for the libraries of the others.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from hermes_proactive.adapters.deadlines import ending_after
from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.adapters.quick.marks import JOB_ENDED
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log, whereabouts

if TYPE_CHECKING:  # `__main__` prepares the process before anything heavy is loaded
    from hermes_proactive.app.runtime import Runtime
    from hermes_proactive.jobs.quick_sync import Refusal

# Each job, and the stages that it may leave work for.
FOLLOWED_BY = {
    "snapshot": ("gate", "deliver"),
    "sync": ("gate", "deliver"),
    "gate": ("deliver",),
    "dream": ("gate", "deliver"),
    "deliver": (),
}
JOBS = tuple(FOLLOWED_BY)

# After this long a job is ended, with all that it has started.
JOB_SECONDS = 300
DREAM_SECONDS = 900

# Exit codes, which the launchers read.
CRASHED = 1
UNUSABLE = 3  # the store or key cannot be used, so it falls to the launcher to tell the owner


def run_job(runtime: Runtime, job: str) -> None:
    """Run one job, and then the stages that it has made due."""
    runtime.remember_settings()
    _run_stage(runtime, job)
    follow_up(runtime, job)


def follow_up(runtime: Runtime, job: str) -> None:
    """Do the work that a job's own stage has left."""
    if job == "sync":
        _follow_up_sync(runtime)
    for stage in FOLLOWED_BY[job]:
        if runtime.turns.is_due(stage, runtime.clock()):
            _run_stage(runtime, stage)


def main(job: str) -> int:
    """Run one job on the current profile, and return its exit code.

    Cron keeps what is printed, so this prints only an impersonal code, and only on failure.
    """
    if job != "sync":
        return _run_whole(job)
    from hermes_proactive.jobs import quick_sync

    home = Home.current()
    with ending_after(JOB_SECONDS):
        finding = quick_sync.check(home)
    if not finding.is_idle:
        return _run_whole(job, finding.refusal)
    now = datetime.now(UTC)
    if any(Turns(home).is_due(stage, now) for stage in FOLLOWED_BY[job]):
        return _run_whole("gate")  # so that a sync by hand is a whole tick
    return 0


def _run_whole(job: str, refusal: Refusal | None = None) -> int:
    from hermes_proactive.jobs.resting import resting_afterwards

    try:
        with _round(job) as runtime:
            if refusal:
                sources = refusal.standing_in(runtime.sources)
                runtime.open_sources = lambda _: sources
            began = runtime.clock()
            start_log(runtime.home)
            with resting_afterwards(runtime, job):
                _run_past_damage(runtime, job)
            reads_on = job == "sync" and _has_more(runtime)
        if reads_on:
            _read_on(began)
    except Problem as problem:
        log.error("%s: %s", job, problem.code)
        print(problem.code, file=sys.stderr)
        return UNUSABLE
    except Exception as error:
        log.error("%s: %s", job, whereabouts(error))
        print(f"crashed: {whereabouts(error)}", file=sys.stderr)
        return CRASHED
    return 0


@contextmanager
def _round(job: str) -> Iterator[Runtime]:
    """The profile, for as long as the job may take. Afterwards it is noted that the job has run."""
    from hermes_proactive.wiring import open_runtime

    seconds = DREAM_SECONDS if job == "dream" else JOB_SECONDS
    with ending_after(seconds), open_runtime(Home.current()) as runtime:
        yield runtime
    for mark in (f"ran-{job}", JOB_ENDED):
        (runtime.home.run / mark).touch(mode=0o600)


def _has_more(runtime: Runtime) -> bool:
    from hermes_proactive.app.stages import sync

    return sync.has_more(runtime)


def _read_on(began: datetime) -> None:
    """Go on with a backfill. A problem is left to the next run, if there is still a profile."""
    from hermes_proactive.jobs.backfill import keep_reading

    try:
        keep_reading(began, partial(_round, "sync"), partial(follow_up, job="sync"))
    except Problem as problem:
        log.warning("sync: %s", problem.code)


def _run_past_damage(runtime: Runtime, job: str) -> None:
    """A job that meets a damaged row mends the store and begins again."""
    try:
        run_job(runtime, job)
    except Problem as problem:
        from hermes_proactive.app.care.soundness import make_sound

        if problem.code != "store_damaged" or not make_sound(runtime):
            raise
        run_job(runtime, job)


def _run_stage(runtime: Runtime, stage: str) -> None:
    module = importlib.import_module(f"hermes_proactive.app.stages.{stage}")
    module.run(runtime)


def _follow_up_sync(runtime: Runtime) -> None:
    """Look for the results of writes in what was just read, and learn from it."""
    from hermes_proactive.app.actions.follow_up import after_sync
    from hermes_proactive.app.learning.passes import micro

    after_sync(runtime)
    micro(runtime)
