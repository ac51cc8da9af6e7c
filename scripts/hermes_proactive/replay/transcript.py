"""A played scenario as a chat transcript, with what was kept quiet and why."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

import click

from hermes_proactive.app.messages.explain import closing, reason
from hermes_proactive.app.messages.gather import show_stored
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import summary
from hermes_proactive.rules.wording.neutral import visible
from hermes_proactive.rules.wording.voice import Voice

# Decisions that kept back something that was otherwise ready.
HELD = {
    *(
        "quiet_hours",
        "paused",
        "asleep",
        "budget",
        "cooldown",
        "meeting",
        "busy",
        "away",
        "out_of_office",
    ),
    *("stranger", "doubtful", "low_trust", "muted", "backlog", "stale_source", "digest_full"),
}
_FENCE = re.compile(r"^```\n", re.MULTILINE)  # a chat app shows none
_INDENT = " " * 16


@dataclass(frozen=True, order=True)
class _Row:
    at: datetime
    order: int  # within a minute
    label: str
    text: str
    spoken: bool = False


def _rows(stage: Stage) -> Iterator[_Row]:
    store, schedule = stage.runtime.store, stage.runtime.schedule
    start = stage.scenario.utc(stage.scenario.start)
    for step in stage.scenario.steps:
        at = max(start, stage.scenario.utc(step.at))
        if step.note:
            yield _Row(at, 0, "", visible(step.note))
        if step.say is not None:
            yield _Row(
                at,
                1,
                "you" if step.by == "owner" else step.by,
                stage.typed.get(id(step), step.say),
                spoken=True,
            )
    for logged in store.decisions.since(start):
        if (
            logged.item
            and logged.decision.reason in HELD
            and (item := store.items.get(logged.item))
        ):
            voice = Voice(schedule, logged.at)
            then = [
                revision.item
                for revision in store.items.revisions(item.id)
                if revision.at <= logged.at
            ][-1]
            what = summary(voice, show_stored(voice, store, then))
            yield _Row(logged.at, 1, "held", f"{what}\n{reason(voice, logged.decision)}")
    for item in store.items.closed_since(start):
        if item.closed_by == "source" and item.closed_at and item.thread:
            voice = Voice(schedule, item.closed_at)
            yield _Row(
                item.closed_at, 1, "closed", f"{item.title}: {closing(voice, item)}".lstrip(": ")
            )


def _said(lines: Sequence[Line]) -> list[_Row]:
    return [
        _Row(line.at, order, line.type, _FENCE.sub("", line.text), spoken=True)
        for order, line in enumerate(lines, 2)
    ]


def transcript(stage: Stage) -> Iterator[str]:
    return _layout(sorted([*_rows(stage), *_said(stage.lines)]), stage.runtime.settings)


def spoken(lines: Sequence[Line], settings: Settings) -> Iterator[str]:
    return _layout(_said(lines), settings)


def _layout(everything: Sequence[_Row], settings: Settings) -> Iterator[str]:
    voice = Voice(Schedule(settings), datetime.now(UTC))
    for day, rows in groupby(everything, key=lambda row: voice.date_of(row.at)):
        yield click.style(f"\n{voice.say('time.heading', date=day)}", bold=True, underline=True)
        for row in rows:
            first, *rest = (
                map(visible, row.text.split("\n")) if not row.spoken else row.text.split("\n")
            )
            head = f"{voice.clock(row.at)} {row.label:>9} "
            if row.spoken:
                bar = click.style(
                    "┃ ",
                    fg="red"
                    if row.label == "urgent"
                    else "green"
                    if row.label == "you"
                    else "cyan",
                )
                yield click.style(head, bold=True) + bar + first
                yield from (_INDENT + bar + text for text in rest)
            else:
                yield click.style(
                    "\n".join([f"{head}  {first}", *(f"{_INDENT}  {text}" for text in rest)]),
                    dim=True,
                )
