"""What is open in some files, found in memory by the same reading and situations as a real profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.files.once import read_paths
from hermes_proactive.app.runtime import owner_of
from hermes_proactive.app.stages.sync import read_batch
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Person
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Unreadable
from hermes_proactive.rules.reading import fold
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.calendar import calendar_items, merge_copies
from hermes_proactive.rules.situations.threads import group_threads, loop_item, worth_keeping
from hermes_proactive.rules.wording.lines import show, summary
from hermes_proactive.rules.wording.voice import Voice


@dataclass
class Scanned:
    items: list[tuple[Item, str]] = field(default_factory=list)  # with its summary; oldest first
    unreadable: list[Unreadable] = field(default_factory=list)
    mails: int = 0
    events: int = 0


def scan(paths: Sequence[Path], settings: Settings, now: datetime) -> Scanned:
    owner, schedule, result = owner_of(settings), Schedule(settings), Scanned()
    letters: list[Letter] = []
    events: list[tuple[str, Event]] = []
    for raw in read_paths(paths, owner, now, settings.reading.horizon_days):
        batch, read = read_batch(raw, owner)
        letters += filter(worth_keeping, read)
        events += (("", event) for event in batch.events.values())
        result.unreadable += batch.unreadable
        result.mails += len(read)
    result.events = len(events)
    loops = [loop for thread in group_threads(letters) for loop in fold(thread, owner) if loop.open]
    items = sorted((loop_item(loop, 0) for loop in loops), key=lambda item: item.opened_at)
    items += calendar_items(merge_copies(events), (), schedule, now)
    voice = Voice(schedule, now)
    # Nothing here reaches a chat, so nobody needs to be treated as a stranger.
    shown = (
        show(voice, item, Person(item.person, known=True) if item.person else None)
        for item in items
    )
    result.items = [(item, summary(voice, one)) for item, one in zip(items, shown, strict=True)]
    return result
