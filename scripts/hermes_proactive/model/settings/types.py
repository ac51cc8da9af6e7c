"""Values as people type them."""

import re
from datetime import time
from difflib import get_close_matches
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

_CLOCK = re.compile(
    r"(\d{1,2})(?:\s*[:.h：]\s*(\d\d)?(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE
)
_ADDRESS = re.compile(r"(?:[^<>]*<)?([^\s<>@,;]+@[^\s<>@,;]+)>?")


class Section(BaseModel):
    """A group of settings. The docstring under each field is its entry in the manual."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, use_attribute_docstrings=True
    )


def _clock(value: object) -> time:
    if isinstance(value, time):
        return value
    if found := _CLOCK.fullmatch(str(value).strip() if isinstance(value, str | int) else ""):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if half and 1 <= hour <= 12:
            hour, half = hour % 12 + 12 * (half == "p"), ""
        if not half and minute < 60 and (hour, minute) <= (24, 0):
            return time(hour % 24, minute)
    raise ValueError(f'{value!r} is not a time of day; write it like "9:00" or "21:30"')


def zone_name(value: str) -> str:
    """The IANA name that `value` spells, whatever its case."""
    if "/" in value and value[0].isupper():  # the usual case, without listing every zone
        try:
            return ZoneInfo(value).key
        except (KeyError, ValueError, OSError):
            pass
    if value == "UTC":
        return value
    names = {name.lower(): name for name in available_timezones()}
    typed = value.strip().lower().replace(" ", "_")
    if typed in names:
        return names[typed]
    near = [name for name in sorted(names) if name.endswith(f"/{typed}")] or get_close_matches(
        typed, names, 1
    )
    raise ValueError(
        f'{value!r} is not a time zone; did you mean "{names[near[0]] if near else "Europe/Berlin"}"?'
    )


def _email(value: str) -> str:
    if found := _ADDRESS.fullmatch(value):
        return found[1].lower()
    raise ValueError(f"{value!r} is not one mail address")


def one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


ClockTime = Annotated[
    time, BeforeValidator(_clock), PlainSerializer(lambda value: f"{value:%H:%M}", return_type=str)
]
Zone = Annotated[str, AfterValidator(zone_name)]
Email = Annotated[str, AfterValidator(_email)]
Count = Annotated[int, Field(ge=0, le=1000)]
Minutes = Annotated[int, Field(ge=0, le=10_080)]
Days = Annotated[int, Field(ge=0, le=3650)]
