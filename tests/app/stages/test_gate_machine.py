"""The gate and the outbox, whatever happens in whatever order.

Never twice: nothing is said twice, in quiet hours, over budget or after it was closed.
Always heard: once all is calm again, every request and reminder that is still open has been named
in a message that reached the chat.
"""

import sqlite3
from collections import Counter
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from itertools import pairwise
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hermes_proactive.app import mode
from hermes_proactive.app.care.backups import bring_forward
from hermes_proactive.app.stages import deliver, gate, sync
from hermes_proactive.app.world.said import learn_from_record
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.ports import Receipt
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import EventStep, MailStep
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.rules.wording import compose
from tests.support.week import DANA, TOM, scenario

BUDGETS = {"digest": 1, "nudge": 2, "urgent": 1}
SETTINGS = {
    "nudges_per_day": 2,
    "urgent_per_day": 1,
    "digest": {"items": 3},
    "timing": {"expiry_days": 2},
}
SHORT_MESSAGE = 330  # characters, so that a few items fill one
ALL_JOBS = (sync, gate, deliver)
CALM_DAYS = 10  # a week for a chat in doubt, and days for a request to fall due

picks = st.integers(0, 99)


class Killed(BaseException):
    pass


class GateAndOutbox(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(patch.object(compose, "ONE_PIECE", SHORT_MESSAGE))
        self.stage = self.stack.enter_context(staged(scenario(start="01 09:00", **SETTINGS))).stage
        self.runtime = self.stage.runtime
        self.runtime.open_channel = lambda _: self
        self.mailbox = self.stage.mailboxes["dana@example.com"]

        self.requests = []  # each is named after its sender
        self.due_from = {}  # by the name of each request and reminder: when saying it counts
        self.closed = set()
        self.heard = set()
        self.used = set()  # the mentions in messages that reached the chat
        self.said = []
        self.events = 0
        self.reminders = 0
        self.clock_error = timedelta(0)
        self.fate = None
        self.backup = self.stack.enter_context(closing(sqlite3.connect(":memory:")))
        self.backed_up_at = None
        self.typed_since_backup = set()  # the names of reminders added and of items closed
        self.run(ALL_JOBS)

    def teardown(self):
        with self.stack:
            self.everything_is_heard_once_all_is_calm()

    @property
    def local(self):
        return self.stage.now.astimezone(self.runtime.settings.zone)

    def run(self, jobs, fate=None):
        self.fate = fate
        with suppress(Killed):
            for job in jobs:
                job.run(self.runtime)

    def send(self, text):
        (posting,) = self.runtime.store.outbox.in_state("claimed")
        if self.fate == "killed before sending":
            raise Killed
        if self.fate == "swallowed":
            return Receipt("unknown", reason="timeout")
        receipt = self.stage.send(text)
        if receipt.outcome != "not_sent":
            self.check_message(posting.message, self.stage.lines[-1])
        if self.fate == "killed after sending":
            raise Killed
        return receipt

    def check_message(self, message, line):
        kinds = {item.kind for item in line.items}
        assert not any(name in line.text for name in self.closed), "stale"
        assert line.type != "urgent" or kinds == {Kind.MEETING_CHANGED}
        may_wake = line.type == "urgent" or kinds == {Kind.REMINDER}
        assert may_wake or 7 <= self.local.hour < 21, "in quiet hours"

        keys = {item.id: (item.kind, item.about, item.title) for item in line.items}
        beats = {(keys[entry.item], beat) for entry in message.entries for beat in entry.beats}
        assert not beats & self.used, "said twice"
        if self.clock_error <= timedelta(0):
            self.used |= beats
        if message.counted and not self.clock_error:
            self.said.append((self.local, line.type))
        true_now = self.stage.now - self.clock_error
        for name, due_from in self.due_from.items():
            if name in line.text and due_from <= true_now:
                self.heard.add(name)

    def mail(self, name, sender, to, body, parent=None):
        fields = {"id": name, "from": sender, "to": to, "body": body, "reply_to": parent}
        step = MailStep.model_validate(fields | {"subject": parent or name})
        self.stage.add_mail(step, self.stage.now)

    def event(self, **fields):
        self.stage.put_event(EventStep(id=f"e{self.events}", **fields))

    @rule(hours=st.sampled_from([None, 1, 2, 5, 14]), count=st.sampled_from([1, 1, 4]))
    def requests_arrive(self, hours, count):
        by = ""
        if hours:
            due = self.local + timedelta(hours=hours)
            day = "today" if due.date() == self.local.date() else "tomorrow"
            by = f" by {due:%H:%M} {day}"
        for _ in range(count):
            name = f"Pat{len(self.requests)}x"
            self.mail(f"Hello {len(self.requests)}", DANA, address(name), "It was a pleasure.")
            self.mail(name, address(name), DANA, f"Dana, could you send me the figures{by}?")
            self.requests.append(name)
            self.due_from[name] = self.stage.now

    @rule(ahead=st.sampled_from([5, 200, 3000]))
    def a_reminder_is_added(self, ahead):
        self.reminders += 1
        name = f"Errand{self.reminders}x"
        now = self.stage.now
        reminder = Reminder(text=name, at=now + minutes(ahead))
        item = Item(key=f"reminder:{name}", kind=Kind.REMINDER, opened_at=now, reminder=reminder)
        self.runtime.store.items.save(item, Actor.OWNER, "add", now)
        self.due_from[name] = reminder.at
        self.typed_since_backup.add(name)

    @precondition(lambda self: self.requests)
    @rule(pick=picks)
    def the_owner_answers_by_mail(self, pick):
        name = self.requests[pick % len(self.requests)]
        if name not in self.closed and name in self.due_from:
            self.stage.now += minutes(1)
            self.mail(f"re-{name}", DANA, address(name), "Here are the figures, attached.", name)
            self.closed.add(name)

    @rule()
    def the_owner_closes_an_item(self):
        items = self.runtime.store.items
        for item in items.open(Kind.REPLY_OWED)[:1]:
            done = item.closed(ItemState.SETTLED, Actor.OWNER, self.stage.now)
            items.save(done, Actor.OWNER, "done", self.stage.now)
            self.closed.update(self.stage.step_ids(item))
            self.typed_since_backup.update(self.stage.step_ids(item))

    @rule()
    def a_backup_is_made(self):
        self.runtime.store.connection.backup(self.backup)
        self.backed_up_at = self.stage.now
        self.typed_since_backup.clear()

    @precondition(lambda self: self.backed_up_at)
    @rule()
    def the_store_is_lost_and_restored(self):
        """What the owner typed since the backup is in no source, so it goes with the store."""
        store = self.runtime.store
        self.backup.backup(store.connection)
        bring_forward(store, self.stage.now)
        learn_from_record(self.runtime.home, store, self.backed_up_at, self.stage.now)
        for name in self.typed_since_backup:
            self.due_from.pop(name, None)
            self.closed.discard(name)

    @rule(ahead=st.sampled_from([45, 300, 600]))
    def a_meeting_is_moved(self, ahead):
        self.events += 1
        for start in (self.local + timedelta(hours=20), self.local + minutes(ahead)):
            self.event(title="Call", start=start, end=start + minutes(20), organizer=TOM)
            sync.run(self.runtime)

    @rule(days=st.sampled_from([0, 1, 30]))
    def the_owner_pauses(self, days):
        mode.pause(self.runtime, self.stage.now + days * DAY)

    @rule(days=st.sampled_from([2, 30]))
    def the_owner_goes_on_holiday(self, days):
        self.events += 1
        today = self.local.date()
        self.event(title="Out of office", start=today, end=today + days * DAY)

    @rule(length=st.sampled_from([1, 10, 29, 31, 120, 500, 1440, 12_000]))
    def time_passes(self, length):
        self.stage.now += minutes(length)

    @rule(
        channel=st.sampled_from(["up", "up", "down", "lossy"]),
        mailbox=st.sampled_from([True, True, True, False]),
    )
    def the_edges_change(self, channel, mailbox):
        self.stage.channel = channel
        self.mailbox.up = mailbox

    @rule(
        after=st.sampled_from([0, 31, 500, 1440]),
        jobs=st.sampled_from([[sync], [gate], [deliver], [gate, deliver], ALL_JOBS, ALL_JOBS]),
        fate=st.sampled_from([None, "killed before sending", "killed after sending", "swallowed"]),
    )
    def jobs_run(self, after, jobs, fate):
        self.stage.now += minutes(after) + timedelta(seconds=1)
        self.run(jobs, fate)

    @rule(days=st.integers(2, 4), fate=st.sampled_from(["killed before sending", "swallowed"]))
    def no_digest_gets_through(self, days, fate):
        for _ in range(days):
            self.next_morning()
            self.run([deliver, *ALL_JOBS], fate)

    def next_morning(self):
        self.stage.now = self.runtime.schedule.digest_time(self.local.date() + DAY)

    @rule(error=st.sampled_from([minutes(200), 2 * DAY, 40 * DAY, minutes(-90), -3 * DAY]))
    def the_clock_is_wrong_for_one_tick(self, error):
        self.run(ALL_JOBS)
        if self.looks_like_a_return(error):
            return
        self.clock_error = error
        self.stage.now += error
        self.run(ALL_JOBS)
        self.stage.now -= error
        self.clock_error = timedelta(0)
        self.run(ALL_JOBS)

    def looks_like_a_return(self, error):
        """A clock that is set back by just as much as it once leapt ahead has come back."""
        leaps = self.runtime.store.clock_log.get().leaps
        lengths = [leap.end - leap.start for leap in leaps if leap.start]
        return any(abs(length + error) < minutes(30) for length in lengths)

    @invariant()
    def budgets_hold(self):
        for (_, lane), count in Counter((at.date(), lane) for at, lane in self.said).items():
            assert count <= BUDGETS.get(lane, count)
        nudges = [at for at, lane in self.said if lane == "nudge"]
        assert all(later - earlier >= minutes(30) for earlier, later in pairwise(nudges))

    def unheard(self):
        return set(self.due_from) - self.closed - self.heard

    def everything_is_heard_once_all_is_calm(self):
        self.the_edges_change(channel="up", mailbox=True)
        mode.pause(self.runtime, None)
        for number in range(self.events + 1):
            self.stage.calendars["primary"].remove(f"e{number}")
        for _ in range(CALM_DAYS + len(self.due_from)):
            if not self.unheard():
                return
            self.next_morning()
            self.run(ALL_JOBS)
        assert not self.unheard()


def address(name):
    return f"{name} <{name.lower()}@becker.example>"


TestGateAndOutbox = GateAndOutbox.TestCase
TestGateAndOutbox.settings = settings(max_examples=30, stateful_step_count=40)
