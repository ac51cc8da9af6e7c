"""The time zones that a text can name beside a time: "3pm CET"."""

import re
from functools import cache
from zoneinfo import ZoneInfo

from hermes_proactive.model.languages import language_codes, words


def named_zone(text: str) -> ZoneInfo | None:
    """The zone that some word of a plain text names."""
    for zone, names in _names_by_zone().items():
        if re.search(f"(?<![a-z])({names})(?![a-z])", text):
            return ZoneInfo(zone)
    return None


def zone_length(text: str) -> int:
    """How many characters at the start of a text name a zone: " cet" or " (cet)"."""
    match = _zone_after_a_time().match(text)
    if match is None:
        return 0
    return match.end()


@cache
def _zone_after_a_time() -> re.Pattern[str]:
    names = "|".join(_names_by_zone().values())
    return re.compile(rf" \(?({names})\b\)?(?![+-]\d)")  # "gmt+2" is another zone


@cache
def _names_by_zone() -> dict[str, str]:
    """For each zone, a pattern for its names in every language."""
    names: dict[str, list[str]] = {}
    for code in language_codes():
        zones = words(code, "mail_dates").get("zones", {})
        for zone, patterns in zones.items():
            names.setdefault(zone, []).extend(patterns)
    return {zone: "|".join(patterns) for zone, patterns in names.items()}
