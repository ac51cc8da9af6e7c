"""The virtual world that a scenario plays in: its clock, its edges, and what reached the owner."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from hermes_proactive.adapters.cipher import new_key
from hermes_proactive.adapters.config_file import save_settings
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import Binding, create_database, read_binding
from hermes_proactive.adapters.turns import SoleTurns
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Source, opaque
from hermes_proactive.model.values import frozen
from hermes_proactive.replay.calendar import Calendar
from hermes_proactive.replay.mailbox import Mailbox, as_mail, message_id
from hermes_proactive.replay.scenario import EventStep, Link, MailStep, Scenario


@frozen
class Line:
    """A message that reached the chat, or a write that reached the provider."""

    at: datetime
    type: str  # a lane, "answer" or "write"
    text: str
    items: Sequence[Item] = ()


class Stage:
    """A throw-away profile with a virtual clock and sources. It is also the profile's channel."""

    def __init__(self, scenario: Scenario, folder: Path) -> None:
        settings = scenario.settings()
        self.scenario = scenario
        self.now = scenario.utc(scenario.start)
        self.lines: list[Line] = []
        # The text of each `say` step with its numbers filled in, by the `id()` of the step.
        self.typed: dict[int, str] = {}
        self.channel: Link = "up"
        self.writer: Link = "up"
        self.mailboxes = {account: Mailbox() for account in scenario.me}
        self.calendars = _empty_calendars(scenario, settings)

        # By a mail step's id: the Message-IDs that a reply to it refers to.
        self._references: dict[str, tuple[str, ...]] = {}
        for mail in scenario.mails:
            self._references[mail.id] = (message_id(mail),)
        # By a Message-ID or a UID: the ids of the steps that have it.
        self._step_ids: dict[str, list[str]] = defaultdict(list)

        home = Home(folder)
        sources = self._sources()
        self.runtime = Runtime(
            home=home,
            store=_create_profile(home, folder, settings),
            turns=SoleTurns(home),
            clock=lambda: self.now,
            open_sources=lambda _: sources,
            open_channel=lambda _: self,
            start_executor=lambda _runtime, _outbox_id: None,
            is_throwaway=True,
        )

    def _sources(self) -> list[Source]:
        sources = []
        for account, mailbox in self.mailboxes.items():
            source = Source(
                key=opaque("replay mail", account),
                account=account,
                medium="mail",
                label=account,
                pull=mailbox.pull,
                in_memory=True,
            )
            sources.append(source)
        for name, calendar in self.calendars.items():
            source = Source(
                key=opaque("replay calendar", name),
                account=self.scenario.me[0],
                medium="calendar",
                label=name,
                pull=calendar.pull,
                in_memory=True,
            )
            sources.append(source)
        return sources

    def send(self, text: str) -> Receipt:
        """Take the message that is being delivered, as far as the channel's state allows."""
        if self.channel == "down":
            return Receipt(Outcome.NOT_SENT, reason="refused")

        store = self.runtime.store
        message = store.outbox.in_state(Outcome.CLAIMED)[-1].message
        items = []
        for entry in message.entries:
            item = store.items.get(entry.item)
            if item is not None:
                items.append(item)
        self.lines.append(Line(at=self.now, type=message.lane, text=text, items=items))

        if self.channel == "lossy":
            return Receipt(Outcome.UNKNOWN, reason="lost")
        return Receipt(Outcome.SENT, message_id=str(len(self.lines)))

    def add_mail(self, step: MailStep, at: datetime) -> None:
        """Put a mail in its account's mailbox, threaded under the one that it answers."""
        parents: tuple[str, ...] = ()
        if step.reply_to:
            parents = self._references[step.reply_to]
        self._references[step.id] = (*parents, message_id(step))
        self._note_step(message_id(step), step.id)

        sent_at = at.astimezone(self.runtime.settings.zone)
        mailbox = self.mailboxes[step.account or self.scenario.me[0]]
        mailbox.mails.append(as_mail(step, sent_at, parents))

    def put_event(self, step: EventStep) -> None:
        """Put an event in its calendar, and take its earlier version out of any."""
        for calendar in self.calendars.values():
            calendar.remove(step.id)
        self.calendars[step.calendar].put(step)
        self._note_step(step.uid or step.id, step.id)

    def _note_step(self, about: str, step_id: str) -> None:
        if step_id not in self._step_ids[about]:
            self._step_ids[about].append(step_id)

    def step_ids(self, item: Item) -> list[str]:
        """The ids of the steps whose mails and events an item is about."""
        ids: list[str] = []
        for about in item.about:
            ids.extend(self._step_ids.get(about, ()))
        return ids

    def as_json(self, line: Line) -> dict[str, object]:
        """A line as `replay --json` prints it."""
        items = []
        for item in line.items:
            if item.kind != Kind.NOTICE:
                about = self.step_ids(item)
                items.append({"number": item.number, "kind": item.kind, "about": about})
        local_time = line.at.astimezone(ZoneInfo(self.scenario.timezone))
        return {
            "at": local_time.isoformat(timespec="minutes"),
            "type": line.type,
            "text": line.text,
            "items": items,
        }


def _empty_calendars(scenario: Scenario, settings: Settings) -> dict[str, Calendar]:
    """The primary calendar, and each other one that the scenario names."""
    owner = owner_of(settings)
    names = ["primary"]
    names.extend(event.calendar for event in scenario.events)
    return {name: Calendar(owner, settings.reading.horizon_days) for name in names}


def _create_profile(home: Home, folder: Path, settings: Settings) -> Store:
    """Make a profile that is already active. Its key exists only in memory."""
    keys = {1: new_key()}
    home.create()
    save_settings(home.config, settings)
    create_database(home.store, Binding("replay", str(folder), "memory"), keys)
    store = Store(home.store, read_binding(home.store), keys)
    store.skip_disk_flushes()
    store.mode = Mode(active=True)
    return store
