"""Run a real profile's jobs in forked processes, several at once, and kill them at any statement or in mid-send."""

import json
import os
import random
import signal
import traceback
from collections import Counter
from datetime import timedelta
from itertools import count
from zoneinfo import ZoneInfo

from hermes_proactive.jobs import JOBS, run_job
from hermes_proactive.model.ports import Receipt
from tests.support.mail import ME, raw_mail
from tests.support.profile import Profile

BERLIN = ZoneInfo("Europe/Berlin")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_at_statement(connection, number):
    counter = count(1)
    connection.set_trace_callback(lambda _: next(counter) == number and die())


def fork(work):
    """Starts `work` in a copy of this process, and returns its id."""
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def was_killed(pid):
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL), "a job failed"
    return status != 0


class Storm:
    def __init__(self, folder, seed):
        self.profile, self.random = Profile(folder), random.Random(seed)
        self.chat, self.kills, self.ticks, self.asked = folder / "chat.jsonl", 0, 0, []
        self.chat.touch()
        self.profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
        self.profile.maildir.add(raw_mail("first", "Could you call me today?"))
        self.profile.run("sync", "dream")  # so that the copies start with everything imported

    def _job(self, job, fate):
        with self.profile.runtime() as runtime:

            def send(text):
                (posting,) = runtime.store.outbox.in_state("claimed")
                if fate == "before sending":
                    die()
                beats = [
                    [entry.item, beat] for entry in posting.message.entries for beat in entry.beats
                ]
                with self.chat.open("a") as chat:
                    chat.write(json.dumps({"text": text, "beats": beats}) + "\n")
                if fate == "after sending":
                    die()
                return Receipt("sent")

            self.profile.send = send
            if isinstance(fate, int):
                kill_at_statement(runtime.store.connection, fate)
            run_job(runtime, job)

    def tick(self, minutes, *, calm=False):
        self.profile.now += timedelta(minutes=minutes)
        self.ticks += 1
        fates = [None] if calm else [None, "before sending", "after sending", *[0] * 6]
        running = []
        for job in JOBS:
            fate = self.random.choice(fates)
            fate = int(2 ** self.random.uniform(0, 8)) if fate == 0 else fate
            running.append(fork(lambda job=job, fate=fate: self._job(job, fate)))
        self.kills += sum(map(was_killed, running))

    def ask(self):
        name, now = f"Matter{len(self.asked)}x", self.profile.now.astimezone(BERLIN)
        body = f"Could you send {name} by {self.random.randint(9, 18)}:00 tomorrow?"
        self.profile.maildir.add(raw_mail(name, body, subject=name, sent_at=now))
        self.asked.append(name)

    def rage(self, kills):
        """Returns what was lost and what was said twice."""
        while self.kills < kills:
            if self.ticks % 5 == 0:
                self.ask()
            self.tick(self.random.choice([1, 5, 35, 120, 300]))
        for _ in range(14):
            self.tick(12 * 60 - 1 if self.profile.now.hour in range(7, 19) else 6 * 60, calm=True)
        said = [json.loads(line) for line in self.chat.read_text().splitlines()]
        beats = Counter(tuple(beat) for message in said for beat in message["beats"])
        with self.profile.runtime() as runtime:
            assert runtime.store.value("PRAGMA integrity_check") == "ok"
            stored = Counter(item.title for item in runtime.store.items.all() if item.thread)
            doubted = [posting.text for posting in runtime.store.outbox.in_state("unknown")]
        unheard = [name for name in self.asked if not any(name in one["text"] for one in said)]
        # A kill between claim and send cannot be told from one after it. Such an item gets one more mention.
        self.unlucky = [name for name in unheard if sum(name in text for text in doubted) > 1]
        lost = [
            name
            for name in self.asked
            if stored[name] != 1 or (name in unheard and name not in self.unlucky)
        ]
        return lost, [beat for beat, times in beats.items() if times > 1]
