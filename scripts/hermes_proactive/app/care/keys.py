"""The store's key: replacing it, and the ways back when it is lost."""

from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime

from hermes_proactive.adapters.cipher import Cipher, Keys, new_key
from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.profile import (
    Place,
    create_profile,
    open_store,
    own_binding,
    prepare_place,
    read_keys,
    save_keys,
    secrets_of,
)
from hermes_proactive.adapters.secrets import readable_secrets, wipe
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.copies import reseal, scrub, write_backup
from hermes_proactive.adapters.store.database import Binding, create_database, read_binding
from hermes_proactive.app.care.backups import set_aside
from hermes_proactive.app.care.hold import jobs_held
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.rules.recovery_key import parse_keys, spell_keys


def recovery_key(store: Store) -> str:
    """The keys that the store needs now, in a form that can be copied by hand."""
    oldest = store.oldest_key_in_use()
    keys = read_keys(store.binding)
    return spell_keys({version: key for version, key in keys.items() if version >= oldest})


def recover(home: Home, typed: str, place: Place | None) -> str:
    """Put a recovery key back, in a new place if one is chosen, and return where it is.

    Nothing is saved until the key has opened the store.
    """
    binding = own_binding(home)
    keys = parse_keys(typed)
    with closing(Store(home.store, binding, keys)) as store:
        with suppress(Problem):
            keys = {**read_keys(binding), **keys}  # older backups need the older keys
        if place is None:
            save_keys(binding, keys)
        else:
            _move_secrets(home, store, keys, place)
        return store.binding.secrets


def _move_secrets(home: Home, store: Store, keys: Keys, place: Place) -> None:
    """Keep the key in another place, with the logins that can still be read, and clear the old."""
    old = store.binding
    values = readable_secrets(old.secrets, old.profile)
    new = replace(old, secrets=prepare_place(home, old.profile, place))
    for name, value in values.items():
        secrets_of(new).set(name, value)
    save_keys(new, keys)
    store.bind(new)
    if new.secrets != old.secrets:
        # With the store lost, a backup is what says where the key is.
        write_backup(home.store, home.backups / "key-moved.zip", datetime.now(UTC))
        with suppress(Problem, OSError):
            wipe(old.secrets, old.profile)


def start_afresh(home: Home, place: Place | None) -> None:
    """Begin with an empty store, in shadow. The old one is kept among the backups.

    Settings stay. So do logins, unless the old store cannot say where they are or a new place
    is chosen.
    """
    settings = read_settings(home.config)
    with jobs_held(home):
        binding = None
        if place is None:
            with suppress(Problem):
                binding = own_binding(home)
        if binding is None:
            set_aside(home, datetime.now(UTC))
        else:
            keys = _old_or_new_keys(binding)
            set_aside(home, datetime.now(UTC))
            create_database(home.store, binding, keys)
        create_profile(home, settings, place)


def _old_or_new_keys(binding: Binding) -> Keys:
    try:
        return read_keys(binding)
    except Problem:
        keys = {1: new_key()}
        save_keys(binding, keys)
        return keys


def rotate(home: Home) -> None:
    """Seal the store with a new key. The old keys stay, for older backups.

    The new key is saved before anything is sealed with it, so a kill at any point loses nothing.
    """
    with jobs_held(home), open_store(home) as store:
        keys = dict(read_keys(store.binding))
        keys[max(keys) + 1] = new_key()
        save_keys(store.binding, keys)
        reseal(store, Cipher(store.binding.profile, keys))
        scrub(store)


def rebind(home: Home) -> None:
    """Make a store that was moved here belong to this profile."""
    binding = read_binding(home.store)
    with closing(Store(home.store, binding, read_keys(binding))) as store:
        store.bind(replace(binding, home=str(home.root.resolve())))
