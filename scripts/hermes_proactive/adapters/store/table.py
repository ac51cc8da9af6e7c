"""A table whose rows each hold one encrypted value of a known type."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Generic

from pydantic import TypeAdapter

from hermes_proactive.adapters.store.cipher import RowId
from hermes_proactive.adapters.store.database import Database, Param, placeholders
from hermes_proactive.adapters.store.rewriter import open_rows
from hermes_proactive.model.values import T

_json_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Table(Generic[T]):
    """Seals and opens values. Conditions are SQL from this package; values are parameters."""

    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self._db = database
        self._name = name
        self._kind = kind

    def next_id(self) -> int:
        """The id of the next row. Only inside a transaction."""
        last = self._db.value("SELECT seq FROM sqlite_sequence WHERE name = ?", self._name)
        return int(last or 0) + 1

    def put(self, row: RowId, value: T, **columns: Param) -> None:
        """Add or replace a row. `columns` are stored in the clear."""
        data = _json_adapter(self._kind).dump_json(value)
        columns["sealed"] = self._db.cipher.seal(self._name, row, data)
        names = ", ".join(columns)
        updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
        sql = (
            f"INSERT INTO {self._name} (id, {names}) VALUES (?, {placeholders(len(columns))}) "
            f"ON CONFLICT (id) DO UPDATE SET {updates}"
        )
        self._db.execute(sql, row, *columns.values())

    def select(self, where: str, *params: Param) -> list[T]:
        sql = f"SELECT id, sealed FROM {self._name} WHERE {where}"
        values = []
        for row, sealed in self._db.execute(sql, *params).fetchall():
            data = self._db.cipher.open(self._name, row, sealed)
            values.append(self._parse(data))
        return values

    def first(self, where: str, *params: Param) -> T | None:
        values = self.select(f"{where} LIMIT 1", *params)
        if not values:
            return None
        return values[0]

    def get(self, row: RowId) -> T | None:
        return self.first("id = ?", row)

    def walk(self, where: str, *params: str) -> Iterator[tuple[RowId, T]]:
        """Ids and values, without holding them all. Rows may be changed along the way."""
        rows = open_rows(self._db.connection, self._db.cipher, self._name, where, params)
        for row, data in rows:
            yield row, self._parse(data)

    def delete(self, where: str, *params: Param) -> None:
        self._db.execute(f"DELETE FROM {self._name} WHERE {where}", *params)

    def _parse(self, data: bytes) -> T:
        value: T = _json_adapter(self._kind).validate_json(data)
        return value
