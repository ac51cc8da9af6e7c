"""Random kills across five jobs that run at once. Nothing may be lost, said twice or unheard."""

import os
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from tests.support.chaos import Storm


def measure(benchmark):
    """Each storm has a new profile and a seed of its own, so a kill costs the same throughout."""
    total = Counter()
    for seed in range(benchmark.size(full=20, tiny=1)):
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.dict(os.environ, HERMES_HOME=str(Path(folder, ".hermes"))),
        ):
            storm = Storm(Path(folder), seed)
            damage = storm.rage(kills=benchmark.size(full=250, tiny=5))
            total.update(
                {
                    "kills": storm.kills,
                    "in mid-send": storm.kills_in_mid_send,
                    "requests": len(storm.requests),
                    "reminders": len(storm.reminders),
                    "lost": len(damage.lost),
                    "said twice": len(damage.twice),
                    "unheard": len(damage.unheard),
                }
            )
        print(", ".join(f"{count} {what}" for what, count in total.items()), flush=True)
        benchmark.require(f"storm {seed} loses nothing: {damage.lost}", not damage.lost)
        benchmark.require(f"storm {seed} says nothing twice: {damage.twice}", not damage.twice)
        benchmark.require(
            f"storm {seed} leaves nothing unheard: {damage.unheard}", not damage.unheard
        )
