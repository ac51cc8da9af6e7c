"""From a look at the desktop, and the sleep mark, to what the gate needs to know."""

from collections.abc import Sequence
from datetime import datetime, time
from fnmatch import fnmatchcase

from pydantic import AwareDatetime, BaseModel, Field

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.presence import State
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.gate.view import Attention
from hermes_proactive.rules.schedule import DAY, Schedule


class Snapshot(BaseModel):
    at: AwareDatetime
    idle_seconds: float | None = Field(ge=0, le=1e9)  # None when the probe failed
    app: str = Field(default="", max_length=200)
    title: str = Field(default="", max_length=200)
    locked: bool = False
    fullscreen: bool = False
    remote: bool = False
    cpu_percent: float | None = None


def app_name(name: str) -> str:
    return name.strip().lower().removesuffix(".exe")


def listed(name: str, apps: Sequence[str]) -> bool:
    return bool(name) and any(fnmatchcase(app_name(name), app_name(app)) for app in apps)


def state_of(snapshot: Snapshot, rules: Presence) -> State:
    def among(apps: Sequence[str]) -> bool:
        return listed(snapshot.app, apps) or (rules.titles and listed(snapshot.title, apps))

    if snapshot.idle_seconds is None:
        return "unknown"
    if snapshot.locked:
        return "away"
    touched = snapshot.idle_seconds < 60 * rules.idle_minutes
    if snapshot.remote:
        return "remote" if touched else "away"
    working = snapshot.cpu_percent is None or snapshot.cpu_percent >= rules.cpu_percent
    absorbing = among(rules.busy_apps) or (snapshot.fullscreen and not among(rules.calm_apps))
    if (absorbing and (touched or working)) or (working and among(rules.call_apps)):
        return "busy"
    return "active" if touched else "away"


def asleep_until(store: Store, settings: Settings, now: datetime) -> datetime | None:
    """The noon at which the sleep mark lapses, while there is one."""
    if (mark := store.sleep_mark.get()) is None:
        return None
    schedule = Schedule(settings)
    day = schedule.day(mark)
    noon = schedule.at(day if mark < schedule.at(day, time(12)) else day + DAY, time(12))
    return noon if mark - DAY < now < noon else None


def attention(store: Store, settings: Settings, now: datetime) -> Attention:
    seen = store.seen.get()
    return Attention(
        seen.state(now) if seen else "unknown", asleep_until(store, settings, now) is not None
    )
