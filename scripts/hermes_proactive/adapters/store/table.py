"""A table whose rows each hold one encrypted value of a known type."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Generic

from pydantic import TypeAdapter

from hermes_proactive.adapters.cipher import RowId
from hermes_proactive.adapters.store.database import Database, Param, placeholders
from hermes_proactive.adapters.store.rewriter import open_rows
from hermes_proactive.model.values import T

_json_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


_MOST_REMEMBERED = 8192  # values of one table


@cache
def _upsert(table: str, *columns: str) -> str:
    """The statement that adds or replaces a row. Its parameters are the id and the columns."""
    names = ", ".join(columns)
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    return (
        f"INSERT INTO {table} (id, {names}) VALUES (?, {placeholders(len(columns))}) "
        f"ON CONFLICT (id) DO UPDATE SET {updates}"
    )


class Table(Generic[T]):
    """Seals and opens values. Conditions are SQL from this package; values are parameters.

    A row whose bytes are as they were last time is not opened again, so callers share a value
    and must not change it in place.
    """

    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self._db = database
        self._name = name
        self._kind = kind
        self._opened: dict[RowId, tuple[bytes, T]] = {}  # with the sealed bytes that held each

    def next_id(self) -> int:
        """The id of the next row. Only inside a transaction."""
        last = self._db.value("SELECT seq FROM sqlite_sequence WHERE name = ?", self._name)
        return int(last or 0) + 1

    def put(self, row: RowId, value: T, **columns: Param) -> None:
        """Add or replace a row. `columns` are stored in the clear."""
        data = _json_adapter(self._kind).dump_json(value)
        columns["sealed"] = self._db.cipher.seal(self._name, row, data)
        self._db.execute(_upsert(self._name, *columns), row, *columns.values())

    def select(self, where: str, *params: Param) -> list[T]:
        sql = f"SELECT id, sealed FROM {self._name} WHERE {where}"
        rows = self._db.execute(sql, *params).fetchall()
        return [self._open(row, sealed) for row, sealed in rows]

    def first(self, where: str, *params: Param) -> T | None:
        values = self.select(f"{where} LIMIT 1", *params)
        if not values:
            return None
        return values[0]

    def get(self, row: RowId) -> T | None:
        found = self._db.execute(f"SELECT sealed FROM {self._name} WHERE id = ?", row).fetchone()
        if found is None:
            return None
        return self._open(row, found[0])

    def walk(self, where: str, *params: str) -> Iterator[tuple[RowId, T]]:
        """Ids and values, without holding them all. Rows may be changed along the way."""
        rows = open_rows(self._db.connection, self._db.cipher, self._name, where, params)
        for row, data in rows:
            yield row, self._parse(data)

    def delete(self, where: str, *params: Param) -> None:
        self._db.execute(f"DELETE FROM {self._name} WHERE {where}", *params)

    def _open(self, row: RowId, sealed: bytes) -> T:
        known = self._opened.get(row)
        if known and known[0] == sealed:
            return known[1]
        value = self._parse(self._db.cipher.open(self._name, row, sealed))
        if known or len(self._opened) < _MOST_REMEMBERED:
            self._opened[row] = (sealed, value)
        return value

    def _parse(self, data: bytes) -> T:
        value: T = _json_adapter(self._kind).validate_json(data)
        return value
