"""Carry out one request, for the owner or the agent. Every change can be taken back."""

import re
from dataclasses import replace
from datetime import UTC, datetime, time
from functools import partial
from uuid import uuid4
from zoneinfo import available_timezones

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app import mode
from hermes_proactive.app.learning import review
from hermes_proactive.app.messages.explain import closing, explain_item, explain_silence
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.presence import sleep
from hermes_proactive.app.replies import inbox
from hermes_proactive.app.replies import proposals as replies
from hermes_proactive.app.replies.exchange import Answer, Request, tell
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.mail import refold
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.items import Item, Snooze
from hermes_proactive.model.people import Person
from hermes_proactive.model.replies import Change
from hermes_proactive.rules.reading import find_when
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.wording.neutral import visible

PROPOSING = ("draft", "book", "move", "accept", "decline", "remove", "cancel")
UNDO_DEPTH, LONGEST_REMINDER = 10, 200
MORNING = time(9)  # for a reminder that names only a day
_LEAD_IN = r"(?i)^(?:(?:remind )?me (?:to|about|of)|to|rappelle-moi de) |^(?:提醒)?我"
_DAY_COUNT = (
    r"(?i)(?:\d|\ba|\bune?) ?(?:d|days?|w|weeks?|j|jours?|semaines?|일|주|天|周)(?:간|동안)?$"
)


class Changes:
    """What one message changes, which `undo` takes back as a whole."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.store, self.now = runtime, runtime.store, runtime.clock()
        self.schedule = runtime.schedule
        self.history = runtime.store.undo_history
        self._when = partial(find_when, now=self.now, owner=runtime.owner)
        self._begun = False

    def _note(self, change: Change) -> None:
        history = self.history.get() or []
        earlier = history.pop() if self._begun and history else []
        self.history.put("", [*history, [*earlier, change]][-UNDO_DEPTH:])
        self._begun = True

    def _revision(self, item: Item) -> int:
        return max((revision.id for revision in self.store.items.revisions(item.id)), default=0)

    def _save(self, request: Request, item: Item, value: str = "") -> Item:
        before, item = (
            self._revision(item),
            self.store.items.save(item, request.actor, request.verb, self.now),
        )
        self._note(Change(request.verb, item.id, before, value))
        return item

    def close(self, request: Request, item: Item) -> Answer:
        closed = item.closed(
            "settled" if request.verb == "done" else "dropped", request.actor, self.now
        )
        return tell(self.runtime, request.verb, self._save(request, closed))

    def mute(self, request: Request, item: Item) -> Answer:
        if item.person is None:
            return tell(self.runtime, "unfit", item)
        person = self.store.people.get(item.person.email) or Person(item.person)
        self.store.people.put(item.person.email, replace(person, muted=True))
        dropped = item.closed("dropped", request.actor, self.now) if item.is_open else item
        saved = self._save(request, dropped, "" if person.muted else item.person.email)
        return tell(self.runtime, "mute", saved, who=item.person.email)

    def snooze(self, request: Request, item: Item) -> Answer:
        today, when = self.schedule.day(self.now), self._when(request.text)
        if request.text and not (when and (when.due.at or when.due.day > today)):
            return tell(self.runtime, "when", item)
        if when and when.due.at:
            snooze = Snooze(when.due.at.astimezone(UTC), "nudge")
        else:
            day = when.due.day if when else today + DAY
            snooze = Snooze(self.schedule.at(day, self.runtime.settings.digest.at), "digest")
        morning = None if item.kind == "reminder" else self.schedule.quiet_until(snooze.until)
        return tell(
            self.runtime,
            "snooze",
            self._save(request, item.snoozed(snooze)),
            until=morning or snooze.until,
        )

    def review(self, request: Request, item: Item) -> Answer:
        before, answer = self._revision(item), review.handle(self.runtime, request)
        if self._revision(item) != before:
            self._note(Change("review", item.id, before))
        return answer

    def clear(self, request: Request) -> Answer:
        old = [item for item in self.store.items.open() if item.backlog and not item.snooze]
        for item in old:
            self._save(request, item.closed("dropped", request.actor, self.now))
        return tell(self.runtime, "clear", count=len(old))

    def add(self, request: Request) -> Answer:
        text = visible(request.text[: 4 * LONGEST_REMINDER])
        if (when := self._when(text)) is None:
            return tell(self.runtime, "when")
        start = (
            when.due.at.astimezone(UTC) if when.due.at else self.schedule.at(when.due.day, MORNING)
        )
        title = re.sub(
            _LEAD_IN, "", visible(f"{text[: when.start]} {text[when.end :]}").strip(" ,.:，。")
        )
        if not 0 < len(title) <= LONGEST_REMINDER or start <= self.now:
            return tell(self.runtime, "when")
        item = Item(
            key=f"reminder:{uuid4()}",
            kind="reminder",
            opened_at=self.now,
            reminder=Reminder(text=title, at=start),
        )
        return tell(self.runtime, "add", self._save(request, item))

    def pause(self, request: Request) -> Answer:
        """With no length it lasts until `resume`, or for a year."""
        until, text = self.now + 364 * DAY, request.text.strip(" .!。")
        if text:
            if (when := self._when(text)) is None:
                return tell(self.runtime, "when")
            clock = (
                self.now.astimezone(self.schedule.zone).time()
                if re.search(_DAY_COUNT, text)
                else time()
            )
            until = when.due.at or self.schedule.at(
                max(when.due.day, self.schedule.day(self.now) + DAY), clock
            )
        self._pause(until.astimezone(UTC))
        return tell(self.runtime, "pause", until=until if text else None)

    def resume(self, request: Request) -> Answer:
        self._pause(None)
        return tell(self.runtime, "resume")

    def _pause(self, until: datetime | None) -> None:
        before = self.store.mode.paused_until
        self._note(Change("pause", value=before.isoformat() if before else ""))
        mode.pause(self.runtime, until)

    def timezone(self, request: Request) -> Answer:
        if typed := request.text.strip(" .!。").replace(" ", "_").lower():
            zones = [
                name for name in available_timezones() if f"/{name.lower()}".endswith(f"/{typed}")
            ]
            if not zones:
                return tell(self.runtime, "no_zone")
            self._note(Change("timezone", value=self.runtime.settings.timezone))
            self._set_zone(min(zones, key=lambda name: (name.lower() != typed, name)))
        return tell(self.runtime, "timezone", zone=self.runtime.settings.timezone, now=self.now)

    def _set_zone(self, zone: str) -> None:
        update_settings(self.runtime.home.config, {"timezone": zone})
        self.runtime.load_settings()

    def undo(self, request: Request) -> Answer:
        history = self.history.get()
        if not history:
            return tell(self.runtime, "nothing")
        steps, self._begun = history.pop(), False
        self.history.put("", history)
        items = [item for step in reversed(steps) if (item := self._revert(step, request))]
        return tell(self.runtime, "undo", *items[::-1][:10], verb=steps[-1].verb)

    def _revert(self, step: Change, request: Request) -> Item | None:
        if step.verb == "pause":
            mode.pause(self.runtime, datetime.fromisoformat(step.value) if step.value else None)
        elif step.verb == "timezone":
            self._set_zone(step.value)
        elif person := self.store.people.get(step.value):
            self.store.people.put(step.value, replace(person, muted=False))
        item = self.store.items.get(step.item)
        if item is None or item.closed_by in ("source", "dream"):
            return item  # what has ended since stays closed
        earlier = (
            old.item for old in self.store.items.revisions(item.id) if old.id == step.revision
        )
        restored = next(
            earlier, item if step.revision else item.closed("dropped", request.actor, self.now)
        )
        item = replace(restored, key=item.key, thread=item.thread)
        self.store.items.save(item, request.actor, "undo", self.now)
        if step.verb == "review":
            review.undo(self.runtime, item)
        if item.thread:  # its mail may have settled it meanwhile
            refold(self.runtime.store, self.runtime.settings, [item.thread], self.runtime.clock())
        return self.store.items.get(item.id)


def perform(changes: Changes, request: Request) -> Answer:
    runtime, verb, item = changes.runtime, request.verb, request.item
    if verb in (*PROPOSING, "go"):  # outside any transaction: these may call a model or a provider
        if verb == "go":
            changes.history.delete()  # so that `undo` is not mistaken for taking back a write
        return replies.handle(runtime, request)
    if verb == "sleep":
        return sleep.handle(runtime, request)
    if verb == "why" and item:
        return Answer((explain_item(runtime, item, quote=bool(request.sender)),), (item,))
    if verb == "why":
        return Answer((explain_silence(runtime),))
    if verb == "list":
        return inbox.inbox(runtime)
    if verb == "help":
        return tell(runtime, verb)
    with runtime.changing():
        if item := item and runtime.store.items.get(item.id):
            return _change_item(changes, replace(request, item=item), item)
        if verb == "more":
            return inbox.more(runtime)
        if verb == "on":
            mode.pause(runtime, None)
            mode.activate(runtime)
            return tell(runtime, "on")
        answer: Answer = getattr(changes, verb)(request)
        return answer


def _change_item(changes: Changes, request: Request, item: Item) -> Answer:
    runtime, verb = changes.runtime, request.verb
    if item.kind == "memory" and verb != "snooze":
        if request.sender is None or verb == "mute":
            return tell(runtime, "unfit", item)
        return changes.review(replace(request, verb="keep" if verb == "done" else verb), item)
    if verb == "mute":
        return changes.mute(request, item)
    if not item.is_open:
        return tell(runtime, "closed", item, how=closing(voice_of(runtime), item))
    if verb in ("keep", "edit"):
        return tell(runtime, "unfit", item)
    return changes.snooze(request, item) if verb == "snooze" else changes.close(request, item)
