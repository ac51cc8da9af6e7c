"""Random kills across five jobs that run at once. Nothing may be lost, said twice or unheard."""

import tempfile
from pathlib import Path

from tests.support.chaos import Storm


def measure(benchmark):
    with tempfile.TemporaryDirectory() as folder:
        storm = Storm(Path(folder), seed=2)
        damage = storm.rage(kills=benchmark.size(full=5000, tiny=5))
    print(f"{storm.kills} kills, {storm.kills_in_mid_send} of them in mid-send")
    print(f"{len(storm.requests)} requests, {len(storm.reminders)} reminders")
    print(f"{len(damage.lost)} lost, {len(damage.twice)} said twice, {len(damage.unheard)} unheard")
    benchmark.require(f"nothing is lost: {damage.lost}", not damage.lost)
    benchmark.require(f"nothing is said twice: {damage.twice}", not damage.twice)
    benchmark.require(f"nothing is unheard: {damage.unheard}", not damage.unheard)
