"""Bring the items up to this minute, and gather what the gate needs to see."""

from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.attention import attention
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import calendar
from hermes_proactive.app.world.gaps import assume_said
from hermes_proactive.app.world.items import expire, revive
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.people import Person
from hermes_proactive.rules.gate import View
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.calendar import Slot


def people_in(store: Store, items: Sequence[Item]) -> dict[str, Person]:
    addresses = {item.person.email for item in items if item.person}
    return {address: person for address in addresses if (person := store.people.get(address))}


def _current(store: Store, slots: Sequence[Slot], schedule: Schedule, now: datetime) -> list[Item]:
    revive(store, now)
    items = store.items.open()
    if calendar.refresh(store, items, slots, people_in(store, items), schedule, now):
        items = store.items.open()
    return expire(store, items, schedule, now)


def open_items(runtime: Runtime) -> list[Item]:
    """What is open right now."""
    store, now = runtime.store, runtime.clock()
    with store.transaction():
        return _current(store, calendar.slots_after(store, now), runtime.schedule, now)


def gate_view(runtime: Runtime, now: datetime, *, queued: bool = True) -> View:
    """With `queued` off, the world as if nothing were waiting in the outbox."""
    store, mode = runtime.store, runtime.store.mode
    slots = calendar.slots_after(store, now)
    items = _current(store, slots, runtime.schedule, now)
    people = people_in(store, items)
    assume_said(store, items, people, runtime.schedule)
    said: list[Outcome] = ["claimed", "sent", "unknown"]
    said += ["queued"] if queued else []
    said += [] if mode.active else ["shadow"]
    return View(
        items=items,
        marks=store.outbox.marks(queued=queued),
        recent=store.outbox.since(now - 2 * DAY, *said),
        people=people,
        weights=store.weights.get() or {},
        stale=stale_sources(runtime),
        events=[slot.event for slot in slots if slot.event.start <= now],
        attention=attention(store, runtime.settings, now),
        mode=mode,
    )
