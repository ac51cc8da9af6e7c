"""The time of one reply, from starting its process to its answer, and of the gateway's parsing."""

import json
import resource
import statistics
import subprocess
import sys
import time
import timeit
from functools import partial

from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.rules.replies.grammar import parse
from hermes_proactive.wiring import open_runtime

START_ENGINE = "from hermes_proactive.chat.__main__ import main; main()"
REMINDER = "call the bank"
# Each answer names the reminder that the first one adds.
REPLIES = (f"/nudge add {REMINDER} in 2 hours", "snooze 1 friday 11:00", "/nudge", "done 1")
AWKWARD_TEXTS = ("done" + " " * 4000, "done 1\n" * 580)


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def answer_to(text):
    request = {"reply": {"text": text, "platform": "telegram", "user_id": "1", "chat_id": "1"}}
    command = [sys.executable, "-c", START_ENGINE]
    return subprocess.check_output(command, input=json.dumps(request), text=True)


def measure_reply(benchmark, text):
    answers = []
    processor = []
    elapsed = []
    for _ in range(benchmark.size(full=5, tiny=1)):
        spent = children_seconds()
        began = time.monotonic()
        answers.append(answer_to(text))
        elapsed.append(time.monotonic() - began)
        processor.append(children_seconds() - spent)
    benchmark.require(f"{text!r} is answered", all("parts" in answer for answer in answers))
    benchmark.require(f"the answer to {text!r} names the reminder", REMINDER in answers[0])
    what = f"{text!r} ({statistics.median(processor):.2f} s of processor)"
    benchmark.target(what, statistics.median(elapsed), at_most=1, unit="s")


def measure(benchmark):
    home = Home.current()  # the runner's scratch home
    create_profile(home, parse_settings({"me": "dana@example.com", "timezone": "UTC"}), "file")
    with open_runtime(home) as runtime:
        pin_owner(runtime, "telegram", "1", "1")
    for text in REPLIES:
        measure_reply(benchmark, text)

    repeats = 5
    worst = max(timeit.timeit(partial(parse, text), number=repeats) for text in AWKWARD_TEXTS)
    print(f"the gateway's parsing of 4,000 awkward characters: {1000 * worst / repeats:.1f} ms")
