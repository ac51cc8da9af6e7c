"""Playing a scenario minute by minute, with each job started as cron would start it."""

import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from operator import itemgetter
from pathlib import Path

from hermes_proactive.replay.chat import Chat
from hermes_proactive.replay.desk import Desk
from hermes_proactive.replay.resting import RestingSync
from hermes_proactive.replay.scenario import Scenario, Step
from hermes_proactive.replay.stage import Stage
from hermes_proactive.replay.writer import attach_writer

MINUTE = timedelta(minutes=1)
SYNC_EVERY_MINUTES = 5
_DREAM_MINUTE = 17  # of each hour


class Player:
    """Moves a stage's clock, applies the steps that are due, and runs the jobs."""

    def __init__(self, stage: Stage) -> None:
        scenario = stage.scenario
        self.stage = stage
        self.awake = True
        self.chat = Chat(stage)
        self.desk = Desk(stage)
        timed = [(scenario.utc(step.at), step) for step in scenario.steps]
        self._steps = deque(sorted(timed, key=itemgetter(0)))
        self._unread: deque[Step] = deque()  # what the owner wrote while the machine slept
        self._sync = RestingSync(stage)
        self._has_synced = False
        attach_writer(stage)

    def play(self) -> None:
        """Play from the stage's present time to the scenario's end."""
        stage = self.stage
        end = stage.scenario.utc(stage.scenario.end)
        while stage.now <= end:
            self.minute()
            stage.now += MINUTE
        stage.now = end
        self._sync.take_up_confirmations()

    def minute(self) -> None:
        """Do all that is due at the stage's present time."""
        stage = self.stage
        while self._steps and self._steps[0][0] <= stage.now:
            _, step = self._steps.popleft()
            self.apply(step)
        if self.awake:
            self._run_jobs()

    def apply(self, step: Step) -> None:
        """Let one step happen now."""
        stage = self.stage
        self._sync.end_rest()
        if step.mail:
            stage.add_mail(step.mail, stage.scenario.utc(step.at))
        if step.event:
            stage.put_event(step.event)
        if "presence" in step.model_fields_set:  # a null there means that the signal is lost
            self.desk.set(step.presence)
        self._switch_edges(step)

        if step.say is not None:
            self._unread.append(step)
        while self.awake and self._unread:
            self.chat.say(self._unread.popleft())

    def _switch_edges(self, step: Step) -> None:
        """Turn the machine, the mailboxes, the channel or the writer off or on."""
        stage = self.stage
        if step.machine:
            self.awake = step.machine == "awake"
        if step.mailbox:
            for mailbox in stage.mailboxes.values():
                mailbox.up = step.mailbox == "up"
        if step.channel:
            stage.channel = step.channel
        if step.writer:
            stage.writer = step.writer

    def _run_jobs(self) -> None:
        now = self.stage.now
        self.desk.snapshot()
        if now.minute % SYNC_EVERY_MINUTES == 0 or not self._has_synced:
            self._sync.run()
            self._has_synced = True
        if now.minute == _DREAM_MINUTE:
            self._sync.run_if_due("dream")
        self._sync.run_if_due("gate")
        self._sync.run_if_due("deliver")


@contextmanager
def staged(scenario: Scenario) -> Iterator[Player]:
    """A player at the scenario's start, in a profile that is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="proactive-replay-") as folder:
        stage = Stage(scenario, Path(folder))
        with closing(stage.runtime.store):
            stage.runtime.store.keep_others_out()
            yield Player(stage)
