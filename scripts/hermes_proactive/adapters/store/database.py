"""One profile's SQLite file: whose it is, how it is opened, and its transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.cipher import Cipher, Keys, blind, key_version, new_key
from hermes_proactive.adapters.store.migrations import current_format, format_of, migrate
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.values import frozen

Param = str | int | float | bytes | datetime | None
StoreError = sqlite3.Error  # `store_problems` words it for the owner

BUSY_SECONDS = 20
_CACHED_HASHES = 1024
_LOCKED = ("SQLITE_BUSY", "SQLITE_LOCKED")
_UNWRITABLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")


@frozen
class Binding:
    """Whose store this is. Readable without the key."""

    profile: str  # random, and for life
    home: str
    secrets: str  # "keyring", or an absolute folder
    version: int = 0  # the store's format

    @property
    def is_outdated(self) -> bool:
        return self.version < current_format()

    def belongs_in(self, root: Path) -> bool:
        """Whether the store was made for the Hermes profile in that folder."""
        return Path(self.home) == root.resolve()


def moment(seconds: float) -> datetime:
    """A time as it is read from a column."""
    return datetime.fromtimestamp(seconds, UTC)


def _as_column(value: Param) -> Param:
    if isinstance(value, datetime):
        return value.timestamp()
    return value


def placeholders(count: int) -> str:
    """The question marks for a list of parameters: `?, ?, ?` for three."""
    return ", ".join("?" * count)


@contextmanager
def store_problems() -> Iterator[None]:
    """Turn SQLite's errors into problems that the owner can act on."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", None) or ""
        if name.startswith(_LOCKED):
            raise Problem("store_locked") from error
        if name.startswith(_UNWRITABLE):
            raise Problem("store_unwritable", error=str(error)) from error
        raise Problem("store_damaged", error=str(error)) from error


def connect(path: Path) -> sqlite3.Connection:
    """Open a file that exists. A missing one is never created."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)


def read_binding(path: Path) -> Binding:
    """Whose store a file is. One from a newer release is refused."""
    if not path.exists():
        raise Problem("not_set_up", folder=path.parent)
    with store_problems(), closing(connect(path)) as connection:
        version = format_of(connection)
        if version > current_format():
            raise Problem("newer_store", version=version)
        meta = dict(connection.execute("SELECT name, value FROM meta"))
    try:
        return Binding(
            profile=meta["profile"],
            home=meta["home"],
            secrets=meta["secrets"],
            version=version,
        )
    except KeyError as error:
        raise Problem("store_damaged-unbound") from error


def create_database(path: Path, binding: Binding, keys: Keys) -> None:
    """Make an empty store. The file appears whole or not at all."""
    scratch = path.with_suffix(".new")
    scratch.unlink(missing_ok=True)
    scratch.touch(mode=0o600)
    cipher = Cipher(binding.profile, keys)
    meta = {
        "profile": binding.profile,
        "home": binding.home,
        "secrets": binding.secrets,
        # Wrapped rather than derived, so that a new store key leaves every look-up as it is.
        "index_key": cipher.seal("meta", "index_key", new_key()),
    }
    with closing(connect(scratch)) as connection:
        connection.execute("BEGIN")
        migrate(connection, cipher)
        connection.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")
    scratch.replace(path)


class Database:
    """An open store, in the current format. `execute` and `value` are for this package alone."""

    blind: Callable[[str, str], str]  # the keyed hash of a purpose and a value

    def __init__(self, path: Path, binding: Binding, keys: Keys) -> None:
        self.binding = binding
        self.cipher = Cipher(binding.profile, keys)
        self.connection = connect(path)
        try:
            self._prepare()
        except BaseException:
            self.connection.close()
            raise

    def _prepare(self) -> None:
        keyed_hash = partial(blind, self._index_key())
        self.blind = lru_cache(_CACHED_HASHES)(keyed_hash)
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA secure_delete = ON")
        self.execute("PRAGMA synchronous = FULL")  # a claim must outlive a power cut
        if self.binding.is_outdated:
            with self.transaction():
                migrate(self.connection, self.cipher)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all changes or none. It holds the write lock, so it never spans a network call.

        An inner transaction joins the outer one.
        """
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

    @contextmanager
    def read_only(self) -> Iterator[None]:
        """See the store as it is at one moment, without holding up a job. A write fails."""
        self.execute("PRAGMA query_only = ON")
        self.execute("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()
            self.execute("PRAGMA query_only = OFF")

    def skip_disk_flushes(self) -> None:
        """Trade safety in a power cut for speed. Only for a store that is thrown away."""
        self.execute("PRAGMA synchronous = OFF")

    def keep_others_out(self) -> None:
        """Hold the file's lock from now on, which spares each statement some system calls."""
        self.execute("PRAGMA locking_mode = EXCLUSIVE")

    def execute(self, sql: str, *params: Param) -> sqlite3.Cursor:
        return self.connection.execute(sql, [_as_column(param) for param in params])

    def value(self, sql: str, *params: Param) -> Any:
        """The first column of the first row, or None if there is no row."""
        row = self.execute(sql, *params).fetchone()
        if row is None:
            return None
        return row[0]

    def column(self, sql: str, *params: Param) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.execute(sql, *params)]

    def bind(self, binding: Binding) -> None:
        """Record whose store this is. For another profile id, reseal the store first."""
        with self.transaction():
            self._set_meta("profile", binding.profile)
            self._set_meta("home", binding.home)
            self._set_meta("secrets", binding.secrets)
        self.binding = binding

    def oldest_key_in_use(self) -> int:
        """The version of the key that the whole store was last sealed with."""
        return key_version(self._meta("index_key"))

    def wrap_index_key(self, cipher: Cipher) -> None:
        """Seal the key of the look-ups with another cipher."""
        self._set_meta("index_key", cipher.seal("meta", "index_key", self._index_key()))

    def _index_key(self) -> bytes:
        try:
            return self.cipher.open("meta", "index_key", self._meta("index_key"))
        except Problem as error:
            raise Problem("wrong_key", place=self.binding.secrets) from error

    def _meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def _set_meta(self, name: str, value: Param) -> None:
        self.execute("UPDATE meta SET value = ? WHERE name = ?", value, name)
