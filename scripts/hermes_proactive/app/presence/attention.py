"""From a look at the desktop, and the sleep mark, to what the gate needs to know."""

from collections.abc import Sequence
from datetime import date, datetime, time
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.gate import Attention
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

State = Literal["unknown", "active", "away", "busy", "remote"]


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


STALE = minutes(3)


@frozen
class Span:
    """Consecutive snapshots that differ only in their time."""

    start: datetime
    day: date
    state: State
    app: str
    late: bool
    minutes: int = 1


@frozen
class Seen:
    at: datetime
    span: Span  # the one under way
    first_at: datetime  # of all snapshots
    there_at: datetime  # when the owner was last at the desk
    input_at: datetime  # their last input there
    input_since: datetime  # when that run of input began
    ingested: bool
    lost: bool = False  # the probe has failed since

    def state(self, now: datetime) -> State:
        return "unknown" if self.lost or abs(now - self.at) > STALE else self.span.state


def asleep_until(store: Store, settings: Settings, now: datetime) -> datetime | None:
    """The noon at which the sleep mark lapses, while there is one."""
    if (mark := store.shelf("sleep", datetime).get()) is None:
        return None
    schedule = Schedule(settings)
    day = schedule.day(mark)
    noon = schedule.at(day if mark < schedule.at(day, time(12)) else day + DAY, time(12))
    return noon if mark - DAY < now < noon else None


def attention(store: Store, settings: Settings, now: datetime) -> Attention:
    seen = store.shelf("seen", Seen).get()
    return Attention(
        seen.state(now) if seen else "unknown", asleep_until(store, settings, now) is not None
    )
