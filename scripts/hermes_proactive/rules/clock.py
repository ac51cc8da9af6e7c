"""Tell a clock that was ahead and has come back from one that has been set back.

A jump ahead looks like downtime, so nothing can be done when it happens. It shows only when the
clock returns to a time that it skipped. A clock that returns to a time in which the jobs ran is
taken to be wrong now, and what was said then stays said.
"""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.clock import ClockLog, Leap, StepBack
from hermes_proactive.rules.schedule import minutes

PRECISION = minutes(5)  # a smaller move is not even noted
SHORTEST_LEAP = minutes(25)  # an idle gate looks every 15 minutes
LEAPS_KEPT = 50


def first_log(now: datetime) -> ClockLog:
    return ClockLog(last=now, leaps=(Leap(start=None, end=now),))


def after_reading(log: ClockLog, now: datetime) -> ClockLog:
    """The log once the clock has shown `now`."""
    move = now - log.last
    if abs(move) < PRECISION:
        return log
    if move >= SHORTEST_LEAP:
        return _after_leap(log, now)
    if move < -PRECISION:
        return _after_step_back(log, now)
    return replace(log, last=now)


def leap_returned_to(log: ClockLog, now: datetime) -> Leap | None:
    """The skipped stretch into which the clock has just stepped back, if it has."""
    if now >= log.last - PRECISION:
        return None
    for leap in log.leaps:
        has_begun = leap.start is None or leap.start - PRECISION <= now
        if has_begun and now < leap.end:
            return leap
    return None


def step_back_cancelled(log: ClockLog, now: datetime) -> StepBack | None:
    """The last step back, if the clock has just leapt as far ahead again. It was the mistake."""
    step_back = log.step_back
    move = now - log.last
    if step_back and move >= max(step_back.length - PRECISION, SHORTEST_LEAP):
        return step_back
    return None


def _after_leap(log: ClockLog, now: datetime) -> ClockLog:
    start = log.last
    if log.step_back and start < log.step_back.left_at <= now:
        start = log.step_back.left_at  # the jobs have run in the time before that
    leaps = (*log.leaps, Leap(start=start, end=now))
    return ClockLog(last=now, leaps=leaps[-LEAPS_KEPT:])


def _after_step_back(log: ClockLog, now: datetime) -> ClockLog:
    step_back = StepBack(left_at=log.last, length=log.last - now)
    leap = leap_returned_to(log, now)
    if leap is None or not _takes_up_where_it_left(leap, log, now):
        return replace(log, last=now, step_back=step_back)
    earlier = tuple(other for other in log.leaps if other.end < leap.end)
    return ClockLog(last=now, leaps=earlier)


def _takes_up_where_it_left(leap: Leap, log: ClockLog, now: datetime) -> bool:
    """Whether the step back is as long as the leap was, which leaves no doubt about either."""
    if leap.start is None:
        return False
    time_ahead = log.last - leap.end
    return abs(now - leap.start - time_ahead) < SHORTEST_LEAP
