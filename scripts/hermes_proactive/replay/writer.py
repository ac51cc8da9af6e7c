"""A provider for approved writes, which the production executor drives."""

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.actions.executor import execute
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.events import Event
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.proposals import Proposal, Write
from hermes_proactive.replay.scenario import EventStep
from hermes_proactive.replay.stage import Line, Stage


class Provider:
    grant = "replay"

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def __call__(self, runtime: Runtime, outbox_id: int) -> None:
        execute(runtime, outbox_id, self)

    def perform(self, proposal: Proposal) -> Receipt:
        stage, write = self.stage, proposal.write
        if stage.writer == "down":
            return Receipt("not_sent", "The provider refused.")
        if write.event:
            self._change(write, write.event)
        else:
            name, parents = f"<{proposal.id}@write.invalid>", write.parents
            envelope = Envelope(
                name, stage.now, write.sender, write.to, write.cc, (), write.title, parents
            )
            stage.mailboxes[write.account].mails.append(
                Mail(envelope, write.body, draft=write.verb == "save")
            )
        item = stage.runtime.store.items.get(proposal.item)
        stage.lines.append(
            Line(stage.now, "write", write.body or write.title, [item] if item else [])
        )
        return Receipt("unknown" if stage.writer == "lossy" else "sent")

    def _change(self, write: Write, event: Event) -> None:
        stage = self.stage
        steps = [one for place in stage.calendars.values() for one in place.entries.values()]
        times = {"start": write.start, "end": write.end}
        change: dict[str, object] = {"response": write.response} if write.response else {**times}
        new = EventStep(id=event.uid, title=write.title, start=event.start, end=event.end)
        for step in [one for one in steps if (one.uid or one.id) == event.uid] or [new]:
            if step.rrule and not write.series:
                stamp = f"{event.start.astimezone(stage.runtime.settings.zone):%Y%m%dT%H%M%S}"
                stage.put_event(step.model_copy(update={"rrule": f"{step.rrule}\nEXDATE:{stamp}"}))
                step = step.model_copy(
                    update={"id": step.id + stamp, "uid": event.uid + stamp, "rrule": None, **times}
                )
            stage.put_event(step.model_copy(update=change | {"cancelled": write.verb == "remove"}))

    def happened(self, proposal: Proposal) -> bool:
        return all(
            mailbox.up for mailbox in self.stage.mailboxes.values()
        )  # only an answer is ever lost here


def attach_writer(stage: Stage) -> None:
    runtime = stage.runtime
    runtime.start_executor = Provider(stage)
    update_settings(
        runtime.home.config,
        {"actions.send": stage.scenario.config.get("actions", {}).get("send", True)},
    )
    runtime.load_settings()
