"""Create and open a profile's store. This is the only way from a profile's folder to its keys."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from hermes_proactive.adapters.cipher import (
    KEY_NAME,
    Cipher,
    Keys,
    dump_keys,
    load_keys,
    new_key,
)
from hermes_proactive.adapters.config_file import read_settings, save_settings
from hermes_proactive.adapters.key_folder import copied_together, folder_inside, folder_outside
from hermes_proactive.adapters.secrets import (
    IN_FILE,
    IN_VARIABLE,
    KEYRING,
    keyring_works,
    lock_of,
    open_secrets,
    read_lock,
    set_lock,
)
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.damage import mend
from hermes_proactive.adapters.store.database import (
    Binding,
    create_database,
    read_binding,
    store_problems,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings

# Where the owner wants the key to be kept: one of `PLAIN_PLACES`, or the name of their own secret.
Place = str
BESIDE_STORE = "profile"
PLAIN_PLACES = (KEYRING, "file", BESIDE_STORE)


def secrets_of(binding: Binding) -> Secrets:
    return open_secrets(binding.secrets, binding.profile)


def read_keys(binding: Binding) -> Keys:
    try:
        return load_keys(secrets_of(binding).get(KEY_NAME) or "")
    except ValueError as error:
        raise Problem("key_missing", place=binding.secrets) from error


def save_keys(binding: Binding, keys: Keys) -> None:
    secrets_of(binding).set(KEY_NAME, dump_keys(keys))


def own_binding(home: Home) -> Binding:
    """The binding of the profile's store. A store that was copied from elsewhere is refused."""
    binding = read_binding(home.store)
    if not binding.belongs_in(home.root):
        raise Problem("foreign_store", home=binding.home)
    return binding


@contextmanager
def open_store(home: Home) -> Iterator[Store]:
    """Open the profile's store. One in an older format is backed up, then migrated."""
    binding = own_binding(home)
    keys = read_keys(binding)
    with store_problems():
        if binding.is_outdated:
            _prepare_for_migration(home, binding, keys)
        with closing(Store(home.store, binding, keys)) as store:
            home.run.mkdir(mode=0o700, exist_ok=True)
            yield store


def _prepare_for_migration(home: Home, binding: Binding, keys: Keys) -> None:
    """Back the store up, and mend any row that would stop the migration."""
    # Imported here because zipfile is slow to load, and every job opens the store.
    from hermes_proactive.adapters.store.copies import write_backup

    target = home.backups / f"format-{binding.version}.zip"
    write_backup(home.store, target, datetime.now(UTC))
    with suppress(Problem):  # the migration need not meet that row
        mend(home.store, Cipher(binding.profile, keys))


def prepare_place(home: Home, profile: str, wanted: Place | None) -> str:
    """Where a profile's secrets are to go. Without a wish, that is the keyring if it works."""
    if wanted == KEYRING or (wanted is None and keyring_works()):
        return KEYRING
    folder = folder_outside(home)
    lock = None
    if wanted and wanted.startswith((IN_FILE, IN_VARIABLE)):
        lock = _usable_lock(home, wanted)
        folder = folder_inside(home)
    elif wanted == BESIDE_STORE:
        folder = folder_inside(home)
    if folder is None:
        raise Problem("no_place_for_key", profile=home.root)
    place = str(folder / profile)
    set_lock(place, lock)
    return place


def _usable_lock(home: Home, lock: str) -> str:
    """The name of the owner's secret, as a job will find it from any working folder."""
    if lock.startswith(IN_FILE):
        path = Path(lock.removeprefix(IN_FILE)).expanduser().absolute()
        if path.resolve().is_relative_to(home.root.resolve()):
            raise Problem("no_place_for_key-lock_inside", path=path)
        lock = f"{IN_FILE}{path}"
    read_lock(lock)
    return lock


def exposing_copy(home: Home, binding: Binding) -> Path | None:
    """The folder whose copy would hold both the store and a key that opens it, if there is one."""
    if binding.secrets == KEYRING or lock_of(binding.secrets):
        return None
    return copied_together(home, Path(binding.secrets))


def new_binding(home: Home, place: Place | None) -> tuple[Binding, Keys]:
    """Give a store that is about to be made its identity and its first key, and save the key."""
    profile = os.urandom(8).hex()
    binding = Binding(
        profile=profile,
        home=str(home.root.resolve()),
        secrets=prepare_place(home, profile, place),
    )
    keys = {1: new_key()}
    save_keys(binding, keys)
    return binding, keys


def create_profile(home: Home, settings: Settings, secrets: Place | None) -> str:
    """Make or repair the folder, key, store and settings. Returns where the key is.

    `secrets` counts only for a new store: a key never moves by itself.
    """
    if not home.store.exists():
        binding, keys = new_binding(home, secrets)
        home.create()
        create_database(home.store, binding, keys)
    with open_store(home) as store:
        home.create()
        home.store.chmod(0o600)
        if not _are_saved(home, settings):
            save_settings(home.config, settings)
        store.last_good_settings.put("", settings)
        place = store.binding.secrets
    if place == KEYRING:
        return place
    return str(Path(place) / KEY_NAME)


def _are_saved(home: Home, settings: Settings) -> bool:
    with suppress(Problem):
        return read_settings(home.config) == settings
    return False
