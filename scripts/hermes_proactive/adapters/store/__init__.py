"""The SQLite store. It is handed its keys and knows nothing of where they are kept."""

from pathlib import Path

from hermes_proactive.adapters.store.cipher import Keys
from hermes_proactive.adapters.store.database import Binding, Database, Shelf
from hermes_proactive.adapters.store.items import Decisions, Items
from hermes_proactive.adapters.store.observations import Events, Health, Letters, Refs
from hermes_proactive.adapters.store.outbox import Outbox
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Person
from hermes_proactive.model.values import T


class Store(Database):
    def __init__(self, path: Path, binding: Binding, keys: Keys) -> None:
        super().__init__(path, binding, keys)
        self.refs = Refs(self)
        self.letters = Letters(self)
        self.events = Events(self)
        self.items = Items(self)
        self.decisions = Decisions(self)
        self.outbox = Outbox(self)
        self.health = self.shelf("health", Health)  # by source key
        self.people = self.shelf("person", Person)  # by address
        self.weights = self.shelf(
            "weights", dict[str, float]
        )  # one value: trust in each kind of item

    def shelf(self, name: str, kind: type[T]) -> Shelf[T]:
        """A new kind of record needs no migration: it takes a shelf of its own."""
        return Shelf(self, name, kind)

    def person_of(self, item: Item) -> Person | None:
        return self.people.get(item.person.email) if item.person else None

    @property
    def mode(self) -> Mode:
        return self.shelf("mode", Mode).get() or Mode()

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self.shelf("mode", Mode).put("", mode)
