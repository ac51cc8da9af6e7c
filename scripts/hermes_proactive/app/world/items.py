"""Store the items that the situations find, and close those that are over."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.schedule import Schedule, minutes
from hermes_proactive.rules.situations.lifecycle import has_expired, merge

CLOCK_TOLERANCE = minutes(60)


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


def expire(store: Store, items: Sequence[Item], schedule: Schedule, now: datetime) -> list[Item]:
    """Close the items that have run out, and return the others."""
    alive = []
    for item in items:
        if has_expired(item, schedule, now):
            expired = item.closed(ItemState.EXPIRED, Actor.DREAM, now)
            store.items.save(expired, Actor.DREAM, "expired", now)
        else:
            alive.append(item)
    return alive


def reopen_expired_early(store: Store, now: datetime) -> None:
    """Put back what expired in the future, which it can only have done by a wrong clock."""
    for item in store.items.closed_since(now + CLOCK_TOLERANCE):
        if item.state != ItemState.EXPIRED:
            continue
        for revision in reversed(store.items.revisions(item.id)):
            if revision.item.is_open:
                store.items.save(revision.item, Actor.DREAM, "clock", now)
                break
