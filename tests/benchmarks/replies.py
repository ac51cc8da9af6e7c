"""The processor time of one reply's process, and the time of the gateway's parsing."""

import json
import runpy
import subprocess
import sys
import timeit
from datetime import UTC, datetime
from functools import partial

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.app.stages import sync
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.rules.replies.grammar import parse
from hermes_proactive.wiring import open_runtime
from tests.support.idle import cost
from tests.support.mail import ME, raw_mail
from tests.support.needs import ROOT

START_ENGINE = runpy.run_path(str(ROOT / "scripts" / "plugin" / "engine.py"))["_START"]
REMINDER = "call the bank"
# Each answer names the reminder that the first one adds.
REPLIES = (f"/nudge add {REMINDER} in 2 hours", "snooze 2 friday 11:00", "/nudge", "done 2")
PROMISE = "I will send you the contract by Friday."
AWKWARD_TEXTS = ("done" + " " * 4000, "done 1\n" * 580)


def answer_to(text):
    request = {"reply": {"text": text, "platform": "telegram", "user_id": "1", "chat_id": "1"}}
    command = [sys.executable, "-I", "-c", START_ENGINE, ROOT / "scripts"]
    return subprocess.check_output(command, input=json.dumps(request), text=True)


def measure_reply(benchmark, text, named):
    answers = []
    spent = cost(lambda: answers.append(answer_to(text)), benchmark.size(full=9, tiny=1))
    benchmark.require(f"{text!r} is answered", all("parts" in answer for answer in answers))
    benchmark.require(f"the answer to {text!r} names its item", named in answers[0])
    benchmark.target(f"{text!r} ({spent.seconds:.2f} s)", spent.starts, at_most=20, unit="starts")


def make_promise(home):
    """An item from a mail costs more: its quote is cut down with the reader's date rules."""
    mail = home.root / "promise.eml"
    mail.write_bytes(
        raw_mail("own", PROMISE, sender=ME, to="tom@example.org", sent_at=datetime.now(UTC))
    )
    update_settings(home.config, {"sources": [{"type": "mail", "path": str(mail)}]})
    with open_runtime(home) as runtime:
        sync.run(runtime)


def measure(benchmark):
    home = Home.current()  # the runner's scratch home
    create_profile(home, parse_settings({"me": ME, "timezone": "UTC"}), "file")
    with open_runtime(home) as runtime:
        pin_owner(runtime, "telegram", "1", "1")
    make_promise(home)
    measure_reply(benchmark, "done 1", "the contract")
    for text in REPLIES:
        measure_reply(benchmark, text, REMINDER)

    repeats = 5
    worst = max(timeit.timeit(partial(parse, text), number=repeats) for text in AWKWARD_TEXTS)
    print(f"the gateway's parsing of 4,000 awkward characters: {1000 * worst / repeats:.1f} ms")
