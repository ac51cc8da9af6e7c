"""Find rows that no longer open, and mend those that can be had again.

It works on the bare file and on plain JSON, so it can run before an old store is migrated.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from hermes_proactive.adapters.cipher import Cipher, RowId
from hermes_proactive.adapters.store.database import connect
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.adapters.store.rewriter import Rewriter
from hermes_proactive.model.errors import Problem

# Shelves that are filled again by themselves, or hold only history. By their stored names.
_DISPENSABLE_SHELVES = frozenset(
    {"health", "unreadable", "unreadable_told", "rereading", "owner_stamp", "settings", "alias"}
    | {"answer", "undo", "model_call", "ledger", "habit", "dreamt", "tidied", "clock", "gap"}
    | {"seen", "span", "day", "month", "turn"}
)
_LETTER_INDEXES = ("refs", "contacts", "headings")  # older formats lack the last two


class DamagedRow(NamedTuple):
    """Where a value is that does not open."""

    table: str
    id: RowId


def find_damage(path: Path, cipher: Cipher) -> list[DamagedRow]:
    """Open every value of a store."""
    with closing(connect(path)) as connection:
        return _Mender(connection, cipher).damaged_rows()


def mend(path: Path, cipher: Cipher) -> int:
    """Mend every damaged row, and return how many there were.

    If one cannot be had again, this raises `Problem` and changes nothing.
    """
    with closing(connect(path)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        mender = _Mender(connection, cipher)
        rows = mender.damaged_rows()
        for row in rows:
            mender.mend(row)
        mender.restart_sources()
        connection.execute("COMMIT")
    return len(rows)


class _Mender:
    def __init__(self, connection: sqlite3.Connection, cipher: Cipher) -> None:
        self._connection = connection
        self._cipher = cipher
        self._to_read_again: set[str] = set()  # source keys
        # Under a wrong key, every row would look damaged.
        (index_key,) = self._column("SELECT value FROM meta WHERE name = 'index_key'")
        if self._open("meta", "index_key", index_key) is None:
            (place,) = self._column("SELECT value FROM meta WHERE name = 'secrets'")
            raise Problem("wrong_key", place=place)

    def damaged_rows(self) -> list[DamagedRow]:
        damaged = []
        for table in SEALED_TABLES:
            sql = f"SELECT id, CAST(sealed AS BLOB) FROM {table}"
            for row, sealed in self._connection.execute(sql):
                if self._open(table, row, sealed) is None:
                    damaged.append(DamagedRow(table, row))
        return damaged

    def mend(self, damaged: DamagedRow) -> None:
        """An item is rewritten. Anything else is deleted, and read again if it has a source."""
        table, row = damaged
        if table == "items":
            self._rewrite_item(row)
            return
        if table == "letters":
            self._unknow_letter(row)
        elif table == "events":
            self._to_read_again.update(self._column("SELECT source FROM events WHERE id = ?", row))
        elif table == "outbox":
            sql = "DELETE FROM marks WHERE message = ? AND state = 'queued'"
            self._connection.execute(sql, (row,))
        elif table == "records":
            (shelf,) = self._column("SELECT shelf FROM records WHERE id = ?", row)
            if shelf.partition(":")[0] not in _DISPENSABLE_SHELVES:
                raise Problem("store_damaged-value", table=table)
        self._connection.execute(f"DELETE FROM {table} WHERE id = ?", (row,))

    def restart_sources(self) -> None:
        """Without a cursor, a source gives whatever the store does not know."""

        def restart(health: dict[str, Any]) -> dict[str, Any]:
            if health["key"] in self._to_read_again:
                health.update(cursor={}, complete=False)
            return health

        Rewriter(self._connection, self._cipher).rewrite_shelf("health", restart)

    def _unknow_letter(self, row: RowId) -> None:
        self._to_read_again.update(self._column("SELECT source FROM refs WHERE letter = ?", row))
        tables = self._column("SELECT name FROM sqlite_master")
        for table in _LETTER_INDEXES:
            if table in tables:
                self._connection.execute(f"DELETE FROM {table} WHERE letter = ?", (row,))

    def _rewrite_item(self, row: RowId) -> None:
        """Its last revision holds a copy, but for a number that has been released since."""
        sql = "SELECT id, sealed FROM revisions WHERE item = ? ORDER BY id DESC"
        last = self._connection.execute(sql, (row,)).fetchone()
        revision = last and self._open("revisions", *last)
        if not revision:
            raise Problem("store_damaged-value", table="items")
        item = json.loads(revision)["item"]
        (item["number"],) = self._column("SELECT number FROM items WHERE id = ?", row)
        sealed = self._cipher.seal("items", row, json.dumps(item).encode())
        self._connection.execute("UPDATE items SET sealed = ? WHERE id = ?", (sealed, row))

    def _open(self, table: str, row: RowId, sealed: bytes) -> bytes | None:
        try:
            return self._cipher.open(table, row, sealed)
        except Problem:
            return None

    def _column(self, sql: str, *params: RowId) -> list[Any]:
        return [found[0] for found in self._connection.execute(sql, params)]
