"""What doing nothing costs in processor time: each job, the small commands, and a whole day.

The profile reads the sample mail and calendar. The desktop is an Xvfb that nobody touches.
"""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.support.idle import Installed, cost
from tests.support.needs import ROOT

# In bare interpreter starts.
JOB_TARGETS = {"gate": 2, "deliver": 2, "dream": 3, "sync": 4, "snapshot": 4}
COMMAND_TARGETS = {"--help": 8, "--version": 8, "list": 20}

FIRINGS_A_DAY = {"gate": 1440, "deliver": 96, "dream": 24, "sync": 288, "snapshot": 1440}
# Those of them that start the job. The gate wakes each quarter of an hour, and about one time in
# four another job's firing starts it too. A rest of sync or snapshot lasts an hour.
STARTED_A_DAY = {"gate": 120, "deliver": 0, "dream": 2, "sync": 25, "snapshot": 25}
DAY_TARGETS = {"server": 5, "desktop": 10}  # minutes


@contextmanager
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def tick_when_due(profile, job):
    for mark in profile.home.run.glob(f"wake-*{job}"):
        mark.unlink()
    profile.tick(job)


def seconds_a_day(benchmark, profile, job):
    """Judge a job's idle firing, and return what all its firings cost in a day."""
    started = cost(partial(tick_when_due, profile, job), benchmark.size(full=3, tiny=1))
    starts = []
    idle = cost(lambda: starts.append(profile.tick(job)), benchmark.size(full=9, tiny=1))
    benchmark.require(f"an idle {job} ends in its launcher", not any(starts))
    what = f"{job}, idle ({started.starts:.0f} when it is started)"
    benchmark.target(what, idle.starts, at_most=JOB_TARGETS[job], unit="starts")
    idle_firings = FIRINGS_A_DAY[job] - STARTED_A_DAY[job]
    return idle_firings * idle.seconds + STARTED_A_DAY[job] * started.seconds


def measure(benchmark):
    with tempfile.TemporaryDirectory() as scratch, display() as screen:
        mail = shutil.copytree(ROOT / "data" / "mail", Path(scratch, "mail"))
        calendars = shutil.copytree(ROOT / "data" / "calendars", Path(scratch, "calendars"))
        profile = Installed(Path(scratch), "--mail", mail, "--calendar", calendars)
        profile.variables["DISPLAY"] = screen
        profile.tick("sync")
        days = {job: seconds_a_day(benchmark, profile, job) for job in JOB_TARGETS}
        benchmark.require(
            "the desktop is read", '"active"' in profile.command("presence", "--json")
        )
        for command, target in COMMAND_TARGETS.items():
            run = partial(profile.command, command)
            benchmark.require(f"{command} prints", run())
            starts = cost(run, benchmark.size(full=9, tiny=1)).starts
            benchmark.target(command, starts, at_most=target, unit="starts")

    print(", ".join(f"{job} {seconds:.0f} s a day" for job, seconds in days.items()))
    minutes = {"desktop": sum(days.values()) / 60}
    minutes["server"] = minutes["desktop"] - days["snapshot"] / 60
    for machine, target in DAY_TARGETS.items():
        benchmark.target(f"a day on a {machine}", minutes[machine], at_most=target, unit="minutes")
