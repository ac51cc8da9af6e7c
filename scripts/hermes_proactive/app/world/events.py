"""Mirror a calendar's events, and notice the meetings that were moved or cancelled."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.changes import (
    EventChange,
    change_item,
    change_key,
    successor,
)


def apply_events(
    store: Store,
    source: str,
    bookings: Sequence[Booking],
    gone: Sequence[str],
    schedule: Schedule,
    now: datetime,
) -> None:
    """Store one calendar's new and changed events, and remove those whose refs are `gone`."""
    changes = []
    appeared = []
    for booking in bookings:
        before = store.events.get(source, booking.ref)
        if before is None:
            appeared.append(booking.event)
        elif before.event != booking.event:
            changes.append(EventChange(source, before.event, booking.event))
        store.events.put(booking)
        store.refs.add(source, booking.ref)

    for event in _remove(store, source, gone):
        changes.append(EventChange(source, event, successor(event, appeared)))
    for event in appeared:
        if _is_reported_as_removed(store, event):
            changes.append(EventChange(source, replace(event, cancelled=True), event))
    for change in changes:
        _note_change(store, change, schedule, now)


def _remove(store: Store, source: str, refs: Sequence[str]) -> list[Event]:
    """Delete some events. Returns those of which no calendar has a copy left."""
    vanished = []
    for ref in refs:
        booking = store.events.get(source, ref)
        if booking is None:
            continue
        store.events.remove(source, ref)
        if not store.events.copies(booking.event.uid, booking.event.occurrence):
            vanished.append(booking.event)
    return vanished


def _is_reported_as_removed(store: Store, event: Event) -> bool:
    item = store.items.by_key(change_key(event))
    return item is not None and item.is_open and item.step == Step.REMOVED


def _note_change(store: Store, change: EventChange, schedule: Schedule, now: datetime) -> None:
    """Open, update or settle the item about one meeting's time."""
    stored = store.items.by_key(change_key(change.before))
    if change.is_declined:
        settle(store, stored, Step.RESOLVED, now)
        return
    if change.new_start == change.old_start:
        return
    if stored and _already_shows(stored, change):
        return

    untold = None
    if stored and stored.is_open and not _was_told(store, stored):
        untold = stored
    found = change_item(change, untold, schedule, now)
    if found is None:
        settle(store, stored, Step.RESOLVED, now)
        return
    if stored and stored.key != found.key:
        settle(store, stored, Step.RESOLVED, now)
    record_found(store, found, now)


def _already_shows(stored: Item, change: EventChange) -> bool:
    """A second calendar may show the same change, even after `done`."""
    if stored.happens_at != change.new_start:
        return False
    return stored.is_open or stored.closed_by_hand


def _was_told(store: Store, item: Item) -> bool:
    """Whether a message has gone out since the item's latest change."""
    if item.raised_at is None:
        return False
    marks = store.outbox.marks(queued=False).get(item.id, ())
    return any(mark.at >= item.raised_at for mark in marks)
