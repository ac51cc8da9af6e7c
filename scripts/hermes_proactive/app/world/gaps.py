"""A restored store knows nothing of a stretch of time.

What could have been said in that gap counts as said, so that nothing is said twice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Gap
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.people import Person
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.mentions import Mention, mentions_left

FIRST_SYNCS = minutes(15)  # what is found this soon after a restore may have been there before


def note_gap(store: Store, start: datetime, end: datetime, now: datetime) -> None:
    if end > start:
        store.restore_gap.put("", Gap(start, end, now), now)


def assume_said(
    store: Store,
    items: Sequence[Item],
    people: Mapping[str, Person],
    schedule: Schedule,
) -> None:
    """Use up every mention that had a chance to go out during the gap."""
    gap = store.restore_gap.get()
    if gap is None:
        return
    marks = store.outbox.marks()
    for item in items:
        known_since = _known_since(item, gap)
        if known_since is None:
            continue
        person = None
        if item.person:
            person = people.get(item.person.email)
        as_it_was = replace(item, found_at=known_since)
        then = max(known_since, gap.start)
        for mention in mentions_left(as_it_was, person, marks.get(item.id, ()), schedule, then):
            if _had_a_chance(mention, gap, schedule):
                store.outbox.assume_said(item.id, mention.name, mention.ready)


def _known_since(item: Item, gap: Gap) -> datetime | None:
    """From when the lost store may have held the item. None if it cannot have."""
    if item.thread:
        return item.raised_at or item.opened_at  # mail says when it came
    if item.found_at is None:
        return None
    if item.found_at <= gap.start:
        return item.found_at
    if item.kind.traits.found_again and item.found_at <= gap.noted_at + FIRST_SYNCS:
        return gap.start
    return None


def _had_a_chance(mention: Mention, gap: Gap, schedule: Schedule) -> bool:
    last_chance = gap.end
    if mention.lane == Lane.DIGEST:
        last_chance = schedule.digest_time(schedule.day(gap.end))
        if last_chance > gap.end:
            last_chance -= DAY
    return gap.start < last_chance and mention.ready <= last_chance
