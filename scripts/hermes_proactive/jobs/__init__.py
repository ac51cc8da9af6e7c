"""The five cron jobs. A stage that leaves work for the next one runs it at once; cron is the safety net."""

import importlib
import sys

from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log, whereabouts

JOBS = ("snapshot", "sync", "gate", "dream", "deliver")
UNUSABLE = 3  # the store or key cannot be used, so it falls to the launcher to tell the owner


def _stage(runtime: Runtime, job: str) -> None:
    importlib.import_module(f"hermes_proactive.app.stages.{job}").run(runtime)


def run_job(runtime: Runtime, job: str) -> None:
    _stage(runtime, job)
    if job == "sync":
        from hermes_proactive.app.actions.executor import after_sync
        from hermes_proactive.app.learning.passes import micro

        after_sync(runtime)
        micro(runtime)
    for following in ("gate", "deliver"):
        if job not in (following, "deliver") and runtime.turns.is_due(following, runtime.clock()):
            _stage(runtime, following)


def main(job: str) -> int:
    """Prints only an impersonal code, and only on failure: cron keeps what is printed."""
    from hermes_proactive.wiring import open_runtime

    try:
        with open_runtime(Home.current()) as runtime:
            start_log(runtime.home)
            run_job(runtime, job)
            (runtime.home.run / f"ran-{job}").touch(mode=0o600)
    except Problem as problem:
        log.error("%s: %s", job, problem.code)
        print(problem.code, file=sys.stderr)
        return UNUSABLE
    except Exception as error:
        log.error("%s: %s", job, whereabouts(error))
        print(f"crashed: {whereabouts(error)}", file=sys.stderr)
        return 1
    return 0
