"""The owner's presence at their desk. A new field of a stored record needs a default."""

from collections import Counter
from datetime import date, datetime, timedelta
from enum import StrEnum, auto

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from hermes_proactive.model.values import frozen

STALE = timedelta(minutes=3)  # an older snapshot says nothing about the present
LONGEST_NAME = 200  # characters of an app's name or a window's title


class DeskState(StrEnum):
    """What the owner is doing at their desk. The values are stored."""

    UNKNOWN = auto()
    ACTIVE = auto()
    AWAY = auto()
    BUSY = auto()  # in a call, a game or a full screen
    REMOTE = auto()  # using it from elsewhere


AT_DESK = (DeskState.ACTIVE, DeskState.BUSY)


class Snapshot(BaseModel):
    """One look at the desktop. As JSON, it is a line of `snapshot --print`."""

    model_config = ConfigDict(defer_build=True)  # every process imports it, and few need it

    at: AwareDatetime
    idle_seconds: float | None = Field(ge=0, le=1e9)  # None when the probe failed
    app: str = Field(default="", max_length=LONGEST_NAME)
    title: str = Field(default="", max_length=LONGEST_NAME)
    locked: bool = False
    fullscreen: bool = False
    remote: bool = False
    cpu_percent: float | None = None


@frozen
class Span:
    """Consecutive snapshots that differ only in their time."""

    start: datetime
    day: date
    state: DeskState
    app: str
    late: bool
    minutes: int = 1


@frozen
class Seen:
    """What the snapshots so far say about the desk."""

    at: datetime
    span: Span  # the one under way
    first_at: datetime  # of all snapshots
    there_at: datetime  # when the owner was last at the desk
    input_at: datetime  # their last input there
    input_since: datetime  # when that run of input began
    ingested: bool
    lost: bool = False  # the probe has failed since
    steady: bool = False  # the state depends on neither a title nor the use of the CPU

    def state(self, now: datetime) -> DeskState:
        if self.lost or abs(now - self.at) > STALE:
            return DeskState.UNKNOWN
        return self.span.state


@frozen
class Summary:
    """The spans of one day, or the days of one month, added up."""

    day: date
    # Days, late nights, and minutes: at the desk, and from midnight to its first and last use.
    sums: Counter[str]
    apps: Counter[str]  # minutes
