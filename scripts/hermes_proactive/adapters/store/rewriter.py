"""Work on sealed rows without knowing their types, as a migration must."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hermes_proactive.adapters.cipher import Cipher, RowId

_PAGE_ROWS = 500

# Takes a row's value as plain JSON, and returns its new value, or None to delete the row.
Rewrite = Callable[[Any], Any]


def open_rows(
    connection: sqlite3.Connection,
    cipher: Cipher,
    table: str,
    where: str = "1",
    params: Sequence[object] = (),
) -> Iterator[tuple[RowId, bytes]]:
    """Each row's id and JSON. Pages are read whole, so rows may be changed along the way."""
    sql = (
        f"SELECT rowid, id, sealed FROM {table} WHERE rowid > ? AND ({where}) "
        f"ORDER BY rowid LIMIT {_PAGE_ROWS}"
    )
    position = 0
    while True:
        page = connection.execute(sql, (position, *params)).fetchall()
        if not page:
            return
        for _, row, sealed in page:
            yield row, cipher.open(table, row, sealed)
        position = page[-1][0]


class Rewriter:
    """What a migration is given. All that it does is part of the migration's transaction."""

    def __init__(self, connection: sqlite3.Connection, cipher: Cipher) -> None:
        self._connection = connection
        self._cipher = cipher

    def execute(self, script: str) -> None:
        """Run SQL statements that are separated by semicolons."""
        for statement in script.split(";"):
            self._connection.execute(statement)

    def rewrite(self, table: str, change: Rewrite, where: str = "1", *params: object) -> None:
        """Pass the value of each matching row through `change`. Clear columns stay as they are."""
        for row, data in open_rows(self._connection, self._cipher, table, where, params):
            value = change(json.loads(data))
            if value is None:
                self._connection.execute(f"DELETE FROM {table} WHERE id = ?", (row,))
            else:
                self._replace(table, row, value)

    def rewrite_shelf(self, name: str, change: Rewrite) -> None:
        """Pass each value on a shelf, which is given by its stored name, through `change`."""
        self.rewrite("records", change, "shelf = ?", name)

    def _replace(self, table: str, row: RowId, value: object) -> None:
        data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
        sealed = self._cipher.seal(table, row, data)
        self._connection.execute(f"UPDATE {table} SET sealed = ? WHERE id = ?", (sealed, row))
