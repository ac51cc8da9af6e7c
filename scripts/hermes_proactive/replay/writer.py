"""The provider at which a scenario's approved writes arrive. The production executor drives it."""

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.actions.executor import execute
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.writes import (
    ANSWER_LOST,
    WRITTEN,
    Grant,
    Proposal,
    Write,
    WriteResult,
    WriteVerb,
    not_written,
)
from hermes_proactive.replay.scenario import EventStep
from hermes_proactive.replay.stage import Line, Stage


def attach_writer(stage: Stage) -> None:
    """Grant write access to every source. Replies are sent unless the scenario says otherwise."""
    runtime = stage.runtime
    writer = StageWriter(stage)
    grants = {source.key: Grant("replay") for source in runtime.sources}
    runtime.grants_of = lambda _settings: grants
    runtime.start_executor = lambda runtime, proposal_id: execute(runtime, proposal_id, writer)

    send = stage.scenario.config.get("actions", {}).get("send", True)
    update_settings(runtime.home.config, {"actions.send": send})
    runtime.load_settings()


class StageWriter:
    """A `Writer` whose writes show up in the stage's mailboxes and calendars."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    def perform(self, proposal: Proposal) -> WriteResult:
        if self._stage.writer == "down":
            return not_written(Problem("write_refused"))

        if proposal.write.event:
            self._change_event(proposal.write, proposal.write.event)
        else:
            self._add_mail(proposal)
        self._print(proposal)

        if self._stage.writer == "lossy":
            return ANSWER_LOST
        return WRITTEN

    def happened(self, proposal: Proposal) -> bool:
        """Only an answer is ever lost here, so a write is found whenever mail can be read."""
        return all(mailbox.up for mailbox in self._stage.mailboxes.values())

    def _print(self, proposal: Proposal) -> None:
        items = []
        item = self._stage.runtime.store.items.get(proposal.item)
        if item:
            items.append(item)
        text = proposal.write.body or proposal.write.title
        self._stage.lines.append(Line(self._stage.now, "write", text, items))

    def _add_mail(self, proposal: Proposal) -> None:
        write = proposal.write
        envelope = Envelope(
            message_id=f"<{proposal.id}@write.invalid>",
            sent_at=self._stage.now,
            sender=write.sender,
            to=write.to,
            cc=write.cc,
            subject=write.title,
            parents=write.parents,
        )
        mail = Mail(envelope, write.body, draft=write.verb == WriteVerb.SAVE)
        self._stage.mailboxes[write.account].mails.append(mail)

    def _change_event(self, write: Write, event: Event) -> None:
        change: dict[str, object] = {"cancelled": write.verb == WriteVerb.REMOVE}
        if write.response:
            change.update(response=write.response)
        else:
            change.update(start=write.start, end=write.end)

        steps = self._steps_of(event)
        if not steps:  # it is being booked
            steps = [EventStep(id=event.uid, title=write.title, start=event.start, end=event.end)]
        for step in steps:
            if step.rrule and not write.series:
                step = self._detach_occurrence(step, write, event)
            self._stage.put_event(step.model_copy(update=change))

    def _steps_of(self, event: Event) -> list[EventStep]:
        """The event's entry in each calendar that has it."""
        steps = []
        for calendar in self._stage.calendars.values():
            for step in calendar.entries.values():
                if (step.uid or step.id) == event.uid:
                    steps.append(step)
        return steps

    def _detach_occurrence(self, series: EventStep, write: Write, event: Event) -> EventStep:
        """Take one occurrence out of its series, and return it as an event of its own."""
        local_start = event.start.astimezone(self._stage.runtime.settings.zone)
        stamp = f"{local_start:%Y%m%dT%H%M%S}"
        rule = f"{series.rrule}\nEXDATE:{stamp}"
        self._stage.put_event(series.model_copy(update={"rrule": rule}))
        alone = {
            "id": series.id + stamp,
            "uid": event.uid + stamp,
            "rrule": None,
            "start": write.start,
            "end": write.end,
        }
        return series.model_copy(update=alone)
