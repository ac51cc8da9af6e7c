"""The calendar systems that a recurrence rule may name in RSCALE (RFC 7529).

Each library is imported only when an event needs it.
"""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

GREGORIAN = "GREGORIAN"
BACKWARD = "BACKWARD"
FORWARD = "FORWARD"

_HEBREW_ADAR = 12  # as pyluach counts, from Nisan. A leap year has a second Adar after it.
_HEBREW_MONTHS_BEFORE_TISHREI = 6


class Month(NamedTuple):
    """A month of some calendar system. A leap month has the number of the month before it."""

    year: int
    number: int
    is_leap: bool = False


class Scale(NamedTuple):
    """One calendar system."""

    locate: Callable[[date], tuple[Month, int]]  # the month and the day of the month
    custom: str = BACKWARD  # which way a birthday goes in a year that lacks its day


def _gregorian(day: date) -> tuple[Month, int]:
    return Month(day.year, day.month), day.day


def _chinese(day: date) -> tuple[Month, int]:
    from borax.calendars.lunardate import LunarDate

    lunar = LunarDate.from_solar(day)
    return Month(lunar.year, lunar.month, bool(lunar.leap)), lunar.day


def _korean(day: date) -> tuple[Month, int]:
    from korean_lunar_calendar import KoreanLunarCalendar

    lunar = KoreanLunarCalendar()
    if not lunar.setSolarDate(day.year, day.month, day.day):
        raise ValueError("outside the years of the Korean tables")
    return Month(lunar.lunarYear, lunar.lunarMonth, lunar.isIntercalation), lunar.lunarDay


def _hebrew(day: date) -> tuple[Month, int]:
    """RFC 7529 counts from Tishrei, and calls the first Adar of a leap year 5L."""
    from pyluach.dates import HebrewDate
    from pyluach.hebrewcal import Year

    hebrew = HebrewDate.from_pydate(day)
    if hebrew.month == _HEBREW_ADAR and Year(hebrew.year).leap:
        return Month(hebrew.year, 5, is_leap=True), hebrew.day
    from_nisan = min(hebrew.month, _HEBREW_ADAR)
    number = (from_nisan - _HEBREW_MONTHS_BEFORE_TISHREI - 1) % 12 + 1
    return Month(hebrew.year, number), hebrew.day


def _islamic(day: date) -> tuple[Month, int]:
    from hijridate import Gregorian

    hijri = Gregorian.fromdate(day).to_hijri()
    return Month(hijri.year, hijri.month), hijri.day


SCALES = {
    GREGORIAN: Scale(_gregorian),
    "CHINESE": Scale(_chinese),
    "DANGI": Scale(_korean),
    "HEBREW": Scale(_hebrew, custom=FORWARD),
    "ISLAMIC": Scale(_islamic),
    "ISLAMIC-UMALQURA": Scale(_islamic),
}
