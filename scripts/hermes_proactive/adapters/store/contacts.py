"""Who wrote to whom, as keyed hashes: the index by which a loop finds mail in other threads."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from hermes_proactive.adapters.store.database import Database
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.history import (
    MOST_REMEMBERED,
    MOST_SEQUELS,
    Contact,
    Direction,
    Habits,
)
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.observations import StoredLetter

# A letter can close what stands in so many earlier letters with the same person.
_LOOK_BACK = 2 * MOST_SEQUELS

_DIRECTIONS = "SELECT direction FROM contacts WHERE person = ? AND at < ? ORDER BY at DESC LIMIT ?"
_LATER = "id IN (SELECT letter FROM contacts WHERE person = ? AND at > ? ORDER BY at LIMIT ?)"
_LATEST = "id IN (SELECT letter FROM contacts WHERE person = ? ORDER BY at DESC LIMIT ?)"
_OPEN_THREADS = """
SELECT DISTINCT thread FROM letters
WHERE id IN (SELECT letter FROM contacts WHERE person = ? AND at < ? ORDER BY at DESC LIMIT ?)
AND EXISTS (SELECT 1 FROM items WHERE thread = letters.thread AND +closed_at IS NULL)"""


class Contacts:
    """The stored mail by person. It is a `History`."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._letters = Table(database, "letters", StoredLetter)

    def note(self, envelope: Envelope, contacts: Iterable[Contact]) -> None:
        """Replace what is noted of one stored letter."""
        row = self._db.blind("letter", envelope.message_id)
        self._db.execute("DELETE FROM contacts WHERE letter = ?", row)
        for contact in contacts:
            person = self._person(contact.email)
            sql = "INSERT INTO contacts VALUES (?, ?, ?, ?)"
            self._db.execute(sql, row, person, envelope.sent_at, contact.direction)

    def habits(self, email: str, before: datetime) -> Habits:
        found = self._db.column(_DIRECTIONS, self._person(email), before, MOST_REMEMBERED)
        return Habits.of([Direction(direction) for direction in found])

    def letters_with(self, email: str, after: datetime) -> Sequence[Letter]:
        where = f"{_LATER} ORDER BY +at"
        found = self._letters.select(where, self._person(email), after, MOST_SEQUELS)
        return [stored.letter for stored in found]

    def latest_with(self, person: str, count: int) -> list[StoredLetter]:
        return self._letters.select(f"{_LATEST} ORDER BY +at", self._person(person), count)

    def open_threads(self, email: str, before: datetime) -> list[int]:
        """The threads with an open item that a letter with this person may bear on."""
        return self._db.column(_OPEN_THREADS, self._person(email), before, _LOOK_BACK)

    def _person(self, email: str) -> str:
        return self._db.blind("contact", email)
