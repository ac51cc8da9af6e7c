"""The store's key: replacing it, and the ways back when it is lost."""

import base64
import hashlib
import re
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.profile import (
    Place,
    create_profile,
    key_folder,
    open_store,
    own_binding,
    read_keys,
    secrets_of,
    secrets_place,
)
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.cipher import KEY_NAME, Cipher, Keys, dump_keys, new_key
from hermes_proactive.adapters.store.copies import reseal, scrub
from hermes_proactive.adapters.store.database import create_database, read_binding
from hermes_proactive.app.care import jobs_held
from hermes_proactive.app.care.backups import set_aside
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home

_ENTRY = 34  # bytes: a version and its key


def _check(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:3]


def recovery_key(store: Store) -> str:
    """The keys that the store needs now, in a form that can be copied by hand."""
    oldest = int.from_bytes(store.meta("index_key")[:2])
    data = b"".join(
        number.to_bytes(2) + key
        for number, key in read_keys(store.binding).items()
        if number >= oldest
    )
    return "-".join(
        re.findall(".{1,5}", base64.b32encode(data + _check(data)).decode().rstrip("="))
    )


def _typed_keys(typed: str) -> Keys:
    letters = re.sub(r"[\W_]", "", typed.upper()).translate(str.maketrans("018", "OIB"))
    with suppress(ValueError):
        data = base64.b32decode(letters + "=" * (-len(letters) % 8))
        if len(data) > _ENTRY and _check(data[:-3]) == data[-3:]:
            entries = (data[at : at + _ENTRY] for at in range(0, len(data) - 3, _ENTRY))
            return {int.from_bytes(entry[:2]): entry[2:] for entry in entries}
    raise Problem("bad_recovery_key", "That is not a whole recovery key.", "Check it for a typo.")


def recover(home: Home, typed: str, place: Place | None) -> str:
    """Put the key back once it has opened the store, in a new place if one is chosen. Returns where it is."""
    binding, keys = own_binding(home), _typed_keys(typed)
    with closing(Store(home.store, binding, keys)) as store:
        with suppress(Problem):
            keys = {**read_keys(binding), **keys}  # older backups need the older keys
        if place:
            binding = replace(
                binding, secrets=secrets_place(binding.profile, place, key_folder(home))
            )
        secrets_of(binding).set(KEY_NAME, dump_keys(keys))
        store.set_meta("secrets", binding.secrets)
    return binding.secrets


def start_afresh(home: Home, place: Place | None) -> None:
    """An empty store, in shadow. Settings and logins stay, and the old store is kept among the backups."""
    settings = read_settings(home.config)
    with jobs_held(home):
        binding, keys = None, None
        with suppress(Problem):
            binding = own_binding(home)
            keys = read_keys(binding)
        if binding and not place:
            if keys is None:
                secrets_of(binding).set(KEY_NAME, dump_keys(keys := {1: new_key()}))
            set_aside(home, datetime.now(UTC))
            create_database(home.store, binding, keys)
        else:
            set_aside(home, datetime.now(UTC))
        create_profile(home, settings, place, key_folder(home))


def rotate(home: Home) -> None:
    """The new key is saved beside the old ones before anything is sealed with it, so a kill at any point loses nothing.

    The old keys stay, for older backups.
    """
    with jobs_held(home), open_store(home) as store:
        old = read_keys(store.binding)
        keys = {**old, max(old) + 1: new_key()}
        secrets_of(store.binding).set(KEY_NAME, dump_keys(keys))
        reseal(store, Cipher(store.binding.profile, keys))
        scrub(store)


def rebind(home: Home) -> None:
    binding = read_binding(home.store)
    with closing(Store(home.store, binding, read_keys(binding))) as store:
        store.set_meta("home", str(home.root.resolve()))
