"""Works out which day a date phrase means, from its fields and the day on which it was written."""

from calendar import SATURDAY, SUNDAY
from collections.abc import Callable
from datetime import date, timedelta
from enum import IntEnum

from hermes_proactive.model.workdays import Workdays
from hermes_proactive.rules.reading.grammar import Fields, PhraseKind

DAY_FIRST = "dmy"
MONTH_FIRST = "mdy"

_DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)
_MONTHS_IN_A_YEAR = 12
_NEAR = timedelta(days=60)  # of the two readings of 4/5, one within this time is the likelier
_RECENT_PAST = timedelta(days=45)  # a month that ended within this time is not next year's
_CENTURY_TURN = 70  # a year of two digits below this is in our century


class Unit(IntEnum):
    """The values of the field `unit`."""

    MINUTES = 1
    HOURS = 2
    WORKING_DAYS = 3
    DAYS = 4
    WEEKS = 5
    FORTNIGHTS = 6
    MONTHS = 7
    YEARS = 8


def resolve_day(kind: PhraseKind, fields: Fields, today: date, workdays: Workdays) -> date | None:
    """The day that a phrase means. None if it is past, impossible or unsure."""
    day: date | None
    try:
        if kind in _BY_WORKDAYS:
            day = _BY_WORKDAYS[kind](fields, today, workdays)
        else:
            day = _BY_CALENDAR[kind](fields, today)
    except (ValueError, OverflowError, IndexError):  # 30 February, or a fifth Monday
        return None
    if day is None or day < today:
        return None
    return day


def numeric_day(
    fields: Fields, today: date, workdays: Workdays, order: str, habit: str
) -> date | None:
    """The day that a date such as 4/5 means.

    A reading that is the only possible one wins. Then comes `order`, if one is known; then the
    only reading that is near; and last `habit`, the order that is usual where the writer lives.
    """
    first = fields["first"]
    second = fields["second"]
    day_first = resolve_day(
        PhraseKind.DATE, {**fields, "day": first, "month": second}, today, workdays
    )
    month_first = resolve_day(
        PhraseKind.DATE, {**fields, "day": second, "month": first}, today, workdays
    )
    readings = {DAY_FIRST: day_first, MONTH_FIRST: month_first}

    if max(first, second) > _MONTHS_IN_A_YEAR or first == second:
        return day_first or month_first
    if order:
        return readings[order]
    if "dot" in fields:
        return day_first
    near = [day for day in readings.values() if day and day - today <= _NEAR]
    if len(near) == 1:
        return near[0]
    return readings.get(habit)


def fits_weekday(fields: Fields, day: date) -> bool:
    """Whether a day falls on the weekday that a phrase names, if it names one."""
    weekday = _named_weekday(fields)
    return weekday is None or weekday == day.weekday()


def _named_weekday(fields: Fields) -> int | None:
    return fields.get("weekday", fields.get("short_weekday"))


def _months_after(day: date, months: int) -> date:
    """The first day of the month that comes so many months after a day's."""
    year, month_index = divmod(day.month - 1 + months, _MONTHS_IN_A_YEAR)
    return date(day.year + year, month_index + 1, 1)


def _last_day(month: date) -> date:
    return _months_after(month, 1) - _DAY


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    if year < _CENTURY_TURN:
        return 2000 + year
    return 1900 + year


def _named_month(fields: Fields, today: date) -> date:
    """The first day of the month that a phrase names, or else counts from this one."""
    month = fields.get("month", fields.get("month_number"))
    if month is None:
        return _months_after(today, fields.get("shift", 0))
    if "year" in fields:
        return date(_full_year(fields["year"]), month, 1)
    if "following" in fields:
        return date(today.year + 1, month, 1)

    # Without a year, a month that is only a little behind is past, rather than next year's.
    year = today.year
    if today.month == 1 and month == _MONTHS_IN_A_YEAR:
        year -= 1
    first_day = date(year, month, 1)
    if today - _last_day(first_day) > _RECENT_PAST:
        return first_day.replace(year=year + 1)
    return first_day


def _day_of_month(fields: Fields, today: date) -> date | None:
    """Resolve "5 March" or "the 5th". A weekday that does not fit makes it unsure."""
    if fields["day"] < today.day:  # without a month, it is next month's
        fields = {"shift": 1, **fields}
    day = _named_month(fields, today).replace(day=fields["day"])
    if not fits_weekday(fields, day):
        return None
    if "after" in fields:
        return day + _DAY
    if "eve" in fields:
        return day - _DAY
    return day


def _nth_of_month(fields: Fields, today: date) -> date:
    """Resolve "the second Friday of March" or "the last day of the month"."""
    month = _named_month(fields, today)
    fitting = []
    for number in range(1, _last_day(month).day + 1):
        day = month.replace(day=number)
        if fits_weekday(fields, day):
            fitting.append(day)
    nth = fields.get("nth", 0)
    if nth > 0:
        return fitting[nth - 1]
    return fitting[-1]


def _weekday(fields: Fields, today: date) -> date | None:
    """Resolve "Friday", "next Friday" or "a week on Friday"."""
    weekday = _named_weekday(fields) or 0
    days_ahead = weekday - today.weekday()
    if "coming" in fields and days_ahead == 1:
        return None  # "the coming Wednesday", on a Tuesday, may be tomorrow or next week's
    if "next" in fields or "coming" in fields:
        return _in_week(weekday, today, weeks_ahead=1)
    if "shift" in fields or "this" in fields:
        return _in_week(weekday, today, weeks_ahead=fields.get("shift", 0))

    extra_weeks = 0
    if "plus" in fields:
        extra_weeks += 1
    if "fortnight" in fields:
        extra_weeks += 2
    if days_ahead == 0 and extra_weeks == 0:  # "Friday", on a Friday, is a week away
        extra_weeks = 1
    extra_weeks += fields.get("count", 1) - 1  # "three Fridays from now"
    return today + timedelta(days=days_ahead % 7, weeks=extra_weeks)


def _in_week(weekday: int, today: date, *, weeks_ahead: int) -> date:
    """A weekday of this week or of another. At the weekend, "this week" is the one to come."""
    days_ahead = weekday - today.weekday()
    if weeks_ahead == 0 and days_ahead < 0 and today.weekday() >= SATURDAY:
        weeks_ahead = 1
    return today + timedelta(days=days_ahead, weeks=weeks_ahead)


def _span_after(fields: Fields, start: date, workdays: Workdays) -> date:
    """Resolve "in three days", counted from `start`."""
    count = fields.get("count", 1)
    match fields.get("unit"):
        case Unit.WORKING_DAYS:
            return workdays.after(start, count)
        case Unit.WEEKS:
            return start + timedelta(weeks=count)
        case Unit.FORTNIGHTS:
            return start + timedelta(weeks=2 * count)
        case Unit.MONTHS:
            return _same_day_months_after(start, count)
        case Unit.YEARS:
            return _same_day_months_after(start, count * _MONTHS_IN_A_YEAR)
        case _:
            return start + timedelta(days=count)


def _same_day_months_after(day: date, months: int) -> date:
    """The same day of a later month, or that month's last day if it is too short."""
    month = _months_after(day, months)
    return month.replace(day=min(day.day, _last_day(month).day))


def _with_any_span(fields: Fields, day: date, workdays: Workdays) -> date:
    """Add the "two days after" that a phrase may put before its day."""
    if "unit" in fields:
        return _span_after(fields, day, workdays)
    return day


def _relative(fields: Fields, today: date, workdays: Workdays) -> date:
    """Resolve "tomorrow" or "a week from today"."""
    day = today + timedelta(days=fields.get("days_ahead", 0))
    if "plus" in fields:
        day += _WEEK
    return _with_any_span(fields, day, workdays)


def _holiday(fields: Fields, today: date, workdays: Workdays) -> date:
    """Resolve "Christmas": the next one, unless a year is named."""
    month, day_of_month = divmod(fields["holiday"], 100)
    day = date(fields.get("year", today.year), month, day_of_month)
    if "year" not in fields and ("following" in fields or day < today):
        day = day.replace(year=day.year + 1)
    return _with_any_span(fields, day, workdays)


def _end_of_week(fields: Fields, today: date, workdays: Workdays) -> date:
    return workdays.end_of_week(today, weeks_ahead=fields.get("shift", 0))


def _end_of_weekend(_: Fields, today: date) -> date:
    return _in_week(SUNDAY, today, weeks_ahead=0)


def _end_of_month(fields: Fields, today: date) -> date:
    return _last_day(_named_month(fields, today))


def _start_of_next_week(_: Fields, today: date, workdays: Workdays) -> date:
    return workdays.start_of_next_week(today)


def _no_day(_: Fields, today: date) -> None:
    return None


_BY_WORKDAYS: dict[PhraseKind, Callable[[Fields, date, Workdays], date]] = {
    PhraseKind.RELATIVE: _relative,
    PhraseKind.SPAN: _span_after,
    PhraseKind.WEEK_END: _end_of_week,
    PhraseKind.NEXT_WEEK: _start_of_next_week,
    PhraseKind.HOLIDAY: _holiday,
}

_BY_CALENDAR: dict[PhraseKind, Callable[[Fields, date], date | None]] = {
    PhraseKind.DATE: _day_of_month,
    PhraseKind.DAY: _day_of_month,
    PhraseKind.NTH: _nth_of_month,
    PhraseKind.WEEKDAY: _weekday,
    PhraseKind.WEEKEND: _end_of_weekend,
    PhraseKind.MONTH_END: _end_of_month,
    PhraseKind.PAST: _no_day,
}
