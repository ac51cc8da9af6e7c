"""Keep the stored people in line with the `priority` setting."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Person
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.addresses import mailbox_of


def note_priorities(store: Store, items: Sequence[Item], settings: Settings) -> dict[str, Person]:
    """Mark or unmark the people whom some items name. Nobody else's mark is ever read.

    Returns what is now stored of those people, by address.
    """
    named = set(map(mailbox_of, settings.priority))
    addresses = {item.person.email: item.person for item in items if item.person}
    people = {}
    for email, address in addresses.items():
        person = store.people.get(email)
        is_named = bool(named) and mailbox_of(email) in named
        is_marked = person is not None and person.named_priority
        if is_marked != is_named:
            person = replace(person or Person(address), named_priority=is_named)
            store.people.put(email, person)
        if person:
            people[email] = person
    return people
