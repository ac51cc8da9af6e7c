"""A played scenario as a chat transcript, with what was kept quiet and why."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

import click

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.explain import closing, reason
from hermes_proactive.app.messages.gather import show_stored
from hermes_proactive.model.decisions import HOLD_REASONS
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import summary
from hermes_proactive.rules.wording.names import short_name
from hermes_proactive.rules.wording.neutral import visible
from hermes_proactive.rules.wording.voice import Voice

# A line of three backticks, which a chat app does not show.
_FENCE = re.compile(r"^```\n", re.MULTILINE)

_INDENT = " " * 16  # as wide as the time and the label
_OWNER_LABEL = "you"
_BAR_COLOURS = {Lane.URGENT: "red", _OWNER_LABEL: "green"}
_DEFAULT_BAR_COLOUR = "cyan"

# The order of rows within one minute.
_NOTE = 0
_HAPPENING = 1
_FIRST_MESSAGE = 2


@dataclass(frozen=True, order=True)
class _Row:
    """One entry of a transcript."""

    at: datetime
    order: int
    label: str
    text: str
    is_chat: bool = False  # or else a remark of ours


def transcript(stage: Stage) -> Iterator[str]:
    """The lines of a whole transcript, styled for a terminal."""
    store = stage.runtime.store
    settings = stage.runtime.settings
    schedule = Schedule(settings)
    start = stage.scenario.utc(stage.scenario.start)
    rows = [
        *_step_rows(stage, start),
        *_held_rows(store, schedule, start),
        *_closed_rows(store, schedule, start),
        *_message_rows(stage.lines),
    ]
    return _lay_out(sorted(rows), settings)


def spoken(lines: Sequence[Line], settings: Settings) -> Iterator[str]:
    """The lines of a transcript of these messages alone."""
    return _lay_out(_message_rows(lines), settings)


def _step_rows(stage: Stage, start: datetime) -> Iterator[_Row]:
    """The scenario's notes, and what was typed in the chat."""
    for step in stage.scenario.steps:
        at = max(start, stage.scenario.utc(step.at))
        if step.note:
            yield _Row(at, _NOTE, label="", text=visible(step.note))
        if step.say is None:
            continue
        label: str = step.by
        if step.by == "owner":
            label = _OWNER_LABEL
        typed = stage.typed.get(id(step), step.say)
        yield _Row(at, _HAPPENING, label=label, text=typed, is_chat=True)


def _held_rows(store: Store, schedule: Schedule, start: datetime) -> Iterator[_Row]:
    """Each decision that kept back something that was otherwise ready."""
    for logged in store.decisions.since(start):
        if not logged.item or logged.decision.reason not in HOLD_REASONS:
            continue
        item = _item_as_of(store, logged.item, logged.at)
        if item is None:
            continue
        voice = Voice(schedule, logged.at)
        what = summary(voice, show_stored(voice, store, item))
        why = reason(voice, logged.decision)
        yield _Row(logged.at, _HAPPENING, label="held", text=f"{what}\n{why}")


def _item_as_of(store: Store, item_id: int, moment: datetime) -> Item | None:
    """An item as it was at some moment. None if it has been deleted."""
    if store.items.get(item_id) is None:
        return None
    item = None
    for revision in store.items.revisions(item_id):
        if revision.at <= moment:
            item = revision.item
    return item


def _closed_rows(store: Store, schedule: Schedule, start: datetime) -> Iterator[_Row]:
    """Each loop that a later mail closed."""
    for item in store.items.closed_since(start):
        if item.closed_by == Actor.SOURCE and item.closed_at and item.thread:
            how = closing(Voice(schedule, item.closed_at), item)
            name = item.title or short_name(item.person)
            text = f"{name}: {how}".lstrip(": ")
            yield _Row(item.closed_at, _HAPPENING, label="closed", text=text)


def _message_rows(lines: Sequence[Line]) -> list[_Row]:
    rows = []
    for order, line in enumerate(lines, start=_FIRST_MESSAGE):
        text = _FENCE.sub("", line.text)
        rows.append(_Row(line.at, order, label=line.type, text=text, is_chat=True))
    return rows


def _lay_out(rows: Sequence[_Row], settings: Settings) -> Iterator[str]:
    """Put the rows under a heading for each day."""
    voice = Voice(Schedule(settings), datetime.now(UTC))
    for day, rows_of_day in groupby(rows, key=lambda row: voice.date_of(row.at)):
        heading = voice.say("time.heading", date=day)
        yield click.style(f"\n{heading}", bold=True, underline=True)
        for row in rows_of_day:
            margin = f"{voice.clock(row.at)} {row.label:>9} "
            if row.is_chat:
                yield from _chat_lines(row, margin)
            else:
                yield _remark(row, margin)


def _chat_lines(row: _Row, margin: str) -> Iterator[str]:
    """A message, behind a coloured bar."""
    bar = click.style("┃ ", fg=_BAR_COLOURS.get(row.label, _DEFAULT_BAR_COLOUR))
    margin = click.style(margin, bold=True)
    for text in row.text.split("\n"):
        yield margin + bar + text
        margin = _INDENT


def _remark(row: _Row, margin: str) -> str:
    """A remark, dimmed."""
    lines = []
    for text in row.text.split("\n"):
        lines.append(f"{margin}  {visible(text)}")
        margin = _INDENT
    return click.style("\n".join(lines), dim=True)
