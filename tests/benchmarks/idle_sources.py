"""The processor time of a sync that finds no change on a server, as cron starts it.

IMAP is a real Dovecot and CalDAV a real Radicale. The calendar address and Google are stand-ins.
"""

import tempfile
from pathlib import Path

from hermes_proactive.wiring import open_runtime
from tests.support.idle import Installed, cost
from tests.support.servers import SERVERS

TARGET = 15  # bare interpreter starts
SYNCS_A_DAY = 288
WHOLE_RUNS_A_DAY = 25  # a rest lasts an hour


def measure_source(benchmark, profile, name):
    def whole_run():
        (profile.home.run / "wake-on-change-sync").unlink()
        profile.tick("sync")

    for _ in range(2):
        profile.tick("sync")
    whole = cost(whole_run, benchmark.size(full=3, tiny=1))
    were_whole = []
    idle = cost(lambda: were_whole.append(profile.tick("sync")), benchmark.size(full=15, tiny=1))
    benchmark.require(f"a quick check will do for {name}", not any(were_whole))
    with open_runtime(profile.home) as runtime:
        were_read = [health.complete for health in runtime.store.health.all()]
    benchmark.require(f"{name} is read to the end", were_read and all(were_read))

    seconds = (SYNCS_A_DAY - WHOLE_RUNS_A_DAY) * idle.seconds + WHOLE_RUNS_A_DAY * whole.seconds
    what = f"{name} ({whole.starts:.0f} for a whole run, {seconds / 60:.1f} minutes a day)"
    benchmark.target(what, idle.starts, at_most=TARGET, unit="starts")


def measure(benchmark):
    with tempfile.TemporaryDirectory() as scratch:
        profile = Installed(Path(scratch))
        for name, linked in SERVERS.items():
            with linked(profile):
                measure_source(benchmark, profile, name)
