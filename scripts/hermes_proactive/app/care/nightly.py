"""The backups in the state folder: one for each night, and none of what has been erased."""

import shutil
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.host.cron import delete_output
from hermes_proactive.adapters.store.copies import scrub, write_backup
from hermes_proactive.app.care.soundness import make_sound
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log

_NIGHTLY = "nightly-*.zip"
_SCRATCH = ".scratch-*"  # what a killed run leaves


def back_up(runtime: Runtime) -> None:
    """Write the day's backup if there is none, and delete the oldest.

    A store that is damaged past mending is not backed up, so it pushes out no good backup.
    """
    home = runtime.home
    target = todays_backup(runtime)
    if target.exists():
        return
    try:
        make_sound(runtime)
    except Problem as problem:
        if problem.code != "store_damaged":
            raise
        log.error("no backup: %s", problem.code)
        return
    for leftover in home.backups.glob(_SCRATCH):
        shutil.rmtree(leftover)
    # One that is dated after today was made by a wrong clock, and goes first.
    earlier = sorted(home.backups.glob(_NIGHTLY), key=lambda path: (path < target, path))
    write_backup(home.store, target, runtime.clock())

    surplus = max(0, len(earlier) + 1 - runtime.settings.retention.backups)
    for old in earlier[:surplus]:
        old.unlink()


def delete_other_copies(home: Home, before: datetime) -> None:
    """Delete what was kept at a restore or an update, so that it does not outlast retention."""
    for path in home.backups.glob("[!.]*"):
        is_ours = path.name.startswith(("replaced-", "format-", "key-moved"))
        if is_ours and path.stat().st_mtime < before.timestamp():
            path.unlink()


def erase_old_copies(runtime: Runtime) -> None:
    """Leave what was just deleted in no backup, free page or printed message. Hold the jobs."""
    home = runtime.home
    delete_output(home)
    scrub(runtime.store)
    target = todays_backup(runtime)
    write_backup(home.store, target, runtime.clock())
    for path in (*home.backups.iterdir(), *home.state.glob(_SCRATCH)):
        if path.is_dir():
            shutil.rmtree(path)
        elif path != target:
            path.unlink()


def todays_backup(runtime: Runtime) -> Path:
    today = runtime.schedule.day(runtime.clock())
    return runtime.home.backups / f"nightly-{today:%Y%m%d}.zip"
