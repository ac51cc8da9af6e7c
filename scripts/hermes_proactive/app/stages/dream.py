"""Do the night and weekly work that is due."""

import shutil

from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.app.learning.passes import run_due
from hermes_proactive.app.presence.history import compact
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.retention import prune
from hermes_proactive.app.world.view import open_items
from hermes_proactive.rules.schedule import DAY


def run(runtime: Runtime) -> None:
    with runtime.turns.lock("dream") as held:
        if held:
            _tidy(runtime)
            run_due(runtime)
            _back_up(runtime)


def _tidy(runtime: Runtime) -> None:
    """Retention's own clock gains two days a run at most, so that a jump of a year deletes nothing at once."""
    store, now = runtime.store, runtime.clock()
    tidied = store.tidied_at
    last = tidied.get() or min(
        (health.first_at for health in store.health.all()), default=now - DAY
    )
    if abs(now - last) >= DAY:
        with store.transaction():
            open_items(runtime)
            prune(store, runtime.settings, trusted := min(now, last + 2 * DAY))
            compact(store, runtime.settings, trusted)
            tidied.put("", trusted)


def _back_up(runtime: Runtime) -> None:
    home, now = runtime.home, runtime.clock()
    target = home.backups / f"nightly-{now.astimezone(runtime.settings.zone):%Y%m%d}.zip"
    if not target.exists():
        for leftover in home.backups.glob(".scratch-*"):  # of a run that was killed
            shutil.rmtree(leftover)
        write_backup(home.store, target, now)
        earlier = sorted(path for path in home.backups.glob("nightly-*.zip") if path != target)
        for old in earlier[: max(0, len(earlier) + 1 - runtime.settings.retention.backups)]:
            old.unlink()
