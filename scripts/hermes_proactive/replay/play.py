"""Play a scenario minute by minute, starting each job as cron would."""

import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hermes_proactive.jobs import run_job
from hermes_proactive.replay.owner import Chat, Desk
from hermes_proactive.replay.scenario import Scenario, Step
from hermes_proactive.replay.stage import Stage
from hermes_proactive.replay.writer import attach_writer
from hermes_proactive.rules.schedule import minutes


class Player:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.awake = True
        self.chat, self.desk = Chat(stage), Desk(stage)
        self._unread: deque[Step] = deque()  # what the owner wrote while the machine slept
        attach_writer(stage)
        scenario = stage.scenario
        self._steps = deque(sorted(scenario.steps, key=lambda step: scenario.utc(step.at)))
        self._started = False

    def apply(self, step: Step) -> None:
        stage = self.stage
        if step.mail:
            stage.add_mail(step.mail, stage.scenario.utc(step.at))
        if step.event:
            stage.put_event(step.event)
        if step.machine:
            self.awake = step.machine == "awake"
        if step.mailbox:
            for mailbox in stage.mailboxes.values():
                mailbox.up = step.mailbox == "up"
        if "presence" in step.model_fields_set:
            self.desk.set(step.presence)
        if step.say is not None:
            self._unread.append(step)
        stage.channel = step.channel or stage.channel
        stage.writer = step.writer or stage.writer
        while self.awake and self._unread:
            self.chat.say(self._unread.popleft())

    def minute(self) -> None:
        stage = self.stage
        while self._steps and stage.scenario.utc(self._steps[0].at) <= stage.now:
            self.apply(self._steps.popleft())
        if self.awake:
            self._jobs()

    def _jobs(self) -> None:
        runtime, now = self.stage.runtime, self.stage.now
        self.desk.snapshot()
        if now.minute % 5 == 0 or not self._started:
            run_job(runtime, "sync")
        self._started = True
        if now.minute == 17:
            run_job(runtime, "dream")
        for job in ("gate", "deliver"):
            if runtime.turns.is_due(job, now):
                run_job(runtime, job)

    def play(self) -> None:
        end = self.stage.scenario.utc(self.stage.scenario.end)
        while self.stage.now <= end:
            self.minute()
            self.stage.now += minutes(1)
        self.stage.now = end


@contextmanager
def staged(scenario: Scenario) -> Iterator[Player]:
    with tempfile.TemporaryDirectory(prefix="proactive-replay-") as folder:
        stage = Stage(scenario, Path(folder))
        with closing(stage.runtime.store):
            yield Player(stage)
