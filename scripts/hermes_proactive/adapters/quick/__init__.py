"""Quick checks, by which a launcher finds that a job has nothing to do without starting it.

A job that has done everything leaves a `Rest` with a sign of what it worked on: a checksum of some
files' times, or of the desktop's state. While the launcher finds the same sign, it only notes a
`Confirmation`. Whenever anything is in doubt, the job runs. Servers have no sign: the job itself
asks them, in `jobs/quick_sync.py`.

This package runs in Hermes's Python on every tick. It uses the standard library alone, and little
of that: `typing`, `dataclasses` and `pathlib` would each cost half an interpreter start.
"""

import os
import time

from hermes_proactive.adapters.quick import files, marks
from hermes_proactive.adapters.quick.patience import within_patience


def is_idle(job: str, state: str) -> bool:
    """Whether a job would find nothing to do. If so, that is recorded in place of its run."""
    now = time.time()
    rest = unbroken_rest(job, state, now)
    if rest is None or rest.sign is None:
        return False
    if sign(job, state, rest.options) != rest.sign:
        return False
    confirm(job, state, rest, now)
    return True


def unbroken_rest(job: str, state: str, now: float) -> marks.Rest | None:
    rest = marks.read_rest(state, job)
    if rest is None or not _holds(rest, job, state, now):
        return None
    return rest


def confirm(job: str, state: str, rest: marks.Rest, at: float) -> None:
    """Record that nothing has changed since a rest began."""
    marks.write_confirmation(state, job, marks.Confirmation(since=rest.since, at=at))
    os.utime(f"{state}/run/ran-{job}")


def sign(job: str, state: str, options: marks.Options) -> int | None:
    """A checksum that changes when the job may have work. None if there is no telling."""
    return within_patience(lambda: _sign(job, state, options))


def _sign(job: str, state: str, options: marks.Options) -> int | None:
    if job == "sync":
        return files.sign_of_sources(state)
    # Imported here, since only the snapshot job needs the desktop's libraries.
    from hermes_proactive.adapters.quick import desk

    return desk.sign_of_desk(options)


def _holds(rest: marks.Rest, job: str, state: str, now: float) -> bool:
    """Whether the rest is unbroken: by its end, downtime, a setting or a change to the store."""
    last_look = rest.since
    confirmation = marks.read_confirmation(state, job)
    if confirmation and confirmation.since == rest.since:
        last_look = confirmation.at
    if not last_look <= now < min(rest.until, last_look + rest.longest_gap):
        return False
    if os.stat(f"{state}/config.json").st_mtime_ns != rest.config_stamp:
        return False
    last_job_ended = os.stat(f"{state}/run/{marks.JOB_ENDED}").st_ctime_ns
    return os.stat(f"{state}/store.db").st_ctime_ns <= last_job_ended
