"""What ten times as much of one thing costs: open items, events, people or a thread's mails.

Each figure is the processor time of a whole process, as cron or the gateway starts it. For one
crowd, run `.venv/bin/python -m tests.benchmarks.growth NAME` with HOME set to an empty folder.
"""

import json
import mailbox
import statistics
import tempfile
from pathlib import Path

from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.wiring import open_runtime
from tests.support import crowds
from tests.support.benchmark import run
from tests.support.cost import cost_of
from tests.support.mail import ME, ics, mbox, raw_mail

# What there is much of: how it is made, and the smaller of the two sizes.
CROWDS = {
    "items": (crowds.open_requests, 300),
    "events": (crowds.calendar, 200),
    "pile": (crowds.pile_of_events, 200),
    "people": (crowds.correspondents, 500),
    "thread": (crowds.long_thread, 200),
}
START_ENGINE = "from hermes_proactive.chat.__main__ import main; main()"
MOST_SYNCS = 20  # after which a first sync counts as stuck


class Crowded:
    """A profile in shadow, with one crowd in its mailbox or calendar."""

    def __init__(self, folder, crowd, size):
        folder.mkdir()
        self.home = Home(folder / "home")
        self.mail = folder / "mail.mbox"
        self.new_mails = 0
        self.megabytes = 0
        make, _ = CROWDS[crowd]
        sources = [{"type": "mail", "path": str(self.mail)}]
        if crowd in ("events", "pile"):
            self.mail.write_bytes(mbox(*crowds.correspondents(1)))
            (folder / "work.ics").write_bytes(ics(*make(size)))
            sources.append({"type": "calendar", "path": str(folder / "work.ics")})
        else:
            self.mail.write_bytes(mbox(*make(size)))
        settings = parse_settings({"me": ME, "timezone": "UTC", "sources": sources})
        create_profile(self.home, settings, "file")
        with open_runtime(self.home) as runtime:
            pin_owner(runtime, "telegram", "1", "1")

    def _run(self, *arguments, text=""):
        cost = cost_of(*arguments, environment={"HERMES_HOME": str(self.home.root)}, text=text)
        self.megabytes = max(self.megabytes, cost.megabytes)
        return cost

    def _job(self, name):
        return self._run("-m", "hermes_proactive.jobs", name).seconds

    def open_items(self):
        with open_runtime(self.home) as runtime:
            return runtime.store.items.open()

    def first_sync(self):
        seconds = 0
        for _ in range(MOST_SYNCS):
            seconds += self._job("sync")
            with open_runtime(self.home) as runtime:
                now = runtime.clock()
                if not stale_sources(runtime.store, runtime.sources, runtime.settings, now):
                    return seconds
        raise AssertionError("the first sync does not end")

    def new_mail(self):
        """A request in the last mail's thread, with the learning and the gate pass that follow."""
        self.new_mails += 1
        last = len(mailbox.mbox(self.mail)) - self.new_mails
        mail = raw_mail(
            f"new{self.new_mails}",
            f"Could you send me form {self.new_mails} by Friday?",
            sender=crowds.person(0),
            sent_at=crowds.NOW,
            reply_to=f"m{last}",
        )
        with self.mail.open("ab") as file:
            file.write(mbox(mail))
        return self._job("sync")

    def gate_pass(self):
        """A whole pass, as after a change."""
        Turns(self.home).wake("gate")
        return self._job("gate")

    def reply(self):
        number = max(item.number or 0 for item in self.open_items())
        text = f"/nudge snooze {number}"
        request = {"reply": {"text": text, "platform": "telegram", "user_id": "1", "chat_id": "1"}}
        cost = self._run("-c", START_ENGINE, text=json.dumps(request))
        assert "parts" in json.loads(cost.output)
        assert any(item.snooze for item in self.open_items())
        return cost.seconds


def compare(benchmark, what, small_seconds, large_seconds, at_most):
    what = f"{what} ({large_seconds:.2f} s against {small_seconds:.2f} s)"
    benchmark.target(what, large_seconds / small_seconds, at_most=at_most)


def measure_crowd(benchmark, folder, crowd):
    _, size = CROWDS[crowd]
    sizes = benchmark.size(full=(size, 10 * size), tiny=(10, 20))
    small, large = (Crowded(folder / f"{crowd}-{size}", crowd, size) for size in sizes)
    title = f"{crowd}, {sizes[1]:,} against {sizes[0]:,}"
    compare(benchmark, f"{title}: first sync", small.first_sync(), large.first_sync(), at_most=12)
    if crowd == "items":
        benchmark.require("every request is open", len(large.open_items()) == sizes[1])

    for work in (Crowded.new_mail, Crowded.gate_pass, Crowded.reply):
        pairs = [(work(small), work(large)) for _ in range(benchmark.size(full=3, tiny=1))]
        seconds = map(statistics.median, zip(*pairs, strict=True))
        compare(benchmark, f"{title}: {work.__name__.replace('_', ' ')}", *seconds, at_most=2)
    found = [item for item in large.open_items() if "form" in item.quote]
    benchmark.require(f"{title}: the new mail opens an item", found)
    benchmark.target(f"{title}: peak memory", large.megabytes, at_most=200, unit="MB")


def measure(benchmark):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        warm_up = Crowded(folder / "warm", "events", 2)  # so that no figure includes compiling
        warm_up.first_sync()
        warm_up.new_mail()
        warm_up.reply()
        for crowd in benchmark.arguments or benchmark.size(full=CROWDS, tiny=["items"]):
            measure_crowd(benchmark, folder, crowd)


if __name__ == "__main__":
    run(measure)
