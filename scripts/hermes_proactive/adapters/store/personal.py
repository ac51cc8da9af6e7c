"""Every stored value that can name a person, as `forget` needs to see them."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Any

from hermes_proactive.adapters.cipher import RowId
from hermes_proactive.adapters.store.database import Database
from hermes_proactive.adapters.store.outbox import IS_MESSAGE
from hermes_proactive.adapters.store.shelf import Privacy
from hermes_proactive.adapters.store.shelves import DECLARATIONS
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.adapters.store.writes import IS_PROPOSAL
from hermes_proactive.model.items import Item, Revision
from hermes_proactive.model.observations import Booking, StoredLetter
from hermes_proactive.model.outbox import Posting
from hermes_proactive.model.values import frozen
from hermes_proactive.model.writes import Proposal


class Section(StrEnum):
    """A part of the store. The value is the name of its table."""

    LETTERS = auto()
    EVENTS = auto()
    ITEMS = auto()
    REVISIONS = auto()
    OUTBOX = auto()  # messages and proposals
    RECORDS = auto()  # the shelves


@frozen
class Row:
    """A value, and where it is stored."""

    section: Section
    id: RowId
    value: Any


# Which rows of which table hold which type. The shelves declare their own.
_TABLES: tuple[tuple[Section, str, type[Any]], ...] = (
    (Section.LETTERS, "1", StoredLetter),
    (Section.EVENTS, "1", Booking),
    (Section.ITEMS, "1", Item),
    (Section.REVISIONS, "1", Revision),
    (Section.OUTBOX, IS_MESSAGE, Posting),
    (Section.OUTBOX, IS_PROPOSAL, Proposal),
)


class PersonalRows:
    """The rows of every table, and of every shelf that is declared personal."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> Iterator[Row]:
        for section in Section:
            yield from self.in_section(section)

    def in_section(self, wanted: Section) -> Iterator[Row]:
        if wanted == Section.RECORDS:
            yield from self._on_shelves()
        for section, where, kind in _TABLES:
            if section == wanted:
                yield from self._walk(section, kind, where)

    def delete(self, row: Row) -> None:
        self._db.execute(f"DELETE FROM {row.section} WHERE id = ?", row.id)

    def _on_shelves(self) -> Iterator[Row]:
        for shelf in DECLARATIONS:
            if shelf.privacy is Privacy.PERSONAL:
                yield from self._walk(Section.RECORDS, shelf.kind, "+shelf GLOB ?", shelf.pattern)

    def _walk(self, section: Section, kind: type[Any], where: str, *params: str) -> Iterator[Row]:
        for row, value in Table(self._db, section, kind).walk(where, *params):
            yield Row(section=section, id=row, value=value)
