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

from hermes_proactive.adapters.store.cipher import Cipher
from hermes_proactive.adapters.store.database import Database, connect, read_binding
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.model.errors import Problem

FORMAT = 1
MAX_BYTES = 4_000_000_000


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An owner-only folder on the same disk."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".scratch-") as folder:
        yield Path(folder)


def copy_database(source: Path, target: Path) -> None:
    """A consistent copy, taken while jobs run; into a live store, one transaction."""
    target.touch(mode=0o600)
    with closing(connect(source)) as reader, closing(connect(target)) as writer:
        reader.backup(writer)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_backup(store: Path, target: Path, now: datetime) -> None:
    """A zip of `store.db`, still encrypted, and `manifest.json`. Needs no key."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_beside(target) as folder:
        copy, packed = folder / "store.db", folder / "backup"
        copy_database(store, copy)
        with closing(
            connect(copy)
        ) as connection:  # a damaged store must not push out the last good backup
            if (verdict := connection.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        manifest = {
            "format": FORMAT,
            "at": now.isoformat(),
            **asdict(read_binding(copy)),
            "sha256": _checksum(copy),
        }
        packed.touch(mode=0o600)
        with packed.open("r+b") as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr("manifest.json", json.dumps(manifest))
                archive.write(copy, "store.db")
            file.flush()
            os.fsync(file.fileno())
        packed.replace(target)


def unpack_backup(backup: Path, target: Path) -> datetime:
    """Write its store to `target`, and return when it was taken."""
    try:
        with zipfile.ZipFile(backup) as archive:
            if (
                archive.getinfo("store.db").file_size > MAX_BYTES
                or archive.getinfo("manifest.json").file_size > 9999
            ):
                raise ValueError("it is too large")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] > FORMAT:
                raise ValueError("a newer hermes-proactive wrote it")
            target.touch(mode=0o600)
            with archive.open("store.db") as packed, target.open("wb") as file:
                shutil.copyfileobj(packed, file)
        if _checksum(target) != manifest["sha256"]:
            raise ValueError("its checksum is wrong")
        return datetime.fromisoformat(manifest["at"])
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise Problem(
            "bad_backup", f"{backup} is not a whole backup: {error}.", "Nothing was changed."
        ) from error


def opened_rows(database: Database, table: str) -> Iterator[tuple[str | int, bytes]]:
    """Every row's id and plain JSON, a page at a time, so that rows may be changed along the way."""
    last = 0
    page = f"SELECT rowid, id, sealed FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 500"
    while rows := database.execute(page, last).fetchall():
        last = rows[-1][0]
        for _, row, sealed in rows:
            yield row, database.cipher.open(table, row, sealed)


def reseal(database: Database, cipher: Cipher) -> None:
    """All in one transaction. It also proves that every value opens."""
    with database.transaction():
        for table in SEALED_TABLES:
            for row, data in opened_rows(database, table):
                database.execute(
                    f"UPDATE {table} SET sealed = ? WHERE id = ?",
                    cipher.seal(table, row, data),
                    row,
                )
        index_key = database.cipher.open("meta", "index_key", database.meta("index_key"))
        database.set_meta("index_key", cipher.seal("meta", "index_key", index_key))
    database.cipher = cipher


def scrub(database: Database) -> None:
    """Leave nothing deleted in free pages or the write-ahead log."""
    database.execute("VACUUM")
    if database.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise Problem(
            "store_locked", "Another program has the store open.", "Close it and run this again."
        )
