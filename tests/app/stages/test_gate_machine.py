"""The gate and the outbox, whatever happens in whatever order.

Nothing is said twice, in quiet hours, over budget or after it was closed.
"""

from collections import Counter
from contextlib import ExitStack, suppress
from datetime import timedelta
from itertools import pairwise

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hermes_proactive.app.stages import deliver, gate, sync
from hermes_proactive.model.items import Actor, ItemState
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import EventStep, MailStep
from tests.support.week import DANA, TOM, scenario

BUDGETS = {"digest": 1, "nudge": 2, "urgent": 1}


class Killed(BaseException):
    pass


class GateAndOutbox(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        player = self.stack.enter_context(
            staged(scenario(start="01 09:00", nudges_per_day=2, urgent_per_day=1))
        )
        self.stage, self.runtime = player.stage, player.stage.runtime
        self.runtime.open_channel = lambda _: self
        self.asked, self.closed, self.used, self.said = [], set(), set(), []
        self.meetings, self.die = 0, False
        player.minute()

    def teardown(self):
        self.stack.close()

    @property
    def local(self):
        return self.stage.now.astimezone(self.runtime.settings.zone)

    def send(self, text):
        (posting,) = self.runtime.store.outbox.in_state("claimed")
        receipt = self.stage.send(text)
        if receipt.outcome != "not_sent":
            line = self.stage.lines[-1]
            beats = {
                (entry.item, beat) for entry in posting.message.entries for beat in entry.beats
            }
            assert not beats & self.used, "said twice"
            assert (
                not {name for item in line.items for name in self.stage.step_ids(item)}
                & self.closed
            ), "stale"
            assert line.type == "urgent" or 7 <= self.local.hour < 21, "in quiet hours"
            assert line.type != "urgent" or {item.kind for item in line.items} == {
                "meeting_changed"
            }
            self.used |= beats
            self.said.append((self.local, line.type))
        if self.die:
            raise Killed
        return receipt

    def mail(self, name, sender, to, body, parent=None):
        fields = {"id": name, "from": sender, "to": to, "body": body, "reply_to": parent}
        self.stage.add_mail(MailStep.model_validate(fields), self.stage.now)

    @rule(hours=st.integers(1, 14))
    def a_request_arrives(self, hours):
        due, name = self.local + timedelta(hours=hours), f"m{len(self.asked)}"
        day = "today" if due.date() == self.local.date() else "tomorrow"
        self.mail(name, TOM, DANA, f"Could you send me the figures by {due:%H:%M} {day}?")
        self.asked.append(name)
        sync.run(self.runtime)
        gate.run(self.runtime)

    @precondition(lambda self: self.asked)
    @rule(pick=st.integers(0, 99))
    def the_owner_answers_by_mail(self, pick):
        name = self.asked[pick % len(self.asked)]
        if name not in self.closed:
            self.stage.now += timedelta(minutes=1)
            self.mail(f"re-{name}", DANA, TOM, "Here are the figures, attached.", name)
            self.closed.add(name)

    @rule()
    def the_owner_closes_an_item(self):
        for item in self.runtime.store.items.open("reply_owed")[:1]:
            self.runtime.store.items.save(
                item.closed(ItemState.SETTLED, Actor.OWNER, self.stage.now),
                Actor.OWNER,
                "done",
                self.stage.now,
            )
            self.closed.update(self.stage.step_ids(item))

    @rule(minutes=st.sampled_from([45, 300, 600]))
    def a_meeting_is_moved(self, minutes):
        self.meetings += 1
        for start in (self.local + timedelta(hours=20), self.local + timedelta(minutes=minutes)):
            end = start + timedelta(minutes=20)
            self.stage.put_event(
                EventStep(id=f"e{self.meetings}", title="Call", start=start, end=end, organizer=TOM)
            )
            sync.run(self.runtime)

    @rule(minutes=st.sampled_from([1, 10, 29, 31, 120, 500]))
    def time_passes(self, minutes):
        self.stage.now += timedelta(minutes=minutes)

    @rule(
        channel=st.sampled_from(["up", "up", "down", "lossy"]),
        mailbox=st.sampled_from([True, True, True, False]),
    )
    def the_edges_change(self, channel, mailbox):
        self.stage.channel, self.stage.mailboxes["dana@example.com"].up = channel, mailbox

    @rule(
        jobs=st.sampled_from([[sync], [gate], [deliver], [gate, deliver], [sync, gate, deliver]]),
        die=st.booleans(),
    )
    def jobs_run(self, jobs, die):
        self.die = die
        with suppress(Killed):
            for job in jobs:
                job.run(self.runtime)

    @invariant()
    def budgets_hold(self):
        for (_, lane), count in Counter((at.date(), lane) for at, lane in self.said).items():
            assert count <= BUDGETS.get(lane, count)
        nudges = [at for at, lane in self.said if lane == "nudge"]
        assert all(later - earlier >= timedelta(minutes=30) for earlier, later in pairwise(nudges))


TestGateAndOutbox = GateAndOutbox.TestCase
TestGateAndOutbox.settings = settings(max_examples=60, stateful_step_count=50)
