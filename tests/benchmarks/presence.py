"""The store's size after a year of snapshots, one a minute around the clock, with small talk on."""

import random
import time
from datetime import datetime, timedelta

from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.world.retention import prune
from hermes_proactive.jobs import run_job
from hermes_proactive.model.presence import Snapshot
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario

START = datetime(2027, 1, 1)
MINUTES_A_DAY = 24 * 60
MINUTES_A_WEEK = 7 * MINUTES_A_DAY
FIRST_APPS = 40  # one more is added each week
SWITCHES = 0.3  # how often another app is in front than a minute before


def is_at_desk(moment):
    return 8 <= moment.hour < 12 or moment.hour >= 14


def live(stage, minutes):
    """Record a snapshot each minute, with the gate and the nightly pruning between them."""
    runtime = stage.runtime
    chance = random.Random(1)
    app = ""
    idle_seconds = 0
    for minute in range(minutes):
        idle_seconds += 60
        if is_at_desk(stage.now):
            idle_seconds = 0
        if chance.random() < SWITCHES:
            app = f"app-{chance.randrange(FIRST_APPS + minute // MINUTES_A_WEEK)}"
        record(runtime, Snapshot(at=stage.now, idle_seconds=idle_seconds, app=app))
        if runtime.turns.is_due("gate", stage.now):
            run_job(runtime, "gate")
        if minute % MINUTES_A_DAY == 0:
            prune(runtime.store, runtime.settings, stage.now)
        stage.now += timedelta(minutes=1)


def measure(benchmark):
    days = benchmark.size(full=365, tiny=2)
    scenario = Scenario(
        me="dana@example.com",
        timezone="UTC",
        start=START,
        end=START + timedelta(days=days),
        config={"companion": {"enabled": True}},
    )
    with staged(scenario) as player:
        stage = player.stage
        store = stage.runtime.store
        store.execute("PRAGMA locking_mode = EXCLUSIVE")  # only for speed
        began = time.process_time()
        live(stage, days * MINUTES_A_DAY)
        seconds = time.process_time() - began
        benchmark.require("presence is recorded", store.spans.all())
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        size = stage.runtime.home.store.stat().st_size
    print(f"{days * MINUTES_A_DAY} snapshots, {len(stage.lines)} messages, {seconds:.0f} s of CPU")
    benchmark.target("store", size / 1e6, at_most=5, unit="MB")
