"""From one snapshot to the state of the desk."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from hermes_proactive.model.presence import DeskState, Snapshot
from hermes_proactive.model.settings.model import Presence


def app_name(name: str) -> str:
    """An app's name in the form in which it is compared and stored."""
    return name.strip().lower().removesuffix(".exe")


def listed(name: str, apps: Sequence[str]) -> bool:
    """Whether a name is in one of the settings' lists of apps, where `*` is any text."""
    if not name:
        return False
    return any(fnmatchcase(app_name(name), app_name(app)) for app in apps)


def state_of(snapshot: Snapshot, rules: Presence) -> DeskState:
    """What the owner is doing, as far as it matters for timing."""
    if snapshot.idle_seconds is None:
        return DeskState.UNKNOWN
    if snapshot.locked:
        return DeskState.AWAY
    has_input = snapshot.idle_seconds < 60 * rules.idle_minutes
    if snapshot.remote and has_input:
        return DeskState.REMOTE
    if snapshot.remote:
        return DeskState.AWAY
    if _is_busy(snapshot, rules, has_input=has_input):
        return DeskState.BUSY
    if has_input:
        return DeskState.ACTIVE
    return DeskState.AWAY


def _is_busy(snapshot: Snapshot, rules: Presence, *, has_input: bool) -> bool:
    """In a call, or in a game or a film that has not been left at rest."""

    def shows(apps: Sequence[str]) -> bool:
        if rules.titles and listed(snapshot.title, apps):
            return True
        return listed(snapshot.app, apps)

    uses_cpu = snapshot.cpu_percent is None or snapshot.cpu_percent >= rules.cpu_percent
    if uses_cpu and shows(rules.call_apps):
        return True
    if not (has_input or uses_cpu):
        return False
    if shows(rules.busy_apps):
        return True
    return snapshot.fullscreen and not shows(rules.calm_apps)
