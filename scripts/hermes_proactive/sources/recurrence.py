"""Refusing a recurrence rule before it is expanded: an expansion, once begun, cannot be interrupted."""

import calendar
from datetime import date, datetime
from math import prod

from dateutil.rrule import rrulestr  # type: ignore[import-untyped, unused-ignore]

from ..errors import Problem
from . import limits

_DAY = 86400
_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}


def check_rule(rule: str, first: date, last: date) -> None:
	"""`first` is the day on which the series starts, and `last` the end of the horizon."""
	parts = dict(part.split("=", 1) for part in rule.upper().split(";") if part)
	unit, interval = _SECONDS.get(parts["FREQ"], _DAY), int(parts.get("INTERVAL", 1))
	if interval < 1 or (unit < _DAY and "BYSETPOS" in parts):
		raise Problem("event_rule", "Its recurrence rule is not valid.")
	times = prod(parts.get(name, "").count(",") + 1 for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
	count = int(parts.get("COUNT", 0))
	most = count if count > 0 else float("inf")
	a_day = times * max(1, _DAY / (unit * interval))
	if min(a_day, most) > limits.OCCURRENCES_A_DAY:
		raise Problem("event_limit", f"It repeats more than {limits.OCCURRENCES_A_DAY} times a day, the limit.")
	sparse = parts["FREQ"] == "YEARLY" and a_day == 1  # birthdays with no year start in 1604
	if not sparse and min(a_day * (last - first).days, most) > limits.RECURRENCE_STEPS:
		raise Problem("event_limit", f"It repeats more than {limits.RECURRENCE_STEPS:,} times, the limit.")
	if any(name.startswith("BY") for name in parts) and not _ever_occurs(parts, first):
		raise Problem("event_rule", "Its recurrence rule names a day that never comes.")


def _ever_occurs(parts: dict[str, str], first: date) -> bool:
	"""dateutil searches up to the year 9999 for the next occurrence, so ask it in a like year shortly before that."""
	shape = calendar.monthrange(first.year, 2)
	year = next(year for year in range(9970, 9900, -1) if calendar.monthrange(year, 2) == shape)
	endless = ";".join(f"{name}={value}" for name, value in parts.items() if name not in ("COUNT", "UNTIL"))
	start = datetime(year, first.month, first.day)  # noqa: DTZ001
	return next(iter(rrulestr(endless, dtstart=start)), None) is not None
