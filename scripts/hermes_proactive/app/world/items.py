"""Store the items that the situations find, and close those that are over."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.lifecycle import merge
from hermes_proactive.rules.turns import at_current_turn


def record_found(
    store: Store,
    found: Item,
    now: datetime,
    actor: Actor = Actor.SOURCE,
) -> Item | None:
    """Record that `found` is open. Returns the stored item if that changed anything."""
    merged = merge(store.items.by_key(found.key), found, now)
    if merged is None:
        return None
    return store.items.save(merged, actor, merged.step or "found", now)


def settle(store: Store, item: Item | None, step: Step, now: datetime) -> None:
    """Close an item because its source shows that it is over."""
    if item and item.is_open:
        settled = replace(item, step=step).closed(ItemState.SETTLED, Actor.SOURCE, now)
        store.items.save(settled, Actor.SOURCE, step, now)


def turn_reminders(store: Store, schedule: Schedule, now: datetime) -> None:
    """Move each repeating reminder to its current turn."""
    for item in store.items.open(Kind.REMINDER):
        turned = at_current_turn(item, schedule, now)
        if turned != item:
            store.items.save(turned, Actor.DREAM, "turn", now)


def expire(store: Store, item: Item, now: datetime) -> None:
    expired = item.closed(ItemState.EXPIRED, Actor.DREAM, now)
    store.items.save(expired, Actor.DREAM, "expired", now)
