"""The rule by which a reminder comes again."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum, auto

LAST_DAY = 31  # as a day of the month: a shorter month takes its last


class Unit(StrEnum):
    """What a rule counts in. The values are stored, and name its phrases."""

    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


@dataclass(frozen=True, kw_only=True)
class Repeat:
    """A series of turns, at most one a day. It follows the owner's clock, wherever they are."""

    unit: Unit
    every: int = 1
    first: date  # the day of the first turn, from which `every` is counted
    clock: time
    weekdays: tuple[int, ...] = ()  # for weeks; Monday is 0
    month_day: int = 0  # for months and years
    done_through: date | None = None  # the day of the last turn that the owner ended
    done_on: date | None = None  # the day on which they did so
