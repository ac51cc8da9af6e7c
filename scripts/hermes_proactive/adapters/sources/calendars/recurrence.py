"""Refusing recurrence rules that would take too long to expand.

An expansion cannot be interrupted once it has begun, so a rule is judged beforehand.
"""

import calendar
import math
from collections.abc import Mapping
from datetime import date, datetime

from dateutil.rrule import rrulestr  # type: ignore[import-untyped, unused-ignore]

from hermes_proactive.adapters.sources import limits
from hermes_proactive.model.errors import Problem

RuleParts = Mapping[str, str]  # such as {"FREQ": "WEEKLY", "BYDAY": "MO,TU"}

_SECONDS_A_DAY = 86400
_SECONDS_A_STEP = {
    "SECONDLY": 1,
    "MINUTELY": 60,
    "HOURLY": 3600,
}
_TIME_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")
_ENDING_PARTS = ("COUNT", "UNTIL")
_LATE_YEARS = range(9970, 9900, -1)
_FEBRUARY = 2


def check_rule(rule: str, first: date, last: date) -> None:
    """Raise `Problem` unless a series that starts on `first` can be expanded up to `last`."""
    parts = parse_rule(rule)
    interval = int(parts.get("INTERVAL", 1))
    steps_within_a_day = parts["FREQ"] in _SECONDS_A_STEP
    if interval < 1 or (steps_within_a_day and "BYSETPOS" in parts):
        raise Problem("event_rule-invalid")

    most_in_all = _count(parts)
    most_a_day = _most_a_day(parts, interval)
    if min(most_a_day, most_in_all) > limits.OCCURRENCES_A_DAY:
        raise Problem("event_limit-daily", most=limits.OCCURRENCES_A_DAY)

    # A yearly rule is cheap however old it is, and birthdays with no year start in 1604.
    is_yearly = parts["FREQ"] == "YEARLY" and most_a_day == 1
    days = (last - first).days
    if not is_yearly and min(most_a_day * days, most_in_all) > limits.RECURRENCE_STEPS:
        raise Problem("event_limit-repetitions", most=limits.RECURRENCE_STEPS)

    is_selective = any(name.startswith("BY") for name in parts)
    if is_selective and not _ever_occurs(parts, first):
        raise Problem("event_rule-never")


def parse_rule(rule: str) -> RuleParts:
    parts = {}
    for part in rule.upper().split(";"):
        if part:
            name, value = part.split("=", 1)
            parts[name] = value
    return parts


def _count(parts: RuleParts) -> float:
    """After how many occurrences the rule stops, which may be never."""
    count = int(parts.get("COUNT", 0))
    if count > 0:
        return count
    return math.inf


def _most_a_day(parts: RuleParts, interval: int) -> float:
    """An upper bound on the occurrences of one day."""
    step = interval * _SECONDS_A_STEP.get(parts["FREQ"], _SECONDS_A_DAY)
    occurrences = max(1, _SECONDS_A_DAY / step)
    for name in _TIME_PARTS:
        values = parts.get(name, "").split(",")
        occurrences *= len(values)
    return occurrences


def _ever_occurs(parts: RuleParts, first: date) -> bool:
    """Whether the rule names a day that exists, unlike 30 February.

    dateutil searches up to the year 9999 before it gives up, so it is asked shortly before that.
    """
    endless = [f"{name}={value}" for name, value in parts.items() if name not in _ENDING_PARTS]
    start = datetime(_late_year_like(first.year), first.month, first.day)  # noqa: DTZ001
    occurrences = iter(rrulestr(";".join(endless), dtstart=start))
    return next(occurrences, None) is not None


def _late_year_like(year: int) -> int:
    """A year shortly before 9999 whose dates fall on the same weekdays."""
    february = calendar.monthrange(year, _FEBRUARY)
    return next(late for late in _LATE_YEARS if calendar.monthrange(late, _FEBRUARY) == february)
