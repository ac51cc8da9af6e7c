"""What is stored about the owner's presence at their desk. A new field needs a default."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Literal

from hermes_proactive.model.values import frozen

State = Literal["unknown", "active", "away", "busy", "remote"]
STALE = timedelta(minutes=3)  # an older snapshot says nothing about the present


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
    """What the snapshots so far say about the desk."""

    at: datetime
    span: Span  # the one under way
    first_at: datetime  # of all snapshots
    there_at: datetime  # when the owner was last at the desk
    input_at: datetime  # their last input there
    input_since: datetime  # when that run of input began
    ingested: bool
    lost: bool = False  # the probe has failed since

    def state(self, now: datetime) -> State:
        if self.lost or abs(now - self.at) > STALE:
            return "unknown"
        return self.span.state


@frozen
class Summary:
    """The spans of one day, or the days of one month, added up."""

    day: date
    # Days, late nights, and minutes: at the desk, and from midnight to its first and last use.
    sums: Counter[str]
    apps: Counter[str]  # minutes
