"""Random kills across five jobs that run at once. Nothing may be lost or said twice."""

import tempfile
from pathlib import Path

from tests.support.chaos import Storm


def measure(benchmark):
    with tempfile.TemporaryDirectory() as folder:
        storm = Storm(Path(folder), seed=2)
        lost, twice = storm.rage(kills=benchmark.size(full=500, tiny=5))
    print(f"{storm.kills} kills, {len(storm.asked)} requests")
    print(f"{len(lost)} lost, {len(twice)} said twice")
    print(f"{len(storm.unlucky)} listed but unheard: a message and its follow-up were both killed")
    benchmark.require("nothing is lost", not lost)
    benchmark.require("nothing is said twice", not twice)
