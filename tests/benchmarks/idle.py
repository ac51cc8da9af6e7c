"""An idle gate and deliver tick, as cron starts it, against `python -c pass`. Target: within 4 times.

Run: python3 tests/benchmarks idle
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS, TARGET = 60, 4


def seconds(command, variables):
    start = time.perf_counter()
    subprocess.run(command, env=variables, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch) / ".hermes"
        # No PATH, so that set-up finds no Hermes.
        variables = {
            **os.environ,
            "HOME": scratch,
            "USERPROFILE": scratch,
            "HERMES_HOME": str(home),
            "PATH": "",
        }
        setup = "setup --yes --me dana@example.com --timezone UTC --channel console --secrets file --active"
        seconds([sys.executable, "-m", "hermes_proactive", *setup.split()], variables)
        commands = {
            job: [sys.executable, home / "scripts" / f"proactive-{job}.py"]
            for job in ("gate", "deliver")
        }
        for command in commands.values():  # the first tick does the work, and leaves a wake-up time
            seconds(command, variables)
        commands["pass"] = [sys.executable, "-c", "pass"]
        rounds = [
            {name: seconds(command, variables) for name, command in commands.items()}
            for _ in range(ROUNDS)
        ]
    medians = {name: statistics.median(times[name] for times in rounds) for name in commands}
    for name, median in medians.items():
        print(f"{name:8} {median * 1000:6.1f} ms  {median / medians['pass']:.2f} x")
    return int(max(medians.values()) > TARGET * medians["pass"])


if __name__ == "__main__":
    sys.exit(main())
