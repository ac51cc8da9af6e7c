"""Mirror a calendar's events, and notice the meetings that were moved or cancelled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.changes import EventChange, change_item, change_key
from hermes_proactive.rules.situations.succession import former_uids, successor


def apply_events(
    store: Store,
    source: str,
    bookings: Sequence[Booking],
    gone: Sequence[str],
    schedule: Schedule,
    now: datetime,
) -> None:
    """Store one calendar's new and changed events, and remove those whose refs are `gone`."""
    former = {}
    for ref in (*gone, *(booking.ref for booking in bookings)):
        if stored := store.events.get(source, ref):
            former[ref] = stored.event

    changes = []
    appeared = defaultdict(list)
    for booking in _under_known_uids(bookings, former):
        before = former.get(booking.ref)
        if before is None:
            appeared[booking.event.uid].append(booking.event)
        elif before != booking.event:
            changes.append(EventChange(source, before, booking.event))
        store.events.put(booking)
        store.refs.add(source, booking.ref)

    for ref in gone:
        store.events.remove(source, ref)
        if ref in former:
            changes.extend(_after_removal(store, source, former[ref], appeared[former[ref].uid]))
    for event in chain.from_iterable(appeared.values()):
        if _is_reported_as_removed(store, event):
            changes.append(EventChange(source, replace(event, cancelled=True), event))
    for change in changes:
        _note_change(store, change, schedule, now)


def _under_known_uids(bookings: Sequence[Booking], former: Mapping[str, Event]) -> list[Booking]:
    """Let events keep the UIDs that their items go by, whatever their calendar calls them now."""
    known_as = former_uids(list(former.values()), [booking.event for booking in bookings])
    renamed = []
    for booking in bookings:
        uid = known_as.get(booking.event.uid, booking.event.uid)
        if booking.ref in former:
            uid = former[booking.ref].uid
        renamed.append(replace(booking, event=replace(booking.event, uid=uid)))
    return renamed


def _after_removal(
    store: Store,
    source: str,
    event: Event,
    appeared: Sequence[Event],
) -> Iterator[EventChange]:
    """What has become of a removed event. `appeared` are the new events with its UID."""
    for new in appeared:
        if new.occurrence == event.occurrence:
            yield EventChange(source, event, new)
            return
    if not store.events.copies(event.uid, event.occurrence):
        yield EventChange(source, event, successor(event, appeared))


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
