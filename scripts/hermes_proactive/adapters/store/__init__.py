"""The SQLite store. It is handed its keys and knows nothing of where they are kept.

All SQL lives in this package. The rest of the product uses the named methods of a `Store`'s
tables, and the shelves that `shelves.py` declares.
"""

from datetime import date
from pathlib import Path

from hermes_proactive.adapters.cipher import Keys
from hermes_proactive.adapters.store.contacts import Contacts
from hermes_proactive.adapters.store.database import Binding
from hermes_proactive.adapters.store.decisions import Decisions
from hermes_proactive.adapters.store.events import Events
from hermes_proactive.adapters.store.items import Items
from hermes_proactive.adapters.store.letters import Letters, Refs
from hermes_proactive.adapters.store.outbox import Outbox
from hermes_proactive.adapters.store.personal import PersonalRows
from hermes_proactive.adapters.store.shelves import Shelves
from hermes_proactive.adapters.store.writes import MemoryWrites, Proposals
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Progress
from hermes_proactive.model.people import Person


class Store(Shelves):
    """One profile's state."""

    def __init__(self, path: Path, binding: Binding, keys: Keys) -> None:
        super().__init__(path, binding, keys)
        self.refs = Refs(self)
        self.letters = Letters(self)
        self.contacts = Contacts(self)
        self.events = Events(self)
        self.items = Items(self)
        self.decisions = Decisions(self)
        self.outbox = Outbox(self)
        self.proposals = Proposals(self)
        self.memory_writes = MemoryWrites(self)
        self.personal = PersonalRows(self)

    def person_of(self, item: Item) -> Person | None:
        if item.person is None:
            return None
        return self.people.get(item.person.email)

    @property
    def mode(self) -> Mode:
        return self.stored_mode.get() or Mode()

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self.stored_mode.put("", mode)

    def progress(self, today: date) -> Progress:
        """Counters that move when there is something new to learn from. Decrypts nothing."""
        return Progress(
            day=today,
            last_letter=self.letters.last_position(),
            last_feedback=self.items.last_revision_by_hand(),
            calendar_sum=self.events.sum_of_ends(),
        )
