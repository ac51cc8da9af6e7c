"""Reading the properties of what the icalendar library has parsed."""

from datetime import date, datetime, time, tzinfo
from typing import Any

from hermes_proactive.adapters.sources.mail.mime_text import one_line

Component = Any  # a parsed VEVENT; the library's properties have no useful types


def all_values(holder: Component, name: str) -> list[Any]:
    """The values of a property or a parameter that may be missing or repeated."""
    value = holder.get(name, [])
    if isinstance(value, list):
        return value
    return [value]


def first_text(holder: Component, name: str) -> str:
    """The first value of a property or a parameter, on one line. Empty without one."""
    values = all_values(holder, name)
    if not values:
        return ""
    return one_line(str(values[0]))


def keyword(holder: Component, name: str) -> str:
    """A value from a fixed set, such as a STATUS, in upper case."""
    return first_text(holder, name).upper()


def in_zone(value: date, zone: tzinfo) -> datetime:
    """A date or a time as a moment in `zone`. A date is its midnight there."""
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    if value.tzinfo is None:
        return value.replace(tzinfo=zone)
    return value.astimezone(zone)
