"""A year of snapshots, one a minute around the clock, with small talk on. Target: a store under 5 MB.

Run: python3 tests/benchmarks presence
"""

import random
import sys
import time

from hermes_proactive.app.presence.attention import Snapshot
from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.world.retention import prune
from hermes_proactive.jobs import run_job
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario
from hermes_proactive.rules.schedule import minutes

DAYS, TARGET = 365, 5_000_000


def main():
    year = {
        "me": "dana@example.com",
        "timezone": "UTC",
        "start": "2027-01-01T00:00",
        "end": "2028-01-01T00:00",
    }
    chance, app, idle = random.Random(1), "", 0
    with staged(
        Scenario.model_validate(year | {"config": {"companion": {"enabled": True}}})
    ) as player:
        stage, runtime, started = player.stage, player.stage.runtime, time.process_time()
        runtime.store.execute("PRAGMA locking_mode = EXCLUSIVE")  # only for speed
        for minute in range(DAYS * 1440):
            idle = 0 if 8 <= stage.now.hour < 12 or stage.now.hour >= 14 else idle + 60
            if chance.random() < 0.3:  # 40 apps, and one more each week
                app = f"app-{chance.randrange(40 + minute // 10_080)}"
            record(runtime, Snapshot(at=stage.now, idle_seconds=idle, app=app))
            if runtime.turns.is_due("gate", stage.now):
                run_job(runtime, "gate")
            if minute % 1440 == 0:
                prune(runtime.store, runtime.settings, stage.now)
            stage.now += minutes(1)
        seconds = time.process_time() - started
        runtime.store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        size = runtime.home.store.stat().st_size
    print(f"{DAYS * 1440} snapshots, {len(stage.lines)} messages, {seconds:.0f} s of CPU")
    print(f"store {size / 1e6:.2f} MB  {size / TARGET:.2f} x the target")
    return int(size >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
