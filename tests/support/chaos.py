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
from multiprocessing import Pipe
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


class Worker:
    """A process that does one piece of work after another until it is killed.

    A fork costs more than a job does, so there is one for each kill and none for the survivors.
    """

    def __init__(self, work):
        self._work = work
        self._pid = None

    def start(self, *arguments):
        if self._pid is None:
            self._pipe, far_end = Pipe()
            self._pid = fork(lambda: self._serve(far_end))
            far_end.close()
        self._pipe.send(arguments)

    def _serve(self, pipe):
        while True:
            self._work(*pipe.recv())
            gc.collect(0)
            pipe.send("done")

    def survived(self):
        """Wait until the work is done or the process is dead."""
        try:
            self._pipe.recv()
        except EOFError:
            pid, self._pid = self._pid, None
            self._pipe.close()
            assert was_killed(pid)
            return False
        return True

    def stop(self):
        if self._pid is not None:
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
            self._pipe.close()


@dataclass
class Fate:
    """Where a job is killed, should it get that far."""

    at_write: int | None = None
    at_send: str | None = None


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
        self.fatal_sends = folder / "fatal-sends"  # a byte for each
        self.fatal_sends.touch()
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
                self._run(job, self.profile.now, Fate())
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

    @property
    def kills_in_mid_send(self):
        return self.fatal_sends.stat().st_size

    def _die_in_mid_send(self):
        with self.fatal_sends.open("ab") as tally:
            tally.write(b".")
        die()

    def _run(self, job, now, fate):
        self.profile.now = now
        with self.profile.runtime() as runtime:

            def send(text):
                (posting,) = runtime.store.outbox.in_state("claimed")
                if fate.at_send == BEFORE_SENDING:
                    self._die_in_mid_send()
                entries = posting.message.entries
                beats = [[entry.item, beat] for entry in entries for beat in entry.beats]
                with self.chat.open("a") as chat:
                    chat.write(json.dumps({"text": text, "beats": beats}) + "\n")
                if fate.at_send == AFTER_SENDING:
                    self._die_in_mid_send()
                return Receipt("sent")

            self.profile.send = send
            runtime.store.skip_disk_flushes()  # what a killed process wrote is not lost with it
            if fate.at_write:
                kill_at_statement(
                    runtime.store.connection, fate.at_write, skip=("SELECT", "PRAGMA")
                )
            run_job(runtime, job)

    def _fate(self):
        """The early writes are likelier, as a short job has few."""
        fate = Fate(at_send=self.random.choice([None, BEFORE_SENDING, AFTER_SENDING]))
        if self.random.random() < 0.75:
            fate.at_write = int(2 ** self.random.uniform(0, 6))
        return fate

    def _tick(self, workers):
        self.profile.now += timedelta(minutes=self.random.choice([1, 5, 35, 120, 300]))
        for job, worker in zip(JOBS, workers, strict=True):
            worker.start(job, self.profile.now, self._fate())
        self.kills += sum(not worker.survived() for worker in workers)

    def rage(self, kills):
        workers = [Worker(self._run) for _ in JOBS]
        try:
            for ticks in count():
                if self.kills >= kills:
                    break
                if ticks % 8 == 0:
                    self.ask()
                if ticks % 12 == 3:
                    self.remind()
                self._tick(workers)
        finally:
            for worker in workers:
                worker.stop()
        for _ in range(4 * CALM_DAYS):
            self._run("sync", self.profile.now + timedelta(hours=6), Fate())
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
