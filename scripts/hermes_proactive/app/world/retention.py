"""Delete what is too old to matter."""

from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.settings import Settings

PAST_EVENTS_KEPT = timedelta(days=7)


def prune(store: Store, settings: Settings, now: datetime) -> None:
    """Apply the retention settings to the tables, and its declared lifetime to each shelf."""
    mail_limit = now - timedelta(days=settings.retention.mail_days)
    history_limit = now - timedelta(days=settings.retention.history_days)

    # A loop goes only with its thread, or a later mail could raise it again.
    finished = store.letters.finished_threads(quiet_since=mail_limit, closed_before=history_limit)
    store.letters.erase_threads(finished)
    store.items.delete_threadless(closed_before=history_limit)
    store.events.delete_ended_before(now - PAST_EVENTS_KEPT)
    store.outbox.delete_finished_before(history_limit)
    store.decisions.delete_before(history_limit)
    store.prune_shelves(now, history_limit)
