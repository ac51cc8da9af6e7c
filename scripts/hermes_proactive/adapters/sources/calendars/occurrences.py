"""Expanding one series of a calendar into its occurrences."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta

import icalendar
import recurring_ical_events
from icalendar.timezone import tzp

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.calendars.anniversaries import common_rule, special_days
from hermes_proactive.adapters.sources.calendars.listing import Span
from hermes_proactive.adapters.sources.calendars.properties import (
    Component,
    all_values,
    first_text,
)
from hermes_proactive.adapters.sources.calendars.recurrence import check_rule
from hermes_proactive.model.errors import Problem

# A day on which a series starts or ends: `DTSTART:20270301T090000` or `RRULE:UNTIL=20270401`.
_BOUNDING_DAY = re.compile(
    r"^(?:(?:DTSTART|DTEND|RECURRENCE-ID)\b.*:|RRULE:.*UNTIL=)(\d{8})",
    re.MULTILINE,
)
# A property by which a series may reach far beyond those days.
_OPEN_ENDED = re.compile(
    r"""
    ^ RDATE                       # further dates
    | ^ RRULE (?!.*UNTIL=\d{8})   # a rule with no last day
    | ^ DURATION: (?!PT|P\dD)     # more than a few days, such as DURATION:P6W
    | ^ RECURRENCE-ID; .* RANGE   # a change to all later occurrences
    """,
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_USED_PROPERTIES = (
    "BEGIN",
    "END",
    "UID",
    "SUMMARY",
    "DTSTART",
    "DTEND",
    "DURATION",
    "RRULE",
    "RDATE",
    "EXDATE",
    "RECURRENCE-ID",
    "SEQUENCE",
    "STATUS",
    "TRANSP",
    "ORGANIZER",
    "ATTENDEE",
    "X-MICROSOFT-CDO-BUSYSTATUS",
    "X-MICROSOFT-CDO-ALLDAYEVENT",
)
# Any other line, such as `GEO:north`, and any with no value. These must not spoil an event.
_UNUSED_LINE = re.compile(
    rf"^(?!(?:{'|'.join(_USED_PROPERTIES)})[;:].).*\n",
    re.MULTILINE | re.IGNORECASE,
)
# A recurrence rule, such as `RRULE:FREQ=WEEKLY`.
_RULE_LINE = re.compile(r"^RRULE:.*", re.MULTILINE)
# In a time zone, a rule that is costly to expand and that no real zone has: `FREQ=SECONDLY`.
_COSTLY_ZONE_RULE = re.compile(
    r"FREQ=(?!YEARLY)|INTERVAL=0|BY(HOUR|MINUTE|SECOND)=\d+,",
    re.IGNORECASE,
)

_REPEATING_PROPERTIES = ("RRULE", "RDATE", "RECURRENCE-ID")
_SHIFT = "X-SHIFT"  # our own note of how many seconds an occurrence was moved
_ZONE_MARGIN = timedelta(days=2)  # more than any two zones differ
_DURATION_MARGIN = timedelta(days=31)  # more than a duration that is not open-ended
_LONGEST_ZONE_NAME = 80


def load_zones(zones: list[str]) -> None:
    """Teach icalendar one file's time zones, in place of the last file's."""
    tzp.use_zoneinfo()
    for zone in zones:
        if _COSTLY_ZONE_RULE.search(zone):
            continue
        with suppress(Exception):  # the events that need this zone are reported
            _parse(zone)


def standard_zone(name: str) -> str:
    """The IANA name of a zone that a calendar names. Empty if there is none."""
    if not name:
        return ""
    try:
        return getattr(tzp.timezone(name), "key", "")
    except (ValueError, OSError):
        return ""


def expand(series: str, default_zone: str, span: Span) -> Iterator[Component]:
    """The occurrences of a series in a span and a little beyond it.

    An occurrence has a RECURRENCE-ID, with its original start, only if the event repeats.
    """
    if _is_far_from(series, span):
        return
    calendar = _parse_series(series, default_zone)
    repeats = False
    for event in calendar.walk("VEVENT"):
        _check_zones(event)
        if any(name in event for name in _REPEATING_PROPERTIES):
            repeats = True
        _prepare_rules(event, span)
        event["UID"] = "series"  # an event with no UID is one series too
        _note_shift(event)

    expansion = recurring_ical_events.of(calendar)
    for occurrence in expansion.between(span.start - _ZONE_MARGIN, span.end + _ZONE_MARGIN):
        if not repeats:
            occurrence.pop("RECURRENCE-ID", None)
        elif _SHIFT in occurrence:
            _restore_original_start(occurrence)
        yield occurrence


def _is_far_from(series: str, span: Span) -> bool:
    """Whether the text alone shows that a series misses the span, so that it needs no parsing."""
    days = _bounding_days(series)
    if days and min(days) > f"{span.end + _ZONE_MARGIN:%Y%m%d}":
        return True
    return is_long_over(series, span.start)


def is_long_over(series: str, moment: datetime) -> bool:
    """Whether the text alone shows that a series ended before a moment."""
    days = _bounding_days(series)
    return bool(days) and max(days) < f"{moment - _DURATION_MARGIN:%Y%m%d}"


def _bounding_days(series: str) -> list[str]:
    """Days, as YYYYMMDD, between which all of a series lies. Empty if it is open-ended."""
    if _OPEN_ENDED.search(series):
        return []
    return _BOUNDING_DAY.findall(series)


def _parse_series(series: str, default_zone: str) -> Component:
    """Parse what is used of a series, as a calendar of its own."""
    text = _UNUSED_LINE.sub("", series)
    text = _RULE_LINE.sub(_tidy_rule, text)
    if len(text) > limits.EVENT_BYTES:
        raise Problem("event_limit-size", megabytes=limits.EVENT_BYTES // limits.MB)
    if default_zone:
        text = f"X-WR-TIMEZONE:{default_zone}\n{text}"
    return _parse(text)


def _parse(content: str) -> Component:
    return icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR\n{content}END:VCALENDAR\n")


def _tidy_rule(rule: re.Match[str]) -> str:
    """Remove what the library refuses: Exchange writes `BYDAY=MO, TU`."""
    return rule.group().replace(" ", "").rstrip(";")


def _check_zones(event: Component) -> None:
    """Refuse a time in an unknown zone, which the library would read as a local time."""
    for name in ("DTSTART", "DTEND"):
        value = event.get(name)
        if not value or not isinstance(value.dt, datetime):
            continue
        zone_name = value.params.get("TZID")
        if zone_name and value.dt.tzinfo is None:
            raise Problem("event_zone", zone=zone_name[:_LONGEST_ZONE_NAME])


def _prepare_rules(event: Component, span: Span) -> None:
    """Check an event's rules, and put dates in place of those that the library cannot follow."""
    rules = [rule.to_ical().decode() for rule in all_values(event, "RRULE")]
    event.pop("RRULE", None)
    for rule in rules:
        first = event["DTSTART"].dt
        first_day = date(first.year, first.month, first.day)
        start = (span.start - _DURATION_MARGIN).date()
        end = (span.end + _ZONE_MARGIN).date()
        days = special_days(rule, first_text(event, "SUMMARY"), first_day, start, end)
        if days is None:
            check_rule(common_rule(rule), first_day, span.end.date())
            event.add("RRULE", icalendar.vRecur.from_ical(common_rule(rule)))
        elif days:
            event.add("RDATE", [first + (day - first_day) for day in days])


def _note_shift(event: Component) -> None:
    """Note how far a change to "this and all later occurrences" moves them.

    The library gives them all one RECURRENCE-ID, and the note lets each get its own back.
    """
    original = event.get("RECURRENCE-ID")
    if original is not None and "RANGE" in original.params:
        shift = event["DTSTART"].dt - original.dt
        event[_SHIFT] = str(shift.total_seconds())


def _restore_original_start(occurrence: Component) -> None:
    shift = timedelta(seconds=float(occurrence[_SHIFT]))
    original_start = occurrence["DTSTART"].dt - shift
    occurrence["RECURRENCE-ID"] = icalendar.vDDDTypes(original_start)
