"""Moving to another machine: one file under a passphrase, with no key or token in it.

The file is a magic line, a salt, and one AES-GCM value: a zip of the store, the settings and the template overrides.
The store inside is sealed with the same key, which scrypt makes from the passphrase.
"""

import io
import os
import unicodedata
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from hermes_proactive.adapters.config_file import render_settings
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.adapters.profile import Place, key_folder, new_binding, read_keys
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.cipher import Cipher, Keys
from hermes_proactive.adapters.store.copies import copy_database, reseal, scratch_beside, scrub
from hermes_proactive.adapters.store.database import read_binding
from hermes_proactive.app.care.backups import bring_forward
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home

MAGIC = b"hermes-proactive export 1\n"
MAX_BYTES = 2_000_000_000
SHORTEST_PASSPHRASE = 10


def _keys(passphrase: str, salt: bytes) -> Keys:
    return {
        1: Scrypt(salt, 32, 2**17, 8, 1).derive(unicodedata.normalize("NFKC", passphrase).encode())
    }


def export(runtime: Runtime, target: Path, passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Problem(
            "weak_passphrase", f"The passphrase needs at least {SHORTEST_PASSPHRASE} characters."
        )
    home, binding, salt, packed = runtime.home, runtime.store.binding, os.urandom(16), io.BytesIO()
    keys = _keys(passphrase, salt)
    with scratch_beside(home.store) as folder, zipfile.ZipFile(packed, "w") as archive:
        copy_database(home.store, folder / "store.db")
        with closing(Store(folder / "store.db", binding, read_keys(binding))) as copy:
            reseal(copy, Cipher(binding.profile, keys))
            scrub(copy)
        archive.write(folder / "store.db", "store.db")
        archive.writestr("at", runtime.clock().isoformat())
        archive.writestr("config.json", render_settings(runtime.settings))
        for path in filter(Path.is_file, home.templates.rglob("*")):
            archive.writestr(path.relative_to(home.state).as_posix(), path.read_bytes())
    write_private(
        target, MAGIC + salt + Cipher("export", keys).seal("archive", 0, packed.getvalue())
    )


def _open(source: Path, passphrase: str) -> tuple[zipfile.ZipFile, Keys]:
    with source.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC or source.stat().st_size > MAX_BYTES:
            raise Problem("bad_export", f"{source} is not an export that this version can read.")
        keys = _keys(passphrase, file.read(16))
        try:
            return zipfile.ZipFile(
                io.BytesIO(Cipher("export", keys).open("archive", 0, file.read()))
            ), keys
        except Problem as error:
            raise Problem(
                "bad_passphrase", "The passphrase is wrong, or the file is damaged."
            ) from error


def import_(home: Home, source: Path, passphrase: str, place: Place | None, now: datetime) -> None:
    """The profile gets a key of its own and starts in shadow, so that two machines never both speak."""
    if home.store.exists():
        raise Problem(
            "already_set_up",
            "This profile has a store already.",
            "To replace it, first run: purge --yes",
        )
    archive, keys = _open(source, passphrase)
    home.create()
    with archive, scratch_beside(home.store) as folder:
        copy = folder / "store.db"
        write_private(copy, archive.read("store.db"))
        with closing(Store(copy, read_binding(copy), keys)) as store:
            binding, keys = new_binding(home, place, key_folder(home))
            reseal(store, Cipher(binding.profile, keys))
            for name in ("profile", "home", "secrets"):
                store.set_meta(name, getattr(binding, name))
            bring_forward(store, datetime.fromisoformat(archive.read("at").decode()), now, now)
            store.mode = replace(store.mode, active=False)
            scrub(store)
        write_private(home.config, archive.read("config.json"))
        archive.extractall(
            home.state, [name for name in archive.namelist() if name.startswith("templates/")]
        )
        copy.replace(home.store)
