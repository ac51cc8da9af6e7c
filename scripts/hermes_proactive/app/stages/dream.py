"""The dream job: do the night and weekly work that is due."""

import shutil
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.app.learning.passes import run_due
from hermes_proactive.app.presence.history import compact
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.retention import prune
from hermes_proactive.app.world.view import update_items
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.schedule import DAY, Schedule

# Retention's own clock gains this much a run at most, so a jump of a year deletes nothing at once.
LONGEST_STRIDE = 2 * DAY


def run(runtime: Runtime) -> None:
    with runtime.turns.lock("dream") as held:
        if held:
            _tidy(runtime.store, runtime.settings, runtime.clock())
            run_due(runtime)
            _back_up(runtime.home, runtime.settings, runtime.clock())


def _tidy(store: Store, settings: Settings, now: datetime) -> None:
    """Once a day, close what has expired and delete what is no longer to be kept."""
    last = _last_tidied(store, now)
    if abs(now - last) < DAY:
        return
    trusted_now = min(now, last + LONGEST_STRIDE)
    with store.transaction():
        update_items(store, Schedule(settings), now)
        prune(store, settings, trusted_now)
        compact(store, settings, trusted_now)
        store.tidied_at.put("", trusted_now)


def _last_tidied(store: Store, now: datetime) -> datetime:
    """Before the first tidying, the first sync stands in for it."""
    tidied_at = store.tidied_at.get()
    if tidied_at:
        return tidied_at
    first_syncs = [health.first_at for health in store.health.all()]
    return min(first_syncs, default=now - DAY)


def _back_up(home: Home, settings: Settings, now: datetime) -> None:
    """Write the day's backup if there is none, and delete the oldest."""
    today = now.astimezone(settings.zone)
    target = home.backups / f"nightly-{today:%Y%m%d}.zip"
    if target.exists():
        return
    for leftover in home.backups.glob(".scratch-*"):  # of a run that was killed
        shutil.rmtree(leftover)
    earlier = sorted(home.backups.glob("nightly-*.zip"))
    write_backup(home.store, target, now)

    surplus = max(0, len(earlier) + 1 - settings.retention.backups)
    for old in earlier[:surplus]:
        old.unlink()
