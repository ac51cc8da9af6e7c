"""The dream job: do the night and weekly work that is due."""

from datetime import datetime

from hermes_proactive.adapters.said_folder import SaidFolder
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.care.nightly import back_up, delete_other_copies, todays_backup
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
            began = runtime.clock()
            _tidy(runtime.home, runtime.store, runtime.settings, began)
            run_due(runtime)
            if not runtime.is_throwaway:
                back_up(runtime)
            if runtime.is_throwaway or todays_backup(runtime).exists():
                _sleep(runtime, began)


def _sleep(runtime: Runtime, began: datetime) -> None:
    """With the day's backup made, nothing is due before the next day or the next tidying.

    Sync learns from new mail by itself, and any other change ends the sleep.
    """
    schedule = runtime.schedule
    midnight = schedule.at(schedule.day(began) + DAY)
    next_tidying = _last_tidied(runtime.store, began) + DAY
    runtime.turns.sleep("dream", began, min(midnight, next_tidying), runtime.settings_stamp)


def _tidy(home: Home, store: Store, settings: Settings, now: datetime) -> None:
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
    history_limit = trusted_now - DAY * settings.retention.history_days
    SaidFolder(home).delete_before(history_limit)
    delete_other_copies(home, history_limit)


def _last_tidied(store: Store, now: datetime) -> datetime:
    """Before the first tidying, the first sync stands in for it."""
    tidied_at = store.tidied_at.get()
    if tidied_at:
        return tidied_at
    first_syncs = [health.first_at for health in store.health.all()]
    return min(first_syncs, default=now - DAY)
