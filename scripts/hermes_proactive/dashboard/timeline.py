"""What was said and what was held, as the rows of the page's week."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.explain import reason
from hermes_proactive.app.messages.gather import show_stored
from hermes_proactive.model.decisions import HOLD_REASONS
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Outcome, Posting
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import summary
from hermes_proactive.rules.wording.voice import Voice

HELD = "held"  # stands in for the lane of something that was not said


class Row(NamedTuple):
    """A message, or one hold of an item."""

    at: datetime  # in the owner's zone
    lane: str
    state: str  # of a message
    text: str
    why: str = ""  # of a hold
    counted: bool = False  # against its lane's budget


def item_name(store: Store, voice: Voice, item: Item, *, reveal: bool) -> str:
    """An item's summary. Masked, it is only the item's kind and time."""
    if reveal:
        return summary(voice, show_stored(voice, store, item))
    kind = item.kind.replace("_", " ").capitalize()
    if item.reminder and item.reminder.repeat:
        kind = "Repeating reminder"
    when = item.due or item.happens_at
    if when is None:
        return kind
    return f"{kind}, {voice.when(when)}"


class Timeline:
    """Each row is worded as things stood at its own time."""

    def __init__(self, store: Store, schedule: Schedule, *, reveal: bool) -> None:
        self._store = store
        self._schedule = schedule
        self._reveal = reveal

    def since(self, start: datetime) -> list[Row]:
        """The rows since a time, the newest first."""
        rows = [*self._messages(start), *self._holds(start)]
        return sorted(rows, reverse=True)

    def _messages(self, start: datetime) -> Iterator[Row]:
        uses_budget = {Outcome.QUEUED, Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN}
        if not self._store.mode.active:
            uses_budget.add(Outcome.SHADOW)
        for posting in self._store.outbox.since(start):
            yield Row(
                at=posting.at.astimezone(self._schedule.zone),
                lane=posting.message.lane,
                state=posting.state,
                text=self._text_of(posting),
                counted=posting.message.counted and posting.state in uses_budget,
            )

    def _text_of(self, posting: Posting) -> str:
        """The message itself or, where that is masked or was never worded, its items."""
        if self._reveal and posting.text:
            return posting.text
        voice = Voice(self._schedule, posting.at)
        lines = []
        for entry in posting.message.entries:
            item = self._store.items.get(entry.item)
            if item is not None:
                lines.append(self._line(item, voice))
        return "\n".join(lines)

    def _holds(self, start: datetime) -> Iterator[Row]:
        for logged in self._store.decisions.since(start):
            if logged.item is None or logged.decision.reason not in HOLD_REASONS:
                continue
            item = self._store.items.get(logged.item)
            if item is None:
                continue
            voice = Voice(self._schedule, logged.at)
            yield Row(
                at=logged.at.astimezone(self._schedule.zone),
                lane=HELD,
                state="",
                text=self._line(item, voice),
                why=reason(voice, logged.decision),
            )

    def _line(self, item: Item, voice: Voice) -> str:
        """An item's number, and its name at the voice's time."""
        then = item
        for revision in self._store.items.revisions(item.id):
            if revision.at <= voice.now:
                then = revision.item
        name = item_name(self._store, voice, then, reveal=self._reveal)
        return f"{item.number or ''}  {name}".strip()
