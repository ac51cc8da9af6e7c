"""Bring the items up to this minute, and gather what the gate needs to see."""

from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.calendar import events_after, refresh_calendar_items
from hermes_proactive.app.world.items import expire, turn_reminders
from hermes_proactive.app.world.priority import note_priorities
from hermes_proactive.app.world.sources import stale_sources, untried_sources, whole_since
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.people import Person
from hermes_proactive.model.sources import Source
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.gate.expiry import must_stay
from hermes_proactive.rules.gate.view import Attention, View
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.events import MergedEvent
from hermes_proactive.rules.situations.lifecycle import has_expired

RECENT = 2 * DAY  # the budgets look back to the start of yesterday


@frozen
class Present:
    """The world at one moment."""

    now: datetime
    items: Sequence[Item]  # the open ones
    events: Sequence[MergedEvent]  # those that have not ended
    people: dict[str, Person]  # those whom the items name, by address


def open_items(store: Store, schedule: Schedule, now: datetime) -> list[Item]:
    """What is open now. It only reads, so it lacks what the next `update_items` will find."""
    items = store.items.open()
    run_out = _run_out(store, items, schedule, now)
    return [item for item in items if item.id not in run_out]


def _run_out(
    store: Store, items: Sequence[Item], schedule: Schedule, now: datetime
) -> dict[int, Item]:
    """The items whose time is up and that the owner need not hear of any more, by id."""
    old = [item for item in items if has_expired(item, schedule, now)]
    if not old:
        return {}
    view = View(items=old, marks=store.outbox.marks(), people=people_in(store, old))
    return {item.id: item for item in old if not must_stay(item, view, schedule, now)}


def update_items(store: Store, schedule: Schedule, now: datetime) -> Present:
    """Store what time and the calendar have done to the items since the last look."""
    with store.transaction():
        events = events_after(store, now)
        turn_reminders(store, schedule, now)
        items = store.items.open()
        people = note_priorities(store, items, schedule.settings)
        if refresh_calendar_items(store, items, events, people, schedule, now):
            items = store.items.open()
            people = people_in(store, items)
        run_out = _run_out(store, items, schedule, now)
        for item in run_out.values():
            expire(store, item, now)
        items = [item for item in items if item.id not in run_out]
    return Present(now=now, items=items, events=events, people=people)


def people_in(store: Store, items: Sequence[Item]) -> dict[str, Person]:
    """What is known of the people whom some items name, by address."""
    people = {}
    for address in {item.person.email for item in items if item.person}:
        person = store.people.get(address)
        if person:
            people[address] = person
    return people


def gate_view(
    store: Store,
    present: Present,
    sources: Sequence[Source],
    attention: Attention,
    schedule: Schedule,
    *,
    queued: bool,
) -> View:
    """What the gate is shown. With `queued` off, it is as if nothing waited in the outbox."""
    now = present.now
    mode = store.mode
    counts_as_said = [Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN]
    if queued:
        counts_as_said.append(Outcome.QUEUED)
    if not mode.active:
        counts_as_said.append(Outcome.SHADOW)
    backfilling = whole_since(store, sources, schedule.settings, now)
    return View(
        items=present.items,
        marks=store.outbox.marks(queued=queued),
        recent=store.outbox.since(now - RECENT, *counts_as_said),
        people=present.people,
        weights=store.weights.get() or {},
        stale=stale_sources(store, sources, schedule.settings, now),
        whole_since=backfilling,
        catching_up=bool(backfilling or untried_sources(store, sources, schedule.settings, now)),
        events=[merged.event for merged in present.events if merged.event.start <= now],
        attention=attention,
        mode=mode,
    )
