"""Mirror calendars, notice what changed in them, and keep their items current."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import settle, sight
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.people import Person
from hermes_proactive.rules.gate.standing import digest_only, is_muted
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.calendar import (
    CALENDAR_KINDS,
    Slot,
    calendar_items,
    change_key,
    meeting_change,
    merge_copies,
)
from hermes_proactive.rules.situations.lifecycle import has_expired


def slots_after(store: Store, now: datetime) -> list[Slot]:
    return merge_copies(
        (booking.source, booking.event) for booking in store.events.ending_after(now)
    )


def apply_events(
    store: Store,
    source: str,
    bookings: Sequence[Booking],
    gone: Sequence[str],
    schedule: Schedule,
    now: datetime,
) -> None:
    changes: list[tuple[Event, Event | None]] = []
    fresh: list[Event] = []
    for booking in bookings:
        before = store.events.get(source, booking.ref)
        if before is None:
            fresh.append(booking.event)
        elif before.event != booking.event:
            changes.append((before.event, booking.event))
        store.events.put(booking)
        store.refs.add(source, booking.ref)
    for ref in gone:
        if before := store.events.get(source, ref):
            store.events.remove(source, ref)
            if not store.events.copies(before.event.uid, before.event.occurrence):
                changes.append((before.event, _successor(before.event, fresh)))
    for event in fresh:  # a meeting that was reported as removed may be back
        pending = store.items.by_key(change_key(event))
        if pending and pending.is_open and pending.step == "removed":
            changes.append((replace(event, cancelled=True), event))
    for old, new in changes:
        _note_change(store, source, old, new, schedule, now)


def _successor(event: Event, fresh: Sequence[Event]) -> Event | None:
    """When a whole series gets a new time, each occurrence goes and another appears near it."""
    near = [
        other
        for other in fresh
        if other.uid == event.uid and abs(other.start - event.start) < 4 * DAY
    ]
    return min(near, key=lambda other: abs(other.start - event.start), default=None)


def _takes_place(event: Event | None) -> datetime | None:
    return None if event is None or event.cancelled else event.start


def _note_change(
    store: Store, source: str, old: Event, new: Event | None, schedule: Schedule, now: datetime
) -> None:
    stored = store.items.by_key(change_key(old))
    start = _takes_place(new)
    # A second calendar may show the same change, even after `done`.
    known = stored and stored.start == start and (stored.is_open or stored.closed_by_hand)
    if new and new.response == "declined":
        settle(store, stored, "resolved", now)
    elif start != _takes_place(old) and not known:
        marks = store.outbox.marks(queued=False).get(stored.id, ()) if stored else ()
        told = stored and stored.raised_at and any(mark.at >= stored.raised_at for mark in marks)
        untold = stored if stored and stored.is_open and not told else None
        found = meeting_change(old, new, source, untold, schedule, now)
        if found is None or (stored and stored.key != found.key):
            settle(store, stored, "resolved", now)
        if found:
            sight(store, found, now)


def refresh(
    store: Store,
    items: Sequence[Item],
    slots: Sequence[Slot],
    people: Mapping[str, Person],
    schedule: Schedule,
    now: datetime,
) -> bool:
    """Match the open calendar items to `slots`. True if any changed."""

    def worth_raising(loop: Item) -> bool:
        person = people.get(loop.person.email) if loop.person else None
        resting = loop.backlog or (loop.snooze is not None and now < loop.snooze.until)
        return not (
            resting
            or is_muted(loop, person)
            or digest_only(loop, person)
            or has_expired(loop, schedule, now)
        )

    loops = [item for item in items if item.kind in LOOP_KINDS and worth_raising(item)]
    found = {item.key: item for item in calendar_items(slots, loops, schedule, now)}
    over = [
        item
        for item in items
        if item.kind in CALENDAR_KINDS
        and item.events
        and item.key not in found
        and not has_expired(item, schedule, now)
    ]
    for item in over:
        settle(store, item, "resolved", now)
    return any([sight(store, item, now) for item in found.values()]) or bool(over)  # noqa: C419 - each is stored
