"""The two files of a quick check. In the clear they hold nothing personal."""

import json
import os
from contextlib import suppress
from types import SimpleNamespace

RESTING_JOBS = ("snapshot", "sync")

JOB_ENDED = "job-ended"  # touched by a job that has closed the store; later changes are another's
NO_DESKTOP = 0  # the sign while the desktop cannot be read


class Options(SimpleNamespace):
    """The settings that a look at the desktop needs."""

    desktop: str
    port: int | None  # ActivityWatch's
    idle_seconds: float  # without input, that mean away
    processes: list[str]  # patterns for screen lockers and remote control


class SealedNote(SimpleNamespace):
    """What is needed to ask the sources. The first two fields say where its key is."""

    profile: str
    secrets: str
    content: str


class Rest(SimpleNamespace):
    """A job has nothing to do while its sign stays the same. Times are seconds since the epoch."""

    since: float
    until: float
    longest_gap: float  # between two checks; after a longer one the job runs
    config_stamp: int
    sign: int | None
    options: Options
    note: SealedNote | None = None  # in place of a sign, if only a server can tell


class Confirmation(SimpleNamespace):
    """What a job found when its rest began was still so at a later time."""

    since: float
    at: float


def _rest_path(state: str, job: str) -> str:
    return f"{state}/run/wake-on-change-{job}"


def read_rest(state: str, job: str) -> Rest | None:
    try:
        with open(_rest_path(state, job), "rb") as file:
            rest = Rest(**json.load(file))
        rest.options = Options(**vars(rest)["options"])
        if vars(rest).get("note"):
            rest.note = SealedNote(**vars(rest)["note"])
        return rest
    except (OSError, ValueError, TypeError, KeyError):
        return None


def write_rest(state: str, job: str, rest: Rest) -> None:
    _write(_rest_path(state, job), rest)


def end_rest(state: str, job: str) -> None:
    with suppress(OSError):
        os.remove(_rest_path(state, job))


def end_rests(state: str) -> None:
    for job in RESTING_JOBS:
        end_rest(state, job)


def read_confirmation(state: str, job: str) -> Confirmation | None:
    try:
        with open(f"{state}/run/confirmed-{job}", "rb") as file:
            times = json.load(file)
        return Confirmation(since=float(times["since"]), at=float(times["at"]))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def write_confirmation(state: str, job: str, confirmation: Confirmation) -> None:
    _write(f"{state}/run/confirmed-{job}", confirmation)


def _write(path: str, mark: Rest | Confirmation) -> None:
    """Replace a file in one step. `write_private` would load `tempfile`, which is slow."""
    scratch = f"{path}.new"
    descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with open(descriptor, "w", encoding="ascii") as file:
        json.dump(mark, file, default=vars)
    os.replace(scratch, path)
