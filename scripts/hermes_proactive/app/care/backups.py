"""Going back to a backup without saying or writing anything twice."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.config_file import save_settings
from hermes_proactive.adapters.profile import open_store, read_keys
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.cipher import Cipher
from hermes_proactive.adapters.store.copies import (
    copy_database,
    reseal,
    scratch_beside,
    unpack_backup,
    write_backup,
)
from hermes_proactive.adapters.store.database import Binding, read_binding, store_problem
from hermes_proactive.app.actions.ledger import void_all
from hermes_proactive.app.care import jobs_held
from hermes_proactive.app.world.gaps import note_gap
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


def set_aside(home: Home, now: datetime) -> Path:
    kept = home.backups / f"replaced-{now:%Y%m%d-%H%M%S-%f}.db"
    home.backups.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{home.store}{suffix}").replace(f"{kept}{suffix}")
    return kept


def bring_forward(store: Store, taken: datetime, last_said: datetime, now: datetime) -> None:
    """Make a copy from the past safe to run: whatever was on its way out may have gone since."""
    with store.transaction():
        for posting in (*store.outbox.in_state("queued"), *store.outbox.in_state("claimed")):
            store.outbox.advance(replace(posting, reason="restored"), "sent")
        void_all(store, now)
        note_gap(store, taken, last_said, now)


def _whose(home: Home, saved: Binding) -> Binding:
    """The binding that the backup will have here. Without a readable store, the backup's own word must do."""
    here = str(home.root.resolve())
    try:
        current = read_binding(home.store)
    except Problem as problem:
        if problem.code not in ("not_set_up", "store_damaged"):
            raise
        current = saved
    if (current.profile, current.home) != (saved.profile, here):
        fix = "Nothing was changed. To move to another profile or machine, use export and import."
        raise Problem(
            "foreign_backup",
            f"That backup belongs to another profile's store, in {saved.home}.",
            fix,
        )
    return replace(current, version=saved.version)


def _keep_current(home: Home, taken: datetime, now: datetime) -> tuple[Path, datetime]:
    """Where the current store is kept, and the last time it can have said anything."""
    kept = home.backups / f"replaced-{now:%Y%m%d-%H%M%S-%f}.zip"
    try:
        with open_store(home) as current:
            write_backup(home.store, kept, now)
            said = current.outbox.since(taken, "claimed", "sent", "unknown")
            return kept, said[-1].at if said else taken
    except Problem as problem:
        if problem.code not in ("not_set_up", "store_damaged", "wrong_key"):
            raise
        return set_aside(home, now), now


def restore(home: Home, backup: Path, now: datetime) -> Path | None:
    """Returns where the store that it replaced is kept."""
    home.create()
    with scratch_beside(home.store) as folder:
        copy = folder / "store.db"
        taken = unpack_backup(backup, copy)
        binding = _whose(home, read_binding(copy))
        keys = read_keys(binding)
        try:
            with closing(Store(copy, binding, keys)) as store:
                reseal(store, Cipher(binding.profile, keys))
                store.set_meta("home", binding.home)
                store.set_meta("secrets", binding.secrets)
                with jobs_held(home):
                    kept, last_said = _keep_current(home, taken, now)
                    bring_forward(store, taken, last_said, now)
                    copy_database(copy, home.store)
                if not home.config.exists() and (settings := store.last_good_settings.get()):
                    save_settings(home.config, settings)
        except sqlite3.Error as error:
            raise store_problem(error) from error
    return kept if kept.exists() else None
