"""Values as people type them."""

import re
from contextlib import suppress
from datetime import time
from difflib import get_close_matches
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.holidays import public_holidays
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.zones import zone_at_offset

# "9", "9:00", "21.30", "21h30", "21:30:00", "9pm", "9:30 p.m."
_CLOCK = re.compile(
    r"""
    (?P<hour>\d{1,2})
    (?: \s* [:.h：] \s* (?P<minute>\d\d)? (?::00)? )?
    \s*
    (?: (?P<half>[ap]) \.? m \.? )?
    """,
    re.IGNORECASE | re.VERBOSE,
)

# "dana@example.com", "Dana <dana@example.com>"
_ADDRESS = re.compile(r"(?:[^<>]*<)?(?P<address>[^\s<>@,;]+@[^\s<>@,;]+)>?")

_EXAMPLE_ZONE = "Europe/Berlin"

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_FULL_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class BadValue(Problem, ValueError):
    """A setting's value is wrong. It is a `ValueError` so that pydantic notes which setting."""


class Section(BaseModel):
    """A group of settings. The docstring under each field is its entry in the manual."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        defer_build=True,  # only the whole is validated, so no part needs a validator of its own
    )


def zone_name(value: str) -> str:
    """The IANA name that `value` spells, whatever its case, or that an offset stands for."""
    if value == "UTC":
        return value
    fixed = zone_at_offset(value)
    if fixed:
        return fixed
    if "/" in value and value[0].isupper():  # the usual case, without listing every zone
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(value).key
    zones = {name.lower(): name for name in available_timezones()}
    typed = value.strip().lower().replace(" ", "_")
    if typed in zones:
        return zones[typed]
    raise BadValue("bad_value-zone", value=repr(value), nearest=_nearest_zone(typed, zones))


def one_or_many(value: object) -> object:
    """Take a single text for a list of one."""
    if isinstance(value, str):
        return [value]
    return value


def folded(value: object) -> object:
    """Text without its case and outer spaces. Anything else is left for pydantic to refuse."""
    if isinstance(value, str):
        return value.strip().lower()
    return value


def _nearest_zone(typed: str, zones: dict[str, str]) -> str:
    """The zone of the city that was typed, or else the closest spelling."""
    if any(map(str.isdigit, typed)):  # the closest spelling of an offset has the opposite sign
        return _EXAMPLE_ZONE
    for name in sorted(zones):
        if name.endswith(f"/{typed}"):
            return zones[name]
    close = get_close_matches(typed, zones, n=1)
    if close:
        return zones[close[0]]
    return _EXAMPLE_ZONE


def _clock_time(value: object) -> time:
    if isinstance(value, time):
        return value
    if isinstance(value, str | int):
        parsed = _parse_clock(str(value).strip())
        if parsed is not None:
            return parsed
    raise BadValue("bad_value-time", value=repr(value))


def _parse_clock(text: str) -> time | None:
    found = _CLOCK.fullmatch(text)
    if found is None:
        return None
    hour = int(found["hour"])
    minute = int(found["minute"] or 0)
    if found["half"]:
        if not 1 <= hour <= 12:
            return None
        hour %= 12
        if found["half"].lower() == "p":
            hour += 12
    if minute >= 60 or (hour, minute) > (24, 0):
        return None
    return time(hour % 24, minute)


def _clock_text(value: time) -> str:
    return f"{value:%H:%M}"


def _email(value: str) -> str:
    found = _ADDRESS.fullmatch(value)
    if found is None:
        raise BadValue("bad_value-address", value=repr(value))
    return found["address"].lower()


def _language(value: str) -> str:
    """Any language that has a folder."""
    for code in language_codes():
        if code.lower() == value.lower():
            return code
    raise BadValue("bad_value-language", value=repr(value), codes=", ".join(language_codes()))


def _holiday_place(value: str) -> str:
    """A country or a region whose holidays are known, in any case. Empty means none."""
    place = value.upper().replace("_", "-")
    try:
        public_holidays(place)
    except NotImplementedError:
        raise BadValue("bad_value-holidays", value=repr(value)) from None
    return place


def _weekday(value: object) -> object:
    name = folded(value)
    if name in _FULL_WEEKDAYS:
        return str(name)[:3]
    return name


ClockTime = Annotated[
    time,
    BeforeValidator(_clock_time),
    PlainSerializer(_clock_text, return_type=str),
]
Zone = Annotated[str, AfterValidator(zone_name)]
Email = Annotated[str, AfterValidator(_email)]
LanguageCode = Annotated[str, AfterValidator(_language)]
HolidayPlace = Annotated[str, AfterValidator(_holiday_place)]
Weekday = Annotated[
    Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
    BeforeValidator(_weekday),
]
Count = Annotated[int, Field(ge=0, le=1000)]
Minutes = Annotated[int, Field(ge=0, le=10_080)]
Days = Annotated[int, Field(ge=0, le=3650)]
