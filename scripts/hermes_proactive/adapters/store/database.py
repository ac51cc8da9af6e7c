"""One profile's SQLite file: who may open it, transactions, and encrypted rows."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Generic

from pydantic import TypeAdapter

from hermes_proactive.adapters.store import migrations
from hermes_proactive.adapters.store.cipher import Cipher, Keys, blind, new_key
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.values import T, frozen

Param = str | int | float | bytes | datetime | None
BUSY_SECONDS = 20
StoreError = sqlite3.Error  # `store_problem` words it for the owner


@frozen
class Binding:
    """Whose store this is. Readable without the key."""

    profile: str  # random, and for life
    home: str
    secrets: str  # "keyring", or an absolute folder
    version: int = 0

    @property
    def is_outdated(self) -> bool:
        return self.version < len(migrations.MIGRATIONS)

    def belongs_in(self, root: Path) -> bool:
        return Path(self.home) == root.resolve()


@contextmanager
def store_problems() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise store_problem(error) from error


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def store_problem(error: sqlite3.Error) -> Problem:
    name = getattr(error, "sqlite_errorname", None) or ""
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Problem(
            "store_locked",
            "Another program is holding the store.",
            "Close it, or try again in a minute.",
        )
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return Problem(
            "store_unwritable",
            f"The store cannot be written ({error}).",
            "Check the disk's free space.",
        )
    return Problem(
        "store_damaged",
        f"The store is damaged ({error}).",
        "Go back to a backup: hermes-proactive restore FILE",
    )


def connect(path: Path) -> sqlite3.Connection:
    """Never creates the file."""
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=BUSY_SECONDS, isolation_level=None
    )


def read_binding(path: Path) -> Binding:
    if not path.exists():
        raise Problem(
            "not_set_up", f"There is no store in {path.parent}.", "Run: hermes-proactive setup"
        )
    try:
        with closing(connect(path)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > len(migrations.MIGRATIONS):
                cause = (
                    f"The store has format {version}, from a newer hermes-proactive than this one."
                )
                raise Problem(
                    "newer_store", cause, "Update the skill. The store was left untouched."
                )
            meta = dict(connection.execute("SELECT name, value FROM meta"))
            return Binding(meta["profile"], meta["home"], meta["secrets"], version)
    except sqlite3.Error as error:
        raise store_problem(error) from error
    except KeyError as error:
        raise store_problem(sqlite3.DatabaseError("it does not say whose it is")) from error


def _migrate(connection: sqlite3.Connection) -> None:
    """Inside a transaction, so that of two jobs starting together one migrates and the other finds it done."""
    done = connection.execute("PRAGMA user_version").fetchone()[0]
    for number, script in enumerate(migrations.MIGRATIONS[done:], done + 1):
        for statement in script.split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")


def create_database(path: Path, binding: Binding, keys: Keys) -> None:
    """The file appears whole or not at all."""
    scratch = path.with_suffix(".new")
    scratch.unlink(missing_ok=True)
    scratch.touch(mode=0o600)
    # The index key is wrapped rather than derived, so that a new store key leaves every look-up as it is.
    index_key = Cipher(binding.profile, keys).seal("meta", "index_key", new_key())
    meta = {
        "profile": binding.profile,
        "home": binding.home,
        "secrets": binding.secrets,
        "index_key": index_key,
    }
    with closing(connect(scratch)) as connection:
        connection.execute("BEGIN")
        _migrate(connection)
        connection.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")
    scratch.replace(path)


class Database:
    def __init__(self, path: Path, binding: Binding, keys: Keys) -> None:
        self.binding = binding
        self.cipher = Cipher(binding.profile, keys)
        self.connection = connect(path)
        try:
            self.blind: Callable[[str, str], str] = lru_cache(1024)(
                partial(blind, self._unwrap_index_key())
            )
            self.execute("PRAGMA foreign_keys = ON")
            self.execute("PRAGMA secure_delete = ON")
            self.execute("PRAGMA synchronous = FULL")  # a claim must outlive a power cut
            if binding.version < len(migrations.MIGRATIONS):
                with self.transaction():
                    _migrate(self.connection)
        except BaseException:
            self.connection.close()
            raise

    def _unwrap_index_key(self) -> bytes:
        try:
            return self.cipher.open("meta", "index_key", self.meta("index_key"))
        except Problem as error:
            cause = f"The key in {self.binding.secrets} is not this store's. The store was left untouched."
            raise Problem(
                "wrong_key", cause, "Put the right key back, or run: hermes-proactive recover"
            ) from error

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once. An inner one joins the outer. Never spans a network call."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            self.connection.rollback()
            raise

    @contextmanager
    def savepoint(self, *, keep: bool) -> Iterator[None]:
        """A transaction, or a part of one, whose changes are taken back unless `keep` is set."""
        with self.transaction():
            self.execute("SAVEPOINT trial")
            yield
            if not keep:
                self.execute("ROLLBACK TO trial")
            self.execute("RELEASE trial")

    def skip_disk_flushes(self) -> None:
        """Trade safety in a power cut for speed. Only for a store that is thrown away."""
        self.execute("PRAGMA synchronous = OFF")

    def execute(self, sql: str, *params: Param) -> sqlite3.Cursor:
        """A moment is stored as seconds."""
        return self.connection.execute(
            sql, [one.timestamp() if isinstance(one, datetime) else one for one in params]
        )

    def value(self, sql: str, *params: Param) -> Any:
        row = self.execute(sql, *params).fetchone()
        return None if row is None else row[0]

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: Param) -> None:
        self.execute("UPDATE meta SET value = ? WHERE name = ?", value, name)


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Table(Generic[T]):
    """A table whose rows each hold one encrypted value. SQL fragments come from our code, values are parameters."""

    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self._db, self._name, self._kind = database, name, kind

    def next_id(self) -> int:
        """The id of the next row. Only inside a transaction."""
        return (
            int(self._db.value("SELECT seq FROM sqlite_sequence WHERE name = ?", self._name) or 0)
            + 1
        )

    def put(self, row: str | int, value: T, **columns: Param) -> None:
        sealed = self._db.cipher.seal(self._name, row, _adapter(self._kind).dump_json(value))
        names = ["sealed", *columns]
        self._db.execute(
            f"INSERT INTO {self._name} (id, {', '.join(names)}) VALUES (?{', ?' * len(names)}) "
            f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names)}",
            row,
            sealed,
            *columns.values(),
        )

    def select(self, where: str, *params: Param) -> list[T]:
        rows = self._db.execute(
            f"SELECT id, sealed FROM {self._name} WHERE {where}", *params
        ).fetchall()
        plain = (self._db.cipher.open(self._name, row, sealed) for row, sealed in rows)
        return [_adapter(self._kind).validate_json(data) for data in plain]

    def first(self, where: str, *params: Param) -> T | None:
        return next(iter(self.select(f"{where} LIMIT 1", *params)), None)

    def get(self, row: str | int) -> T | None:
        return self.first("id = ?", row)

    def delete(self, where: str, *params: Param) -> None:
        self._db.execute(f"DELETE FROM {self._name} WHERE {where}", *params)
