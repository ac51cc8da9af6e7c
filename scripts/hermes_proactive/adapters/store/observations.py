"""What the sources showed: letters in their threads, events, and how each source is doing."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store.database import Database, Table, moment
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.observations import Booking, Copy, StoredLetter


class Refs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, source: str) -> set[str]:
        return {ref for (ref,) in self._db.execute("SELECT ref FROM refs WHERE source = ?", source)}

    def add(self, source: str, ref: str, letter: str | None = None) -> None:
        self._db.execute(
            "INSERT INTO refs VALUES (?, ?, ?) ON CONFLICT (source, ref) "
            "DO UPDATE SET letter = coalesce(excluded.letter, letter)",
            source,
            ref,
            letter,
        )

    def remove(self, source: str, ref: str) -> str | None:
        """Returns the row of the letter that it stood for."""
        letter: str | None = self._db.value(
            "SELECT letter FROM refs WHERE source = ? AND ref = ?", source, ref
        )
        self._db.execute("DELETE FROM refs WHERE source = ? AND ref = ?", source, ref)
        return letter


class Letters:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._refs = Refs(database)
        self.table = Table(database, "letters", StoredLetter)

    def _row(self, message_id: str) -> str:
        return self._db.blind("letter", message_id)

    def get(self, message_id: str) -> StoredLetter | None:
        return self.table.get(self._row(message_id))

    def in_thread(self, thread: int) -> list[StoredLetter]:
        return self.table.select("thread = ? ORDER BY +at", thread)

    def since(self, since: datetime) -> list[StoredLetter]:
        return self.table.select("at >= ? ORDER BY at", since)

    def all(self) -> list[StoredLetter]:
        return self.table.select("1")

    def latest(self, count: int) -> list[StoredLetter]:
        return self.table.select("1 ORDER BY at DESC LIMIT ?", count)

    def last_position(self) -> int:
        return self._db.value("SELECT max(rowid) FROM letters") or 0

    def added_after(self, position: int, or_sent_after: datetime | None) -> list[StoredLetter]:
        since = or_sent_after or float("inf")
        return self.table.select("rowid > ? OR at > ? ORDER BY +at", position, since)

    def next_sent_at(self, thread: int | None, after: datetime) -> datetime | None:
        sent = self._db.value(
            "SELECT min(at) FROM letters WHERE thread = ? AND at > ?", thread, after
        )
        return moment(sent) if sent else None

    def threads_since(self, since: datetime) -> list[int]:
        return [
            row for (row,) in self._db.execute("SELECT id FROM threads WHERE last_at >= ?", since)
        ]

    def add(self, letter: Letter, copy: Copy) -> tuple[int, list[int]]:
        """Returns its thread, and the threads that it showed to be the same one and that no longer exist."""
        envelope = letter.envelope
        row, at = self._row(envelope.message_id), envelope.sent_at.timestamp()
        thread, merged = self._join({row, *map(self._row, envelope.parents)}, at)
        kept = self.table.get(row) or StoredLetter(letter, ())
        others = tuple(
            old for old in kept.copies if (old.source, old.ref) != (copy.source, copy.ref)
        )
        self.table.put(row, replace(kept, copies=(*others, copy)), thread=thread, at=at)
        self._refs.add(copy.source, copy.ref, row)
        return thread, merged

    def _join(self, rows: set[str], at: float) -> tuple[int, list[int]]:
        execute = self._db.execute
        linked = {row: self._db.value("SELECT thread FROM links WHERE id = ?", row) for row in rows}
        thread, *merged = sorted({found for found in linked.values() if found}) or [
            execute("INSERT INTO threads (last_at) VALUES (?)", at).lastrowid
        ]
        for other in merged:
            at = max(at, self._db.value("SELECT last_at FROM threads WHERE id = ?", other))
            execute("UPDATE links SET thread = ? WHERE thread = ?", thread, other)
            execute("UPDATE letters SET thread = ? WHERE thread = ?", thread, other)
            execute("DELETE FROM threads WHERE id = ?", other)
        execute("UPDATE threads SET last_at = ? WHERE id = ? AND last_at < ?", at, thread, at)
        for row in (row for row, found in linked.items() if not found):
            execute("INSERT INTO links VALUES (?, ?)", row, thread)
        return thread, merged

    def remove_copy(self, source: str, ref: str, *, erase: bool = False) -> int | None:
        """Returns the thread that changed. With `erase`, a letter goes with its last copy."""
        row = self._refs.remove(source, ref)
        if row is None or (kept := self.table.get(row)) is None:
            return None
        thread: int = self._db.value("SELECT thread FROM letters WHERE id = ?", row)
        copies = tuple(copy for copy in kept.copies if (copy.source, copy.ref) != (source, ref))
        if erase and not copies:
            self.table.delete("id = ?", row)
        else:
            self.table.put(
                row, replace(kept, copies=copies), thread=thread, at=kept.letter.envelope.sent_at
            )
        return thread

    def erase_threads(self, threads: Iterable[int]) -> None:
        """Their items go too. The refs stay, so that the mail is not read again."""
        for thread in threads:
            for table in ("letters", "links", "items"):
                self._db.execute(f"DELETE FROM {table} WHERE thread = ?", thread)
            self._db.execute("DELETE FROM threads WHERE id = ?", thread)


class Events:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.table = Table(database, "events", Booking)

    def get(self, source: str, ref: str) -> Booking | None:
        return self.table.get(f"{source}:{ref}")

    def put(self, booking: Booking) -> None:
        event = booking.event
        meeting = self._db.blind("meeting", f"{event.uid}\0{event.occurrence}")
        row = f"{booking.source}:{booking.ref}"
        self.table.put(row, booking, source=booking.source, meeting=meeting, ends=event.end)

    def remove(self, source: str, ref: str) -> None:
        self.table.delete("id = ?", f"{source}:{ref}")

    def remove_source(self, source: str) -> None:
        self.table.delete("source = ?", source)

    def sum_of_ends(self) -> float:
        return float(self._db.value("SELECT total(ends) FROM events"))

    def copies(self, uid: str, occurrence: str) -> list[Booking]:
        return self.table.select(
            "meeting = ? ORDER BY id", self._db.blind("meeting", f"{uid}\0{occurrence}")
        )

    def ending_after(self, moment: datetime) -> list[Booking]:
        return self.table.select("ends > ? ORDER BY id", moment)
