"""Put the real edges together. The only way from a profile's folder to its keys."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from os import environ
from pathlib import Path
from typing import Literal

from hermes_proactive.adapters.config_file import read_settings, save_settings
from hermes_proactive.adapters.host.channel import open_channel
from hermes_proactive.adapters.host.hermes import NO_WINDOW, find_hermes
from hermes_proactive.adapters.host.inner import HermesModel
from hermes_proactive.adapters.secrets import KEYRING, keyring_works, open_secrets
from hermes_proactive.adapters.sources.registry import sources_of
from hermes_proactive.adapters.store import Store, migrations
from hermes_proactive.adapters.store.cipher import KEY_NAME, Keys, dump_keys, load_keys, new_key
from hermes_proactive.adapters.store.database import (
    Binding,
    StoreError,
    create_database,
    read_binding,
    store_problem,
)
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Model, Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.model.sources import Source

Place = Literal["keyring", "file"]


def secrets_of(binding: Binding) -> Secrets:
    return open_secrets(binding.secrets, binding.profile)


def read_keys(binding: Binding) -> Keys:
    try:
        return load_keys(secrets_of(binding).get(KEY_NAME) or "")
    except ValueError as error:
        raise Problem(
            "key_missing",
            f"The store's key is missing from {binding.secrets}, or damaged. The store was left untouched.",
            "Put it back, or run: hermes-proactive recover",
        ) from error


def own_binding(home: Home) -> Binding:
    binding = read_binding(home.store)
    if Path(binding.home) != home.root.resolve():
        raise Problem(
            "foreign_store",
            f"This store belongs to the profile in {binding.home}, and was left untouched.",
            "If that profile was moved here, run: hermes-proactive adopt",
        )
    return binding


@contextmanager
def open_store(home: Home) -> Iterator[Store]:
    binding = own_binding(home)
    keys = read_keys(binding)
    try:
        if binding.version < len(migrations.MIGRATIONS):
            from hermes_proactive.adapters.store.copies import write_backup

            write_backup(
                home.store, home.backups / f"format-{binding.version}.zip", datetime.now(UTC)
            )
        with closing(Store(home.store, binding, keys)) as store:
            home.run.mkdir(mode=0o700, exist_ok=True)
            yield store
    except StoreError as error:
        raise store_problem(error) from error


def open_sources(runtime: Runtime) -> Sequence[Source]:
    return open_entries(runtime, *runtime.settings.sources)


def open_entries(runtime: Runtime, *entries: SourceSettings) -> Sequence[Source]:
    owner, secrets = runtime.owner, secrets_of(runtime.store.binding)
    found = (
        one
        for entry in entries
        for one in sources_of(entry, runtime.home, runtime.settings, owner, secrets)
    )
    return list({source.key: source for source in found}.values())


def _model(runtime: Runtime) -> Model | None:
    hermes = find_hermes(runtime.home) if runtime.settings.wording.model else None
    return HermesModel(hermes) if hermes else None


def start_executor(runtime: Runtime, outbox_id: int) -> None:
    """A child that is given only the id; its row says how it went. In a session of its own, it outlives the gateway."""
    start = (
        "import sys; sys.path.insert(0, sys.argv.pop(1)); import hermes_proactive.executor.__main__"
    )
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(
            [sys.executable, "-I", "-X", "utf8", "-c", start, str(PACKAGE.parent), str(outbox_id)],
            input=b"",
            capture_output=True,
            timeout=45,
            env={**environ, "HERMES_HOME": str(runtime.home.root)},
            start_new_session=True,
            creationflags=NO_WINDOW,
        )


@contextmanager
def open_runtime(home: Home) -> Iterator[Runtime]:
    with open_store(home) as store:
        yield Runtime(
            home=home,
            store=store,
            turns=Turns(home),
            clock=lambda: datetime.now(UTC),
            open_sources=open_sources,
            open_channel=lambda runtime: open_channel(home, runtime.settings.channel),
            open_model=_model,
            start_executor=start_executor,
        )


def secrets_place(profile: str, place: Place | None, key_folder: Path | None = None) -> str:
    if place == "keyring" or (place is None and keyring_works()):
        return KEYRING
    return str(((key_folder or Path.home() / ".config" / "hermes-proactive") / profile).resolve())


def new_binding(
    home: Home, place: Place | None, key_folder: Path | None = None
) -> tuple[Binding, Keys]:
    profile, keys = os.urandom(8).hex(), {1: new_key()}
    binding = Binding(profile, str(home.root.resolve()), secrets_place(profile, place, key_folder))
    secrets_of(binding).set(KEY_NAME, dump_keys(keys))
    return binding, keys


def _saved_settings(home: Home) -> Settings | None:
    try:
        return read_settings(home.config)
    except Problem:
        return None


def create_profile(
    home: Home, settings: Settings, secrets: Place | None, key_folder: Path | None = None
) -> str:
    """Make or repair the folder, key, store and settings. Returns where the key is, which never changes by itself."""
    if not home.store.exists():
        binding, keys = new_binding(home, secrets, key_folder)
        home.create()
        create_database(home.store, binding, keys)
    with open_store(home) as store:
        home.create()
        home.store.chmod(0o600)
        if _saved_settings(home) != settings:
            save_settings(home.config, settings)
        store.last_good_settings.put("", settings)
        place = store.binding.secrets
    return place if place == KEYRING else str(Path(place) / KEY_NAME)
