"""Time zones that are only a distance from UTC.

The zone database counts these westwards, so its `Etc/GMT-2` is what people call GMT+2.
"""

import re

# "GMT+2", "utc -03:00", "+0200". Hours are whole, since the database has no other fixed zones.
_OFFSET = re.compile(r"(?i)(?:gmt|utc)? ?(?P<sign>[+−–-]) ?(?P<hours>\d\d?)(?::?00|h)?")
_FIXED_ZONE = re.compile(r"Etc/GMT(?P<westwards>[+-]\d+)")
_OFFSETS = range(-12, 15)


def zone_at_offset(text: str) -> str | None:
    """The name of the zone that a text such as "GMT+2" means."""
    found = _OFFSET.fullmatch(text.strip())
    if found is None:
        return None
    hours = int(found["hours"])
    if found["sign"] != "+":
        hours = -hours
    if hours not in _OFFSETS:
        return None
    if hours == 0:
        return "UTC"
    return f"Etc/GMT{-hours:+}"


def spoken_name(zone: str) -> str:
    """A zone's name as people say it: "UTC+2" for `Etc/GMT-2`."""
    found = _FIXED_ZONE.fullmatch(zone)
    if found is None:
        return zone
    return f"UTC{-int(found['westwards']):+}"
