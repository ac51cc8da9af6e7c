"""Which write a nudge may suggest for an item: only one that its account can make."""

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.writes import Grants


def offered_verb(store: Store, grants: Grants, item: Item) -> str:
    """The verb to suggest, or nothing."""
    if item.kind == Kind.CONFLICT:
        return _verb_for_clash(store, grants, item)
    for stored in store.letters.in_thread(item.thread or 0):
        if any(copy.source in grants for copy in stored.copies):
            return Verb.DRAFT
    return ""


def _verb_for_clash(store: Store, grants: Grants, item: Item) -> str:
    """The owner's own event can be moved, and somebody else's declined."""
    writable: list[Event] = []
    for uid, occurrence in item.occurrences:
        copies = store.events.copies(uid, occurrence)
        writable.extend(copy.event for copy in copies if copy.source in grants)
    if any(event.organizer is None for event in writable):
        return Verb.MOVE
    if writable:
        return Verb.DECLINE
    return ""
