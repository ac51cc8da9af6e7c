"""The time zone of a city."""

import unicodedata
from zoneinfo import available_timezones

from hermes_proactive.model.languages import read_table
from hermes_proactive.model.shipped import TEMPLATES


def zone_of_city(typed: str) -> str | None:
    """The zone of "new york", "São Paulo" or "Munich"."""
    city = _letters(typed)
    for zone in sorted(available_timezones()):
        area, _, zones_city = zone.rpartition("/")
        if area not in ("", "Etc") and _letters(zones_city) == city:
            return zone
    for zone, cities in read_table(TEMPLATES / "cities.toml").items():
        if city in map(_letters, cities):
            return str(zone)
    return None


def _letters(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return "".join(filter(str.isalnum, decomposed))
