"""A shelf holds encrypted values of one kind. Its declaration says how they are treated."""

from collections.abc import Callable
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any, Generic

from hermes_proactive.adapters.store.database import Database, moment
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.values import T


class Privacy(Enum):
    """Whom the values on a shelf are about, which decides what `forget` does with them."""

    IMPERSONAL = auto()  # counters, times and keyed hashes
    OWNER = auto()  # the owner's own set-up, which stays whoever is forgotten
    PERSONAL = auto()  # may name anyone; a value that names a forgotten person is deleted


class Lifetime(Enum):
    """How long values live, where that is not a fixed span."""

    UNTIL_REMOVED = auto()  # the code that puts a value also replaces or deletes it
    HISTORY = auto()  # the setting `retention.history_days`


class Shelf(Generic[T]):
    """Values found by a key that is never stored, and ordered by a time that is.

    A shelf that holds a single value uses the empty key.
    """

    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self._db = database
        self._name = name
        self._table = Table(database, "records", kind)

    def get(self, key: str = "") -> T | None:
        return self._table.get(self._row(key))

    def put(self, key: str, value: T, at: datetime | None = None) -> None:
        """Add or replace a value. On a shelf whose values age, `at` starts its lifetime."""
        self._table.put(self._row(key), value, shelf=self._name, at=at or 0)

    def all(self, since: datetime | None = None) -> list[T]:
        """The values, oldest first."""
        return self._table.select("shelf = ? AND at >= ? ORDER BY at", self._name, since or 0)

    def latest(self) -> T | None:
        return self._table.first("shelf = ? ORDER BY at DESC", self._name)

    def first_time_after(self, limit: datetime | None) -> datetime | None:
        """The earliest time that a value was put with, of those after `limit`."""
        sql = "SELECT min(at) FROM records WHERE shelf = ? AND at > ?"
        seconds = self._db.value(sql, self._name, limit or 0)
        if seconds is None:
            return None
        return moment(seconds)

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM records WHERE shelf = ?", self._name))

    def delete(self, key: str = "") -> None:
        self._table.delete("id = ?", self._row(key))

    def clear(self, before: datetime | None = None) -> None:
        """Delete every value, or those older than `before`."""
        self._table.delete("shelf = ? AND at < ?", self._name, before or float("inf"))

    def clear_after(self, moment: datetime) -> None:
        self._table.delete("shelf = ? AND at > ?", self._name, moment)

    def _row(self, key: str) -> str:
        return self._db.blind(self._name, key)


class Declaration(Generic[T]):
    """What a shelf is called in the file, what it holds, about whom and for how long."""

    def __init__(
        self, name: str, kind: type[T], privacy: Privacy, lifetime: Lifetime | timedelta
    ) -> None:
        self.name = name
        self.kind = kind
        self.privacy = privacy
        self.lifetime = lifetime

    @property
    def pattern(self) -> str:
        """A glob for the stored names of the shelves that this declares."""
        return self.name

    def expired_before(self, now: datetime, history_limit: datetime) -> datetime | None:
        """The time before which values have outlived their lifetime. None if they do not age."""
        if isinstance(self.lifetime, timedelta):
            return now - self.lifetime
        if self.lifetime is Lifetime.HISTORY:
            return history_limit
        return None


class One(Declaration[T]):
    """Declares a shelf. Read as an attribute of a store, it is that store's shelf."""

    def __set_name__(self, owner: type[Any], attribute: str) -> None:
        self._attribute = attribute

    def __get__(self, database: Database, owner: type[Any] | None = None) -> Shelf[T]:
        shelf = Shelf(database, self.name, self.kind)
        setattr(database, self._attribute, shelf)  # kept, with the values that it has opened
        return shelf


class PerSource(Declaration[T]):
    """Declares a shelf for each source, which `store.NAME(source_key)` opens."""

    @property
    def pattern(self) -> str:
        return f"{self.name}:*"

    def __get__(
        self, database: Database, owner: type[Any] | None = None
    ) -> Callable[[str], Shelf[T]]:
        return lambda source: Shelf(database, f"{self.name}:{source}", self.kind)
