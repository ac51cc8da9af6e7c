"""The store's index of threads. `rules/situations/threading.py` decides what goes into it."""

from datetime import datetime, timedelta

from hermes_proactive.adapters.store.database import Database, moment
from hermes_proactive.rules.situations.threading import Heading

_UNDER_HEADING = """
SELECT thread, is_orphan FROM headings JOIN links ON links.id = headings.letter WHERE key = ?"""


class StoredThreadIndex:
    """A `ThreadIndex` over the tables `links`, `threads` and `headings`.

    `links` gives the thread of every Message-ID that was seen or referred to, so two replies meet
    even when the mail that they answer was never read.
    """

    def __init__(self, database: Database) -> None:
        self._db = database

    def thread_of(self, message_id: str) -> int | None:
        sql = "SELECT thread FROM links WHERE id = ?"
        thread: int | None = self._db.value(sql, self._row(message_id))
        return thread

    def new_thread(self, sent_at: datetime) -> int:
        self._db.execute("INSERT INTO threads (last_at) VALUES (?)", sent_at)
        return int(self._db.value("SELECT last_insert_rowid()"))

    def link(self, message_id: str, thread: int) -> None:
        self._db.execute("INSERT INTO links VALUES (?, ?)", self._row(message_id), thread)

    def merge(self, thread: int, into: int) -> None:
        last_at = self._db.value("SELECT last_at FROM threads WHERE id = ?", thread)
        self.extend(into, moment(last_at))
        self._db.execute("UPDATE links SET thread = ? WHERE thread = ?", into, thread)
        self._db.execute("UPDATE letters SET thread = ? WHERE thread = ?", into, thread)
        self._db.execute("DELETE FROM threads WHERE id = ?", thread)

    def note_heading(self, key: str, heading: Heading) -> None:
        sql = "INSERT OR REPLACE INTO headings VALUES (?, ?, ?, ?)"
        letter = self._row(heading.message_id)
        self._db.execute(sql, letter, self._key(key), heading.sent_at, heading.is_orphan)

    def thread_before(self, key: str, moment: datetime, window: timedelta) -> int | None:
        sql = f"{_UNDER_HEADING} AND at < ? AND at >= ? ORDER BY at DESC LIMIT 1"
        thread: int | None = self._db.value(sql, self._key(key), moment, moment - window)
        return thread

    def orphan_after(self, key: str, moment: datetime, window: timedelta) -> int | None:
        sql = f"{_UNDER_HEADING} AND at > ? AND at <= ? ORDER BY at LIMIT 1"
        for thread, is_orphan in self._db.execute(sql, self._key(key), moment, moment + window):
            if is_orphan:
                return int(thread)
        return None

    def extend(self, thread: int, sent_at: datetime) -> None:
        """Note that a thread has mail as late as `sent_at`."""
        sql = "UPDATE threads SET last_at = ? WHERE id = ? AND last_at < ?"
        self._db.execute(sql, sent_at, thread, sent_at)

    def _row(self, message_id: str) -> str:
        return self._db.blind("letter", message_id)

    def _key(self, key: str) -> str:
        return self._db.blind("heading", key)
