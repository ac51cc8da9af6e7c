"""Whole copies of a store: backups, and sealing every value under another key."""

import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.cipher import Cipher, RowId
from hermes_proactive.adapters.store.database import Database, connect, read_binding
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.adapters.store.rewriter import open_rows
from hermes_proactive.model.errors import Problem

BACKUP_FORMAT = 1
_STORE = "store.db"
_MANIFEST = "manifest.json"
_LARGEST_BYTES = {_STORE: 4_000_000_000, _MANIFEST: 9999}

# What zipfile and json raise for a file that was cut short, changed or made by something else.
_NOT_A_BACKUP = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A temporary, owner-only folder on the same disk as `path`."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".scratch-") as folder:
        yield Path(folder)


def copy_database(source: Path, target: Path) -> None:
    """Make a consistent copy, even while jobs run. A live target changes in one transaction."""
    target.touch(mode=0o600)
    with closing(connect(source)) as reader, closing(connect(target)) as writer:
        reader.backup(writer)


def write_backup(store: Path, target: Path, now: datetime) -> None:
    """Write a zip of the store, still encrypted, and a manifest. This needs no key."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_beside(target) as folder:
        copy = folder / _STORE
        copy_database(store, copy)
        _refuse_if_damaged(copy)
        packed = folder / "backup"
        _pack(copy, packed, now)
        packed.replace(target)


def _refuse_if_damaged(store: Path) -> None:
    """A damaged store must not push out the last good backup."""
    with closing(connect(store)) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _pack(store: Path, target: Path, now: datetime) -> None:
    manifest = {
        "format": BACKUP_FORMAT,
        "at": now.isoformat(),
        **asdict(read_binding(store)),
        "sha256": _checksum(store),
    }
    target.touch(mode=0o600)
    with target.open("r+b") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest))
            archive.write(store, _STORE)
        file.flush()
        os.fsync(file.fileno())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unpack_backup(backup: Path, target: Path) -> datetime:
    """Write a backup's store to `target`, and return when it was taken."""
    try:
        return _unpack(backup, target)
    except _NOT_A_BACKUP as error:
        raise Problem("bad_backup", path=backup, error=str(error)) from error


def _unpack(backup: Path, target: Path) -> datetime:
    with zipfile.ZipFile(backup) as archive:
        for name, largest in _LARGEST_BYTES.items():
            if archive.getinfo(name).file_size > largest:
                raise Problem("bad_backup-large", path=backup)
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > BACKUP_FORMAT:
            raise Problem("bad_backup-newer", path=backup)
        target.touch(mode=0o600)
        with archive.open(_STORE) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)
    if _checksum(target) != manifest["sha256"]:
        raise Problem("bad_backup-checksum", path=backup)
    return datetime.fromisoformat(manifest["at"])


def opened_rows(database: Database, table: str) -> Iterator[tuple[RowId, bytes]]:
    """The id and the plain JSON of every row of a table."""
    return open_rows(database.connection, database.cipher, table)


def reseal(database: Database, cipher: Cipher) -> None:
    """Seal everything with another cipher, in one transaction. This proves that it all opens."""
    with database.transaction():
        for table in SEALED_TABLES:
            for row, data in opened_rows(database, table):
                sealed = cipher.seal(table, row, data)
                database.execute(f"UPDATE {table} SET sealed = ? WHERE id = ?", sealed, row)
        database.wrap_index_key(cipher)
    database.cipher = cipher


def scrub(database: Database) -> None:
    """Leave nothing that was deleted in free pages or the write-ahead log."""
    database.execute("VACUUM")
    is_blocked = database.value("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_blocked:
        raise Problem("store_locked-open")
