"""A restored store knows nothing of a stretch of time. What could have been said in it counts as said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Gap
from hermes_proactive.model.people import Person
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.beats import unused_beats


def note_gap(store: Store, start: datetime, end: datetime, now: datetime) -> None:
    if end > start:
        store.restore_gap.put("", Gap(start, end, now), now)


def assume_said(
    store: Store, items: Sequence[Item], people: Mapping[str, Person], schedule: Schedule
) -> None:
    if (gap := store.restore_gap.get()) is None:
        return
    digest = schedule.at(schedule.day(gap.end), schedule.settings.digest.at)
    digest -= DAY if digest > gap.end else minutes(0)
    # Mail says when it came. Anything else may have been there if the first syncs after the restore found it.
    settled = gap.noted_at + minutes(15)
    marks = store.outbox.marks()
    for item in items:
        if item.thread:
            since = item.raised_at or item.opened_at
        elif item.found_at and item.found_at <= gap.start:
            since = item.found_at
        elif item.found_at and item.found_at <= settled and item.kind not in ("reminder", "notice"):
            since = gap.start
        else:
            continue
        then = replace(item, found_at=since)
        person = people.get(item.person.email) if item.person else None
        for beat in unused_beats(
            then, person, marks.get(item.id, ()), schedule, max(since, gap.start)
        ):
            chance = digest if beat.lane == "digest" else gap.end
            if gap.start < chance and beat.ready <= chance:
                store.outbox.assume_said(item.id, beat.name, beat.ready)
