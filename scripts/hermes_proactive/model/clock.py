"""What is remembered of the machine's clock, so as to tell when it has been wrong."""

from datetime import datetime, timedelta

from hermes_proactive.model.values import frozen


@frozen
class Leap:
    """A stretch of time in which no job ran: the machine was off, or its clock jumped ahead."""

    start: datetime | None  # None for the time before the first reading
    end: datetime


@frozen
class StepBack:
    """A move of the clock into the past, which may yet prove to be the mistake."""

    left_at: datetime
    length: timedelta
    messages: tuple[int, ...] = ()  # the ids of those whose mentions were given back


@frozen
class ClockLog:
    """The clock's latest reading and its recent jumps."""

    last: datetime
    leaps: tuple[Leap, ...]
    step_back: StepBack | None = None  # until the next leap
