"""The days of the rules that dateutil cannot follow.

Those are rules in another calendar system, and rules whose day some years lack (RFC 7529).
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise

from hermes_proactive.adapters.sources.calendars.recurrence import RuleParts, parse_rule
from hermes_proactive.adapters.sources.calendars.scales import (
    BACKWARD,
    FORWARD,
    GREGORIAN,
    SCALES,
    Month,
    Scale,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.rules.situations.titles import names_an_occasion

_OMIT = "OMIT"
_KNOWN_PARTS = {
    "RSCALE",
    "FREQ",
    "SKIP",
    "INTERVAL",
    "COUNT",
    "UNTIL",
    "BYMONTH",
    "BYMONTHDAY",
    "WKST",
}
_MARGIN = timedelta(days=95)  # so that the months on either side of a span are whole
_LEAP_DAY = (2, 29)
_LONGEST_SCALE_NAME = 40


def special_days(rule: str, title: str, first: date, start: date, end: date) -> list[date] | None:
    """The days from `start` to `end` of a series that began on `first`. None for a common rule.

    By the standard, a year that lacks the day is left out unless the rule says otherwise. A
    birthday is kept all the same.
    """
    parts = parse_rule(rule)
    scale_name = parts.get("RSCALE", GREGORIAN)
    if scale_name == GREGORIAN and not _may_lack_its_day(parts, title, first):
        return None
    scale = SCALES.get(scale_name)
    if scale is None or not _is_simple(parts):
        raise Problem("event_rule-scale", scale=scale_name[:_LONGEST_SCALE_NAME])

    skip = _OMIT
    if names_an_occasion(title):
        skip = scale.custom
    days = _days(parts, scale, parts.get("SKIP", skip), first, _months(scale, start, end))
    return [day for day in days if max(start, first) <= day <= min(end, _until(parts))]


def common_rule(rule: str) -> str:
    """A rule for which `special_days` gives None, without the parts that dateutil refuses."""
    parts = [part for part in rule.split(";") if not part.upper().startswith(("RSCALE=", "SKIP="))]
    return ";".join(parts)


def _may_lack_its_day(parts: RuleParts, title: str, first: date) -> bool:
    """Whether a Gregorian rule is to be moved to another day where its own does not exist."""
    if not _is_simple(parts):
        return False
    if "SKIP" in parts:
        return parts["SKIP"] != _OMIT
    month = int(parts.get("BYMONTH", first.month))
    day = int(parts.get("BYMONTHDAY", first.day))
    return (month, day) == _LEAP_DAY and names_an_occasion(title)


def _is_simple(parts: RuleParts) -> bool:
    """Whether the rule names one day in a year, or one day in every month."""
    if not parts.keys() <= _KNOWN_PARTS or any("," in value for value in parts.values()):
        return False
    if parts.get("FREQ") == "MONTHLY":
        return parts.get("INTERVAL", "1") == "1" and not parts.keys() & {"COUNT", "BYMONTH"}
    names_one_month = "BYMONTH" in parts or "BYMONTHDAY" not in parts
    return parts.get("FREQ") == "YEARLY" and names_one_month


def _until(parts: RuleParts) -> date:
    if "UNTIL" not in parts:
        return date.max
    return date.fromisoformat(parts["UNTIL"][: len("YYYYMMDD")])


@lru_cache(maxsize=len(SCALES))
def _months(scale: Scale, start: date, end: date) -> Mapping[Month, list[date]]:
    """The whole months in and around a span, in order, each with its days."""
    months = defaultdict(list)
    day = start - _MARGIN
    while day <= end + _MARGIN:
        month, _ = scale.locate(day)
        months[month].append(day)
        day += timedelta(days=1)
    return dict(list(months.items())[1:-1])


def _days(
    parts: RuleParts,
    scale: Scale,
    skip: str,
    first: date,
    months: Mapping[Month, list[date]],
) -> Iterator[date]:
    first_month, first_day = scale.locate(first)
    wanted = list(months)
    if parts["FREQ"] == "YEARLY":
        wanted = list(_yearly_months(parts, skip, first_month, wanted))

    number = int(parts.get("BYMONTHDAY", first_day))
    for month in wanted:
        days = months[month]
        if 0 < number <= len(days):
            yield days[number - 1]
        elif -len(days) <= number < 0:
            yield days[number]
        elif skip == BACKWARD:
            yield days[-1]
        elif skip == FORWARD:
            yield days[-1] + timedelta(days=1)


def _yearly_months(
    parts: RuleParts, skip: str, first: Month, months: list[Month]
) -> Iterator[Month]:
    """Those of some consecutive months in which a yearly rule falls."""
    number = first.number
    is_leap = first.is_leap
    if "BYMONTH" in parts:
        number = int(parts["BYMONTH"].removesuffix("L"))
        is_leap = parts["BYMONTH"].endswith("L")

    for month, following in pairwise(months):
        if month.is_leap or month.number != number or not _is_turn(parts, month.year - first.year):
            continue
        if not is_leap:
            yield month
        elif following.is_leap or skip == FORWARD:
            yield following
        elif skip == BACKWARD:
            yield month


def _is_turn(parts: RuleParts, years_since_first: int) -> bool:
    turn, rest = divmod(years_since_first, int(parts.get("INTERVAL", 1)))
    return rest == 0 and ("COUNT" not in parts or turn < int(parts["COUNT"]))
