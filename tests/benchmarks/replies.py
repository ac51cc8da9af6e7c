"""Processor time for one reply, from starting the engine to its answer, and for the gateway's own look at a text."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, HERMES_HOME=folder)
        from hermes_proactive.adapters.config_file import parse_settings
        from hermes_proactive.adapters.profile import create_profile
        from hermes_proactive.app.mode import pin_owner
        from hermes_proactive.model.home import Home
        from hermes_proactive.rules.replies.grammar import parse
        from hermes_proactive.wiring import open_runtime

        create_profile(
            Home(Path(folder)),
            parse_settings({"me": "dana@example.com", "timezone": "UTC"}),
            "file",
        )
        with open_runtime(Home.current()) as runtime:
            pin_owner(runtime, "telegram", "1", "1")
        start = "from hermes_proactive.chat.__main__ import main; main()"
        for text in (
            "/nudge add call the bank in 2 hours",
            "snooze 1 friday 11:00",
            "done 1",
            "/nudge",
        ):
            request = json.dumps(
                {"reply": {"text": text, "platform": "telegram", "user_id": "1", "chat_id": "1"}}
            )
            spent, took = [], []
            for _ in range(5):
                before, began = (
                    sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]),
                    time.monotonic(),
                )
                done = subprocess.run(
                    [sys.executable, "-c", start], input=request, capture_output=True, text=True
                )
                assert "parts" in done.stdout, done.stderr
                spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
                took.append(time.monotonic() - began)
            median = statistics.median
            print(
                f"{text:36} {median(spent):.2f} s of processor, {median(took):.2f} s in all (target: 1 s)"
            )
        worst = max(
            timeit.timeit(lambda t=t: parse(t), number=5) / 5
            for t in ("done" + " " * 4000, "done 1\n" * 580)
        )
        print(f"the hook's reading of 4,000 awkward characters: {1000 * worst:.1f} ms")


if __name__ == "__main__":
    main()
