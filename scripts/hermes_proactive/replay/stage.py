"""The virtual world that a scenario plays in: its clock, its edges, and what reached the owner."""

from collections.abc import Sequence
from dataclasses import field
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from hermes_proactive.adapters.config_file import save_settings
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.cipher import new_key
from hermes_proactive.adapters.store.database import Binding, create_database, read_binding
from hermes_proactive.adapters.turns import SoleTurns
from hermes_proactive.app.runtime import Runtime, owner_of
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Item
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.sources import Source, opaque
from hermes_proactive.model.values import frozen
from hermes_proactive.replay.scenario import EventStep, Link, MailStep, Scenario
from hermes_proactive.replay.sources import Calendar, Mailbox, as_mail, message_id


@frozen
class Line:
    at: datetime
    type: str
    text: str
    items: Sequence[Item] = field(default_factory=tuple)


class Stage:
    """A throw-away profile that is already active. Its key exists only in memory."""

    def __init__(self, scenario: Scenario, folder: Path) -> None:
        self.scenario, settings = scenario, scenario.settings()
        self.now = scenario.utc(scenario.start)
        self.lines: list[Line] = []
        self.typed: dict[
            int, str
        ] = {}  # each `say` step's text with its numbers filled in, by the step's identity
        self.channel: Link = "up"
        self.writer: Link = "up"
        self.mailboxes = {account: Mailbox() for account in scenario.me}
        names = dict.fromkeys(
            ["primary", *(step.event.calendar for step in scenario.steps if step.event)]
        )
        horizon = settings.reading.horizon_days
        self.calendars = {name: Calendar(owner_of(settings), horizon) for name in names}
        mails = (step.mail for step in scenario.steps if step.mail)
        self._lineage: dict[str, tuple[str, ...]] = {mail.id: (message_id(mail),) for mail in mails}
        self._step_ids: dict[str, list[str]] = {}

        home, keys = Home(folder), {1: new_key()}
        home.create()
        save_settings(home.config, settings)
        create_database(home.store, Binding("replay", str(folder), "memory"), keys)
        store = Store(home.store, read_binding(home.store), keys)
        store.skip_disk_flushes()
        store.mode = Mode(active=True)
        sources = [
            Source(opaque("replay mail", me), me, "mail", me, box.pull)
            for me, box in self.mailboxes.items()
        ]
        for name, calendar in self.calendars.items():
            sources.append(
                Source(
                    opaque("replay calendar", name), scenario.me[0], "calendar", name, calendar.pull
                )
            )
        self.runtime = Runtime(
            home=home,
            store=store,
            turns=SoleTurns(home),
            clock=lambda: self.now,
            open_sources=lambda _: sources,
            open_channel=lambda _: self,
            start_executor=lambda _runtime, _outbox_id: None,
        )

    def send(self, text: str) -> Receipt:
        if self.channel == "down":
            return Receipt("not_sent", "refused")
        store = self.runtime.store
        message = store.outbox.in_state("claimed")[-1].message
        items = [item for entry in message.entries if (item := store.items.get(entry.item))]
        self.lines.append(Line(self.now, message.lane, text, items))
        return (
            Receipt("unknown", "lost")
            if self.channel == "lossy"
            else Receipt("sent", message_id=str(len(self.lines)))
        )

    def add_mail(self, step: MailStep, at: datetime) -> None:
        parents = self._lineage[step.reply_to] if step.reply_to else ()
        self._lineage[step.id] = (*parents, message_id(step))
        self._name(message_id(step), step.id)
        mail = as_mail(step, at.astimezone(self.runtime.settings.zone), parents)
        self.mailboxes[step.account or self.scenario.me[0]].mails.append(mail)

    def put_event(self, step: EventStep) -> None:
        for calendar in self.calendars.values():
            calendar.remove(step.id)
        self.calendars[step.calendar].put(step)
        self._name(step.uid or step.id, step.id)

    def _name(self, about: str, step_id: str) -> None:
        if step_id not in (ids := self._step_ids.setdefault(about, [])):
            ids.append(step_id)

    def step_ids(self, item: Item) -> list[str]:
        return [step_id for name in item.about for step_id in self._step_ids.get(name, ())]

    def as_json(self, line: Line) -> dict[str, object]:
        items = [item for item in line.items if item.kind != "notice"]
        return {
            "at": line.at.astimezone(ZoneInfo(self.scenario.timezone)).isoformat(
                timespec="minutes"
            ),
            "type": line.type,
            "text": line.text,
            "items": [
                {"number": item.number, "kind": item.kind, "about": self.step_ids(item)}
                for item in items
            ],
        }
