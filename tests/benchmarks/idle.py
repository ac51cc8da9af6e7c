"""An idle gate or deliver tick, as cron starts it, against `python -c pass`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

JOBS = ("gate", "deliver")
SETUP = "setup --yes --me dana@example.com --timezone UTC --channel console --secrets file --active"


def timed(arguments, variables):
    """Run Python, and return the seconds that it took and what it printed."""
    began = time.perf_counter()
    output = subprocess.check_output([sys.executable, *arguments], env=variables)
    return time.perf_counter() - began, output


def measure(benchmark):
    rounds = benchmark.size(full=60, tiny=2)
    times = defaultdict(list)
    outputs = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch) / ".hermes"
        variables = {
            **os.environ,
            "HOME": scratch,
            "USERPROFILE": scratch,
            "HERMES_HOME": str(home),
            "PATH": "",  # so that set-up finds no Hermes
        }
        timed(["-m", "hermes_proactive", *SETUP.split()], variables)
        commands = {job: [home / "scripts" / f"proactive-{job}.py"] for job in JOBS}
        for command in commands.values():
            timed(command, variables)  # the first tick does the work, and leaves a wake-up time
        commands["pass"] = ["-c", "pass"]
        for _ in range(rounds):
            for name, command in commands.items():
                seconds, output = timed(command, variables)
                times[name].append(seconds)
                outputs.append(output)

    benchmark.require("an idle tick prints nothing", not any(outputs))
    bare = statistics.median(times["pass"])
    for job in JOBS:
        median = statistics.median(times[job])
        benchmark.target(f"{job} ({median * 1000:.1f} ms), against pass", median / bare, at_most=4)
