"""Public holidays. The library is slow to import, so it is loaded only when a place is set."""

from collections.abc import Container
from datetime import date
from functools import cache
from importlib import resources


@cache
def public_holidays(place: str) -> Container[date]:
    """The holidays of a country ("DE") or of a part of one ("DE-BY"); none for no place.

    Raises `NotImplementedError` for a place that the library does not know.
    """
    if not place:
        return ()
    from holidays import country_holidays

    country, _, region = place.partition("-")
    return country_holidays(country, subdiv=region or None)


def country_of_zone(zone: str) -> str:
    """The country that a time zone lies in. Empty if it has none, or its holidays are unknown."""
    from holidays import list_supported_countries

    table = resources.files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8")
    for row in table.splitlines():
        if row.startswith("#"):
            continue
        country, _position, name, *_comment = row.split("\t")
        if name == zone and country in list_supported_countries():
            return country
    return ""
