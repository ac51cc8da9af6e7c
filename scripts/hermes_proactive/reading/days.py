"""The calendar arithmetic behind each kind of date phrase. None means past, impossible or unsure."""

from collections.abc import Callable, Mapping
from datetime import date, timedelta

Fields = Mapping[str, int]

MINUTES, HOURS, WORKING_DAYS, DAYS, WEEKS, FORTNIGHTS, MONTHS, YEARS = range(1, 9)  # the field `unit`
_FRIDAY, _SATURDAY = 4, 5
_NEAR = timedelta(60)


def resolve(kind: str, fields: Fields, today: date) -> date | None:
	try:
		day = _KINDS[kind](fields, today)
	except (ValueError, OverflowError, IndexError):
		return None
	return day if day and day >= today else None


def numeric(fields: Fields, today: date, order: str, habit: str) -> date | None:
	"""A date such as 4/5. Without an `order`, the one reading that is possible or near wins, and then `habit`."""
	a, b = fields["a"], fields["b"]
	dmy, mdy = (resolve("date", {**fields, "d": day, "m": month}, today) for day, month in ((a, b), (b, a)))
	if max(a, b) > 12 or a == b:
		return dmy or mdy
	if order or "dot" in fields:
		return mdy if order == "mdy" else dmy
	near = [day for day in (dmy, mdy) if day and day - today <= _NEAR]
	return near[0] if len(near) == 1 else {"dmy": dmy, "mdy": mdy}.get(habit)


def fits(fields: Fields, day: date) -> bool:
	return fields.get("wd", fields.get("short", day.weekday())) == day.weekday()


def _month(today: date, ahead: int) -> date:
	year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
	return date(year, month + 1, 1)


def _last_day(month: date) -> date:
	return _month(month, 1) - timedelta(1)


def _in_month(fields: Fields, today: date, pick: Callable[[date], date]) -> date:
	"""Without a year, a day that is only a little behind is past rather than next year's."""
	month = fields.get("m", fields.get("mm"))
	if month is None:
		return pick(_month(today, fields.get("shift", 0)))
	if (year := fields.get("y", today.year + 1 if "following" in fields else None)) is not None:
		return pick(date(year if year > 99 else year + (2000 if year < 70 else 1900), month, 1))
	first = date(today.year - (month - today.month > 10), month, 1)
	return pick(first.replace(year=first.year + (today - _last_day(first) > _NEAR * 0.75)))


def _date(fields: Fields, today: date) -> date | None:
	day = _in_month({"shift": fields["d"] < today.day, **fields}, today, lambda month: month.replace(day=fields["d"]))
	return day + timedelta(("after" in fields) - ("eve" in fields)) if fits(fields, day) else None


def _nth(fields: Fields, today: date) -> date | None:
	def pick(first: date) -> date:
		days = [day for index in range(_last_day(first).day) if fits(fields, day := first + timedelta(index))]
		return days[max(fields.get("nth", 0), 0) - 1]

	return _in_month(fields, today, pick)


def _weekday(fields: Fields, today: date) -> date | None:
	ahead = fields.get("wd", fields.get("short", 0)) - today.weekday()
	if "next" in fields or "coming" in fields:  # "mercredi prochain", on a Tuesday, is either
		return None if "coming" in fields and ahead == 1 else today + timedelta(ahead + 7)
	if "shift" in fields or "this" in fields:  # at the weekend, "this week" is the next
		return today + timedelta(ahead, weeks=fields.get("shift") or (ahead < 0 and today.weekday() >= _SATURDAY))
	extra = ("plus" in fields) + 2 * ("fortnight" in fields)
	return today + timedelta(ahead % 7 or 7 * (not extra), weeks=extra + fields.get("n", 1) - 1)


def _span(fields: Fields, today: date) -> date | None:
	count, unit = fields.get("n", 1), fields.get("unit", DAYS)
	if unit == WORKING_DAYS:
		days = (today + timedelta(index) for index in range(1, 2 * count + 3))
		return [today, *(day for day in days if day.weekday() < _SATURDAY)][count]
	if unit in (MONTHS, YEARS):
		month = _month(today, count * (12 if unit == YEARS else 1))
		return month.replace(day=min(today.day, _last_day(month).day))
	return today + timedelta(count * {WEEKS: 7, FORTNIGHTS: 14}.get(unit, 1))


def _holiday(fields: Fields, today: date) -> date | None:
	day = date(fields.get("y", today.year + ("following" in fields)), *divmod(fields["holiday"], 100))
	return _offset(fields, day.replace(year=day.year + (day < today and "y" not in fields)))


def _offset(fields: Fields, day: date) -> date | None:
	return _span(fields, day) if "unit" in fields else day


_KINDS: dict[str, Callable[[Fields, date], date | None]] = {
	"date": _date,
	"day": _date,
	"nth": _nth,
	"weekday": _weekday,
	"relative": lambda fields, today: _offset(
		fields, today + timedelta(fields.get("days", 0) + 7 * ("plus" in fields))
	),
	"span": _span,
	"week_end": lambda fields, today: _weekday({"wd": _FRIDAY, "shift": fields.get("shift", 0)}, today),
	"weekend": lambda _, today: today + timedelta(6 - today.weekday()),
	"month_end": lambda fields, today: _in_month(fields, today, _last_day),
	"next_week": lambda _, today: today + timedelta(7 - today.weekday()),
	"holiday": _holiday,
	"past": lambda *_: None,
}
