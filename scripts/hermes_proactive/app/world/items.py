"""Store what the situations find, and close what is over."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.rules.schedule import Schedule, minutes
from hermes_proactive.rules.situations.lifecycle import has_expired, merge


def sight(store: Store, found: Item, now: datetime, actor: Actor = "source") -> Item | None:
    """Record that `found` is open. Returns the stored item if that changed anything."""
    merged = merge(store.items.by_key(found.key), found, now)
    return store.items.save(merged, actor, merged.step or "found", now) if merged else None


def settle(store: Store, item: Item | None, step: str, now: datetime) -> None:
    """Close an item because its source shows that it is over."""
    if item and item.is_open:
        store.items.save(
            replace(item, step=step).closed("settled", "source", now), "source", step, now
        )


def revive(store: Store, now: datetime) -> None:
    """What expired in the future did so by a wrong clock."""
    for item in store.items.closed_since(now + minutes(60)):
        if item.state == "expired":
            before = next(
                (one.item for one in reversed(store.items.revisions(item.id)) if one.item.is_open),
                None,
            )
            if before:
                store.items.save(before, "dream", "clock", now)


def expire(store: Store, items: list[Item], schedule: Schedule, now: datetime) -> list[Item]:
    """Close those that have run out, and return the others."""
    alive = []
    for item in items:
        if has_expired(item, schedule, now):
            store.items.save(item.closed("expired", "dream", now), "dream", "expired", now)
        else:
            alive.append(item)
    return alive
