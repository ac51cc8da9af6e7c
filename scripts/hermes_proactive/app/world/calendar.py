"""Keep the calendar's items in line with the stored events."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.agreements import clashes_with_agreements
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Person
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.gate.standing import digest_only, is_muted
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.calendar import calendar_items
from hermes_proactive.rules.situations.events import MergedEvent, merge_copies
from hermes_proactive.rules.situations.lifecycle import has_expired, is_unchanged


def events_after(store: Store, moment: datetime) -> list[MergedEvent]:
    """The events of all calendars that end after a moment, by start."""
    bookings = store.events.ending_after(moment)
    return merge_copies((booking.source, booking.event) for booking in bookings)


def refresh_calendar_items(
    store: Store,
    items: Sequence[Item],
    events: Sequence[MergedEvent],
    people: Mapping[str, Person],
    schedule: Schedule,
    now: datetime,
) -> bool:
    """Open what `events` show and settle what they no longer do. True if anything changed."""
    loops = [item for item in items if _is_worth_raising(item, people, schedule, now)]
    found = calendar_items(events, loops, schedule, now)
    found += clashes_with_agreements(store, events, now)
    found_keys = {item.key for item in found}

    changed = False
    for item in items:
        is_gone = _rests_on_calendar(item) and item.key not in found_keys
        if is_gone and not has_expired(item, schedule, now):
            settle(store, item, Step.RESOLVED, now)
            changed = True
    open_by_key = {item.key: item for item in items}
    for item in found:
        stored = open_by_key.get(item.key)
        if stored and is_unchanged(stored, item):
            continue
        if record_found(store, item, now):
            changed = True
    return changed


def _rests_on_calendar(item: Item) -> bool:
    """A birthday that was learned from mail, for one, does not."""
    return item.kind.traits.follows_calendar and bool(item.occurrences)


def _is_worth_raising(
    item: Item,
    people: Mapping[str, Person],
    schedule: Schedule,
    now: datetime,
) -> bool:
    """Whether an item is a loop that may interrupt the owner before a meeting."""
    if not item.kind.traits.is_loop or item.person is None:
        return False
    if item.backlog or item.is_snoozed_at(now):
        return False
    person = people.get(item.person.email)
    if is_muted(item, person) or digest_only(item, person):
        return False
    return not has_expired(item, schedule, now)
