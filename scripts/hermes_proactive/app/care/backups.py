"""Go back to a backup without saying or writing anything twice."""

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
from hermes_proactive.adapters.store.database import Binding, read_binding, store_problems
from hermes_proactive.app.actions.ledger import void_all
from hermes_proactive.app.care.hold import jobs_held
from hermes_proactive.app.world.gaps import note_gap
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.outbox import Outcome

# The codes of the problems that a restore is there to mend.
_STORE_IS_LOST = ("not_set_up", "store_damaged")
_STORE_DOES_NOT_OPEN = (*_STORE_IS_LOST, "wrong_key")


def restore(home: Home, backup: Path, now: datetime) -> Path | None:
    """Replace the store with a backup, and return where the old one is kept, if there was one.

    The backup is checked and prepared in a scratch folder, so a bad one changes nothing.
    """
    home.create()
    with scratch_beside(home.store) as folder, store_problems():
        copy = folder / "store.db"
        taken = unpack_backup(backup, copy)
        binding = _binding_here(home, read_binding(copy))
        keys = read_keys(binding)
        with closing(Store(copy, binding, keys)) as store:
            reseal(store, Cipher(binding.profile, keys))
            store.bind(binding)
            with jobs_held(home):
                replaced, last_said = _keep_current_store(home, taken, now)
                bring_forward(store, taken=taken, last_said=last_said, now=now)
                copy_database(copy, home.store)
            _restore_missing_settings(home, store)
    if not replaced.exists():
        return None
    return replaced


def bring_forward(store: Store, *, taken: datetime, last_said: datetime, now: datetime) -> None:
    """Make a copy from the past safe to run: whatever was on its way out may have gone since."""
    outbox = store.outbox
    with store.transaction():
        under_way = outbox.in_state(Outcome.QUEUED) + outbox.in_state(Outcome.CLAIMED)
        for posting in under_way:
            outbox.advance(replace(posting, reason="restored"), Outcome.SENT)
        void_all(store, now)
        note_gap(store, taken, last_said, now)


def set_aside(home: Home, now: datetime) -> Path:
    """Move the store's files, as they are, among the backups."""
    target = _replaced_name(home, now, ".db")
    home.backups.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{home.store}{suffix}").replace(f"{target}{suffix}")
    return target


def _replaced_name(home: Home, now: datetime, suffix: str) -> Path:
    return home.backups / f"replaced-{now:%Y%m%d-%H%M%S-%f}{suffix}"


def _binding_here(home: Home, saved: Binding) -> Binding:
    """The binding that a backup will have in this profile. Another profile's is refused."""
    try:
        current = read_binding(home.store)
    except Problem as problem:
        if problem.code not in _STORE_IS_LOST:
            raise
        current = _binding_of_newest_backup(home, saved)
    if current.profile != saved.profile or not current.belongs_in(home.root):
        raise Problem("foreign_backup", home=saved.home)
    return replace(current, version=saved.version)


def _binding_of_newest_backup(home: Home, saved: Binding) -> Binding:
    """With the store lost, a backup's word must do. The key may have moved since `saved`."""
    newest = last_backed_up_binding(home)
    if newest and newest.profile == saved.profile:
        return newest
    return saved


def last_backed_up_binding(home: Home) -> Binding | None:
    """The binding in the newest of the profile's backups that is whole."""
    backups = sorted(home.backups.glob("*.zip"), key=lambda path: path.stat().st_mtime)
    for backup in reversed(backups):
        with suppress(Problem), scratch_beside(home.store) as folder:
            copy = folder / "store.db"
            unpack_backup(backup, copy)
            return read_binding(copy)
    return None


def _keep_current_store(home: Home, taken: datetime, now: datetime) -> tuple[Path, datetime]:
    """Keep the store that is about to be replaced.

    Returns where it is kept, and the last time at which it can have said anything.
    """
    target = _replaced_name(home, now, ".zip")
    try:
        with open_store(home) as current:
            write_backup(home.store, target, now)
            said = current.outbox.since(taken, Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN)
    except Problem as problem:
        if problem.code not in _STORE_DOES_NOT_OPEN:
            raise
        return set_aside(home, now), now
    if not said:
        return target, taken
    return target, said[-1].at


def _restore_missing_settings(home: Home, store: Store) -> None:
    if home.config.exists():
        return
    settings = store.last_good_settings.get()
    if settings is not None:
        save_settings(home.config, settings)
