"""Go back to a backup without saying or writing anything twice."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.cipher import Cipher
from hermes_proactive.adapters.config_file import save_settings
from hermes_proactive.adapters.profile import open_store, read_keys
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.copies import (
    copy_database,
    reseal,
    scratch_beside,
    unpack_backup,
    write_backup,
)
from hermes_proactive.adapters.store.damage import mend
from hermes_proactive.adapters.store.database import Binding, read_binding, store_problems
from hermes_proactive.app.actions.ledger import void_all
from hermes_proactive.app.care.hold import jobs_held
from hermes_proactive.app.world import said
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.values import frozen

# The codes of the problems that a restore is there to mend.
_STORE_IS_LOST = ("not_set_up", "store_damaged")
_STORE_DOES_NOT_OPEN = (*_STORE_IS_LOST, "wrong_key")


@frozen
class Restored:
    """What the owner should know after a restore."""

    taken: datetime
    mended: int  # damaged rows of the backup
    mode: Mode
    replaced: Path | None  # where the old store is kept, if there was one
    lost_reminders: Sequence[str]  # added since the backup, as far as the old store could tell


def restore(home: Home, backup: Path, now: datetime) -> Restored:
    """Replace the store with a backup.

    The backup is checked and prepared in a scratch folder, so a bad one changes nothing.
    """
    home.create()
    with scratch_beside(home.store) as folder, store_problems():
        copy = folder / "store.db"
        taken = unpack_backup(backup, copy)
        binding = _binding_here(home, read_binding(copy))
        keys = read_keys(binding)
        cipher = Cipher(binding.profile, keys)
        mended = _mend_backup(copy, cipher, backup)
        with closing(Store(copy, binding, keys)) as store:
            reseal(store, cipher)
            store.bind(binding)
            with jobs_held(home):
                lost_reminders = _carry_over(home, store, taken)
                replaced = _keep_current_store(home, now)
                bring_forward(store, now)
                said.learn_from_record(home, store, taken, now)
                copy_database(copy, home.store)
            _restore_missing_settings(home, store)
            return Restored(taken, mended, store.mode, replaced, lost_reminders)


def bring_forward(store: Store, now: datetime) -> None:
    """Make a copy from the past safe to run: nothing in it is still to be sent or written."""
    with store.transaction():
        for posting in store.outbox.in_state(Outcome.QUEUED):
            store.outbox.advance(replace(posting, reason="restored"), Outcome.WITHDRAWN)
        void_all(store, now)


def _mend_backup(copy: Path, cipher: Cipher, backup: Path) -> int:
    try:
        return mend(copy, cipher)
    except Problem as problem:
        if problem.code != "store_damaged":
            raise
        raise Problem("bad_backup-value", path=backup) from problem


def _carry_over(home: Home, restored: Store, taken: datetime) -> list[str]:
    """Take from the current store, as far as it opens, what must not go back in time.

    Returns the reminders that only it holds.
    """
    lost = []
    with suppress(Problem), open_store(home) as current:
        # A release that kept no record may have sent some of these.
        for posting in current.outbox.since(taken, *said.GONE_OUT):
            if posting.message.entries and not posting.mistimed:
                said.note(home, current, posting, posting.state)
        pin = current.pin.get()
        if pin:
            restored.pin.put("", pin)
        restored.mode = current.mode
        for item in current.items.open(Kind.REMINDER):
            if restored.items.by_key(item.key) is None:
                lost.append(item.title)
    return lost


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


def _keep_current_store(home: Home, now: datetime) -> Path | None:
    """Keep the store that is about to be replaced, and return where."""
    target = _replaced_name(home, now, ".zip")
    try:
        with open_store(home):
            write_backup(home.store, target, now)
    except Problem as problem:
        if problem.code not in _STORE_DOES_NOT_OPEN:
            raise
        target = set_aside(home, now)
    if not target.exists():
        return None
    return target


def _restore_missing_settings(home: Home, store: Store) -> None:
    if home.config.exists():
        return
    settings = store.last_good_settings.get()
    if settings is not None:
        save_settings(home.config, settings)
