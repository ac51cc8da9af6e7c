"""Run a real profile's jobs at once in forked processes, and kill them at any write or send."""

import gc
import json
import os
import random
import signal
import traceback
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from zoneinfo import ZoneInfo

from hermes_proactive.jobs import JOBS, run_job
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.ports import Receipt
from tests.support.mail import ME, raw_mail
from tests.support.profile import Profile

BERLIN = ZoneInfo("Europe/Berlin")
BEFORE_SENDING = "before sending"
AFTER_SENDING = "after sending"
FOLLOW_UP = "may not have reached you"
MENTIONS_OF_A_REQUEST = 3  # on its day, as a last call, and when overdue
CALM_DAYS = 7


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_at_statement(connection, number, *, skip=()):
    """Die just before the statement with that number. Those that begin with `skip` do not count."""
    counter = count(1)

    def watch(sql):
        if not sql.lstrip().startswith(skip) and next(counter) == number:
            die()

    connection.set_trace_callback(watch)


def fork(work):
    """Starts `work` in a copy of this process, and returns its id."""
    if pid := os.fork():
        return pid
    try:
        gc.disable()  # a collection would copy every page
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def was_killed(pid):
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL), "a job failed"
    return status != 0


@dataclass
class Damage:
    """The names of the requests and reminders that a storm did wrong by."""

    lost: list  # not stored exactly once
    twice: list
    unheard: list  # in no message that reached the chat


class Storm:
    """Requests and reminders keep coming while the jobs are killed. Then a calm week follows."""

    def __init__(self, folder, seed):
        # Loops run out at once, so only the rule that they must be heard keeps them.
        self.profile = Profile(folder, timing={"expiry_days": 1, "reminder_days": 1})
        self.random = random.Random(seed)
        self.chat = folder / "chat.jsonl"
        self.chat.touch()
        self.kills = 0
        self.kills_in_mid_send = 0
        self.requests = []
        self.reminders = []
        self._warm_up()

    def _warm_up(self):
        """Live one day in this process, so that its copies start with everything loaded."""
        self.profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
        self.ask()
        self.remind()
        for _ in range(5):
            for job in JOBS:
                self._run(job, fate=None)
            self.profile.now += timedelta(hours=7)

    def ask(self):
        name = f"Matter{len(self.requests)}x"
        body = f"Could you send me {name} by {self.random.randint(9, 18)}:00 tomorrow?"
        sent_at = self.profile.now.astimezone(BERLIN)
        self.profile.maildir.add(raw_mail(name, body, subject=name, sent_at=sent_at))
        self.requests.append(name)

    def remind(self):
        name = f"Errand{len(self.reminders)}x"
        now = self.profile.now
        reminder = Reminder(text=name, at=now + timedelta(minutes=self.random.randint(1, 1500)))
        item = Item(key=f"reminder:{name}", kind=Kind.REMINDER, opened_at=now, reminder=reminder)
        with self.profile.runtime() as runtime, runtime.changing():
            runtime.store.items.save(item, Actor.OWNER, "add", now)
        self.reminders.append(name)

    def _run(self, job, fate):
        with self.profile.runtime() as runtime:

            def send(text):
                (posting,) = runtime.store.outbox.in_state("claimed")
                if fate == BEFORE_SENDING:
                    die()
                entries = posting.message.entries
                beats = [[entry.item, beat] for entry in entries for beat in entry.beats]
                with self.chat.open("a") as chat:
                    chat.write(json.dumps({"text": text, "beats": beats}) + "\n")
                if fate == AFTER_SENDING:
                    die()
                return Receipt("sent")

            self.profile.send = send
            runtime.store.skip_disk_flushes()  # what a killed process wrote is not lost with it
            if isinstance(fate, int):
                kill_at_statement(runtime.store.connection, fate, skip=("SELECT", "PRAGMA"))
            run_job(runtime, job)

    def _fate(self):
        """Mostly the number of a write, with the early ones likelier, as short jobs have few."""
        if self.random.random() < 0.75:
            return int(2 ** self.random.uniform(0, 6))
        return self.random.choice([None, BEFORE_SENDING, AFTER_SENDING])

    def tick(self, minutes):
        self.profile.now += timedelta(minutes=minutes)
        running = {}
        for job in JOBS:
            fate = self._fate()
            running[fork(lambda job=job, fate=fate: self._run(job, fate))] = fate
        for pid, fate in running.items():
            if was_killed(pid):
                self.kills += 1
                self.kills_in_mid_send += fate in (BEFORE_SENDING, AFTER_SENDING)

    def rage(self, kills):
        for ticks in count():
            if self.kills >= kills:
                break
            if ticks % 6 == 0:
                self.ask()
            if ticks % 12 == 3:
                self.remind()
            self.tick(self.random.choice([1, 5, 35, 120, 300]))
        for _ in range(4 * CALM_DAYS):
            self.profile.now += timedelta(hours=6)
            self._run("sync", fate=None)
        return self._damage()

    def _damage(self):
        with self.profile.runtime() as runtime:
            assert runtime.store.value("PRAGMA integrity_check") == "ok"
            titles = {item.id: item.title for item in runtime.store.items.all()}
        stored = Counter(titles.values())
        said = [json.loads(line) for line in self.chat.read_text().splitlines()]
        lines = [line for message in said for line in message["text"].split("\n")]
        beats = Counter(tuple(beat) for message in said for beat in message["beats"])

        damage = Damage(lost=[], twice=[], unheard=[])
        damage.twice += [titles[item] for (item, _), times in beats.items() if times > 1]
        for names, allowed in ((self.requests, MENTIONS_OF_A_REQUEST), (self.reminders, 1)):
            for name in names:
                naming = [line for line in lines if name in line]
                if stored[name] != 1:
                    damage.lost.append(name)
                if not naming:
                    damage.unheard.append(name)
                if sum(FOLLOW_UP not in line for line in naming) > allowed:
                    damage.twice.append(name)
        return damage
