"""Delete what is too old to matter."""

from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.shelf import Lifetime, Shelf
from hermes_proactive.adapters.store.shelves import DECLARATIONS
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.schedule import DAY


def prune(store: Store, settings: Settings, now: datetime) -> None:
    """A loop goes only with its thread, or a later mail could raise it again."""
    mail = now - DAY * settings.retention.mail_days
    history = now - DAY * settings.retention.history_days
    finished = (
        "SELECT id FROM threads WHERE last_at < ? AND NOT EXISTS "
        "(SELECT 1 FROM items WHERE thread = threads.id AND (closed_at IS NULL OR closed_at >= ?))"
    )
    store.letters.erase_threads([thread for (thread,) in store.execute(finished, mail, history)])
    for shelf in DECLARATIONS:
        if shelf.lifetime is Lifetime.HISTORY:
            Shelf(store, shelf.name, shelf.kind).clear(history)
        elif isinstance(shelf.lifetime, timedelta):
            Shelf(store, shelf.name, shelf.kind).clear(now - shelf.lifetime)
    store.items.table.delete("thread IS NULL AND closed_at < ?", history)
    store.events.table.delete("ends < ?", now - 7 * DAY)
    store.outbox.table.delete("at < ? AND state NOT IN ('queued', 'claimed')", history)
    store.execute("DELETE FROM decisions WHERE at < ?", history)
