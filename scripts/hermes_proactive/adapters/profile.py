"""Create and open a profile's store. This is the only way from a profile's folder to its keys."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from hermes_proactive.adapters.config_file import read_settings, save_settings
from hermes_proactive.adapters.secrets import KEYRING, keyring_works, open_secrets
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.cipher import KEY_NAME, Keys, dump_keys, load_keys, new_key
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

Place = Literal["keyring", "file"]  # where the owner wants the key to be kept
_KEY_FOLDER = Path(".config", "hermes-proactive")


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
            _back_up_before_migrating(home, binding)
        with closing(Store(home.store, binding, keys)) as store:
            home.run.mkdir(mode=0o700, exist_ok=True)
            yield store


def _back_up_before_migrating(home: Home, binding: Binding) -> None:
    # Imported here because zipfile is slow to load, and every job opens the store.
    from hermes_proactive.adapters.store.copies import write_backup

    target = home.backups / f"format-{binding.version}.zip"
    write_backup(home.store, target, datetime.now(UTC))


def key_folder(home: Home) -> Path | None:
    """The folder for key files where the usual one would be lost, and otherwise None.

    In a container only the profile's volume outlives an upgrade, so the key goes there if the
    user's home is not on it.
    """
    if not _in_container():
        return None
    folders = (home.root, *home.root.parents)
    volume = next(folder for folder in folders if os.path.ismount(folder))
    if Path.home().resolve().is_relative_to(volume):
        return None
    if os.access(volume, os.W_OK):
        return volume / _KEY_FOLDER
    return home.root / _KEY_FOLDER


def _in_container() -> bool:
    if Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        return True
    return bool(os.getenv("KUBERNETES_PORT"))


def secrets_place(profile: str, place: Place | None, folder: Path | None = None) -> str:
    """Where a profile's secrets go. Without a wish, that is the keyring if it works."""
    if place == "keyring":
        return KEYRING
    if place is None and keyring_works():
        return KEYRING
    if folder is None:
        folder = Path.home() / _KEY_FOLDER
    return str((folder / profile).resolve())


def new_binding(
    home: Home, place: Place | None, folder: Path | None = None
) -> tuple[Binding, Keys]:
    """Give a store that is about to be made its identity and its first key, and save the key."""
    profile = os.urandom(8).hex()
    binding = Binding(
        profile=profile,
        home=str(home.root.resolve()),
        secrets=secrets_place(profile, place, folder),
    )
    keys = {1: new_key()}
    save_keys(binding, keys)
    return binding, keys


def create_profile(
    home: Home, settings: Settings, secrets: Place | None, key_folder: Path | None = None
) -> str:
    """Make or repair the folder, key, store and settings. Returns where the key is.

    `secrets` and `key_folder` count only for a new store: a key never moves by itself.
    """
    if not home.store.exists():
        binding, keys = new_binding(home, secrets, key_folder)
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
