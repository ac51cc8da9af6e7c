"""Move a profile to another machine, as one file under a passphrase with no key or token in it.

The file is a magic line, a salt, and one AES-GCM value: a zip of the store, the settings and the
template overrides. The store inside is sealed with the same key, which scrypt makes from the
passphrase.
"""

import io
import os
import unicodedata
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from hermes_proactive.adapters.cipher import KEY_BYTES, Cipher, Keys
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.adapters.profile import Place, new_binding, read_keys
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.copies import copy_database, reseal, scratch_beside, scrub
from hermes_proactive.adapters.store.database import read_binding, store_problems
from hermes_proactive.app.care.backups import bring_forward
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.parsing import render_settings

MAGIC = b"hermes-proactive export 1\n"
MAX_BYTES = 2_000_000_000
SHORTEST_PASSPHRASE = 10
_SALT_BYTES = 16

# The members of the zip.
_STORE = "store.db"
_TAKEN_AT = "at"
_SETTINGS = "config.json"
_TEMPLATES = "templates/"


def export_profile(
    home: Home, settings: Settings, target: Path, passphrase: str, now: datetime
) -> None:
    """Write the profile's store, settings and template overrides to one file."""
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Problem("weak_passphrase", shortest=SHORTEST_PASSPHRASE)
    salt = os.urandom(_SALT_BYTES)
    keys = _keys_from(passphrase, salt)
    packed = io.BytesIO()
    with scratch_beside(home.store) as folder, ZipFile(packed, "w") as archive:
        copy = folder / _STORE
        _copy_under(keys, home.store, copy)
        archive.write(copy, _STORE)
        archive.writestr(_TAKEN_AT, now.isoformat())
        archive.writestr(_SETTINGS, render_settings(settings))
        for path in home.templates.rglob("*"):
            if path.is_file():
                name = path.relative_to(home.state).as_posix()
                archive.writestr(name, path.read_bytes())
    sealed = Cipher("export", keys).seal("archive", 0, packed.getvalue())
    write_private(target, MAGIC + salt + sealed)


def import_profile(
    home: Home, source: Path, passphrase: str, place: Place | None, now: datetime
) -> None:
    """Fill a profile that is not set up from an export. It gets a key of its own."""
    if home.store.exists():
        raise Problem("already_set_up")
    archive, export_keys = _open_export(source, passphrase)
    home.create()
    with archive, scratch_beside(home.store) as folder, store_problems():
        copy = folder / _STORE
        write_private(copy, archive.read(_STORE))
        with closing(Store(copy, read_binding(copy), export_keys)) as store:
            _make_own(store, home, place)
            bring_forward(store, now)
            # It starts in shadow, so that two machines never both speak.
            store.mode = replace(store.mode, active=False)
            scrub(store)
        write_private(home.config, archive.read(_SETTINGS))
        templates = [name for name in archive.namelist() if name.startswith(_TEMPLATES)]
        archive.extractall(home.state, templates)
        copy.replace(home.store)


def _keys_from(passphrase: str, salt: bytes) -> Keys:
    # The same passphrase can arrive as different code points from another keyboard.
    typed = unicodedata.normalize("NFKC", passphrase)
    scrypt = Scrypt(salt=salt, length=KEY_BYTES, n=2**17, r=8, p=1)
    return {1: scrypt.derive(typed.encode())}


def _copy_under(keys: Keys, source: Path, target: Path) -> None:
    """Copy a store so that only `keys` open the copy."""
    copy_database(source, target)
    binding = read_binding(target)
    with closing(Store(target, binding, read_keys(binding))) as copy:
        reseal(copy, Cipher(binding.profile, keys))
        scrub(copy)


def _open_export(source: Path, passphrase: str) -> tuple[ZipFile, Keys]:
    with source.open("rb") as file:
        is_export = file.read(len(MAGIC)) == MAGIC
        if not is_export or source.stat().st_size > MAX_BYTES:
            raise Problem("bad_export", path=source)
        keys = _keys_from(passphrase, file.read(_SALT_BYTES))
        sealed = file.read()
    try:
        packed = Cipher("export", keys).open("archive", 0, sealed)
    except Problem as error:
        raise Problem("bad_passphrase") from error
    return ZipFile(io.BytesIO(packed)), keys


def _make_own(store: Store, home: Home, place: Place | None) -> None:
    """Give an imported store a new identity and key, in this profile."""
    binding, keys = new_binding(home, place)
    reseal(store, Cipher(binding.profile, keys))
    store.bind(binding)
