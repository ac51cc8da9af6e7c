"""Letters in their threads, and the refs by which sources know them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from math import inf

from hermes_proactive.adapters.store.database import Database, moment
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.adapters.store.threads import StoredThreadIndex
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.observations import Copy, StoredLetter
from hermes_proactive.rules.identity.settle import is_better_copy
from hermes_proactive.rules.situations.threading import Placement, place

_ALL = -1  # as a LIMIT
_INDEXES = ("contacts", "headings")  # tables with rows about each letter

_FINISHED_THREADS = """
SELECT id FROM threads WHERE last_at < ? AND NOT EXISTS (
    SELECT 1 FROM items WHERE thread = threads.id AND (closed_at IS NULL OR closed_at >= ?)
)"""


class Refs:
    """What each source has delivered so far, under its own opaque names."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, source: str) -> set[str]:
        return set(self._db.column("SELECT ref FROM refs WHERE source = ?", source))

    def latest(
        self, source: str, since: datetime, before: datetime, count: int
    ) -> dict[str, datetime]:
        """The refs of a source's last stored letters in a span, with when each was sent."""
        sql = (
            "SELECT ref, at FROM refs JOIN letters ON letters.id = refs.letter "
            "WHERE source = ? AND at >= ? AND at < ? ORDER BY at DESC LIMIT ?"
        )
        rows = self._db.execute(sql, source, since, before, count)
        return {ref: moment(at) for ref, at in rows}

    def add(self, source: str, ref: str, letter_row: str | None = None) -> None:
        sql = (
            "INSERT INTO refs VALUES (?, ?, ?) ON CONFLICT (source, ref) "
            "DO UPDATE SET letter = coalesce(excluded.letter, letter)"
        )
        self._db.execute(sql, source, ref, letter_row)

    def remove(self, source: str, ref: str) -> str | None:
        """Remove a ref, and return the row of the letter that it stood for."""
        matching = "FROM refs WHERE source = ? AND ref = ?"
        letter_row: str | None = self._db.value(f"SELECT letter {matching}", source, ref)
        self._db.execute(f"DELETE {matching}", source, ref)
        return letter_row


class Letters:
    """The stored letters. A letter's row is a keyed hash of its Message-ID."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._refs = Refs(database)
        self._threads = StoredThreadIndex(database)
        self._table = Table(database, "letters", StoredLetter)

    def get(self, message_id: str) -> StoredLetter | None:
        return self._table.get(self._row(message_id))

    def all(self) -> list[StoredLetter]:
        return self._table.select("1")

    def thread_of(self, message_id: str) -> int:
        """The thread of a letter that is stored."""
        return self._thread_of(self._row(message_id))

    def in_thread(self, thread: int, *, last: int = _ALL) -> list[StoredLetter]:
        """The letters of a thread, or only its last ones, oldest first."""
        return self._table.select("thread = ? ORDER BY at DESC LIMIT ?", thread, last)[::-1]

    def since(self, since: datetime) -> list[StoredLetter]:
        return self._table.select("at >= ? ORDER BY at", since)

    def latest(self, count: int) -> list[StoredLetter]:
        """The letters that were sent last, the newest first."""
        return self._table.select("1 ORDER BY at DESC LIMIT ?", count)

    def last_position(self) -> int:
        """A number that grows with each letter that is added."""
        return self._db.value("SELECT max(rowid) FROM letters") or 0

    def added_after(self, position: int, or_sent_after: datetime | None) -> list[StoredLetter]:
        """Letters added since `last_position` gave that number, and those sent after a time."""
        where = "rowid > ? OR at > ? ORDER BY +at"
        return self._table.select(where, position, or_sent_after or inf)

    def threads_since(self, since: datetime) -> list[int]:
        return self._db.column("SELECT id FROM threads WHERE last_at >= ?", since)

    def finished_threads(self, *, quiet_since: datetime, closed_before: datetime) -> list[int]:
        """Threads with no later mail, whose items were all closed before a time."""
        return self._db.column(_FINISHED_THREADS, quiet_since, closed_before)

    def add(self, letter: Letter, copy: Copy) -> Placement:
        """Store a letter in its thread, or one more copy of it."""
        envelope = letter.envelope
        row = self._row(envelope.message_id)
        placement = place(envelope, self._threads)
        self._threads.extend(placement.thread, envelope.sent_at)
        stored = self._table.get(row) or StoredLetter(letter=letter, copies=())
        others = _copies_without(stored, copy.source, copy.ref)
        if is_better_copy(letter, stored.letter):
            stored = replace(stored, letter=letter)
        stored = replace(stored, copies=(*others, copy))
        self._table.put(row, stored, thread=placement.thread, at=envelope.sent_at)
        self._refs.add(copy.source, copy.ref, row)
        return placement

    def rewrite(self, stored: StoredLetter) -> int:
        """Replace a letter that is stored already, and return its thread."""
        envelope = stored.letter.envelope
        row = self._row(envelope.message_id)
        thread = self._thread_of(row)
        self._table.put(row, stored, thread=thread, at=envelope.sent_at)
        return thread

    def delete(self, message_id: str) -> int:
        """Delete a letter that is stored, and return its thread. Its refs stay."""
        row = self._row(message_id)
        thread = self._thread_of(row)
        self.unindex(message_id)
        self._table.delete("id = ?", row)
        return thread

    def unindex(self, message_id: str) -> None:
        """Delete the hashes of a letter's people and subject."""
        for table in _INDEXES:
            self._db.execute(f"DELETE FROM {table} WHERE letter = ?", self._row(message_id))

    def remove_copy(self, source: str, ref: str, *, erase: bool = False) -> int | None:
        """Note that a source no longer holds a letter, and return the thread that changed.

        With `erase`, the letter goes with its last copy.
        """
        row = self._refs.remove(source, ref)
        if row is None:
            return None
        stored = self._table.get(row)
        if stored is None:
            return None
        copies = _copies_without(stored, source, ref)
        if erase and not copies:
            return self.delete(stored.letter.envelope.message_id)
        return self.rewrite(replace(stored, copies=copies))

    def erase_threads(self, threads: Iterable[int]) -> None:
        """Delete threads with their items. The refs stay, so that the mail is not read again."""
        for thread in threads:
            for table in _INDEXES:
                letters = "SELECT id FROM letters WHERE thread = ?"
                self._db.execute(f"DELETE FROM {table} WHERE letter IN ({letters})", thread)
            for table in ("letters", "links", "items"):
                self._db.execute(f"DELETE FROM {table} WHERE thread = ?", thread)
            self._db.execute("DELETE FROM threads WHERE id = ?", thread)

    def _row(self, message_id: str) -> str:
        return self._db.blind("letter", message_id)

    def _thread_of(self, row: str) -> int:
        return int(self._db.value("SELECT thread FROM letters WHERE id = ?", row))


def _copies_without(stored: StoredLetter, source: str, ref: str) -> tuple[Copy, ...]:
    return tuple(copy for copy in stored.copies if (copy.source, copy.ref) != (source, ref))
