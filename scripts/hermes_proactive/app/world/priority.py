"""Keep the stored people in line with the `priority` setting."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Person
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.addresses import mailbox_of


def note_priorities(store: Store, items: Sequence[Item], settings: Settings) -> None:
    """Mark or unmark the people whom some items name. Nobody else's mark is ever read."""
    named = set(map(mailbox_of, settings.priority))
    for address in {item.person for item in items if item.person}:
        person = store.people.get(address.email) or Person(address)
        is_named = mailbox_of(address.email) in named
        if person.named_priority != is_named:
            store.people.put(address.email, replace(person, named_priority=is_named))
