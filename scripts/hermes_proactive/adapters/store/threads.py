"""The store's index of threads. `rules/situations/threading.py` decides what goes into it."""

from datetime import datetime

from hermes_proactive.adapters.store.database import Database, moment


class StoredThreadIndex:
    """A `ThreadIndex` over the tables `links` and `threads`.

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

    def extend(self, thread: int, sent_at: datetime) -> None:
        """Note that a thread has mail as late as `sent_at`."""
        sql = "UPDATE threads SET last_at = ? WHERE id = ? AND last_at < ?"
        self._db.execute(sql, sent_at, thread, sent_at)

    def _row(self, message_id: str) -> str:
        return self._db.blind("letter", message_id)
