"""Deadlines, and the phrases that name them."""

from datetime import date, datetime
from enum import StrEnum, auto

from hermes_proactive.model.values import frozen


class DayPart(StrEnum):
    """A part of the day that a mail names in place of a time. The values are stored."""

    FIRST_THING = auto()
    MORNING = auto()
    MIDDAY = auto()
    AFTERNOON = auto()
    EVENING = auto()


@frozen
class Due:
    """A deadline: a day, and a moment only when one was named."""

    day: date
    at: datetime | None = None
    part: DayPart | None = None  # only without `at`

    def isoformat(self) -> str:
        return (self.at or self.day).isoformat()


@frozen
class When:
    """A time in typed text. `text[start:end]` is the phrase, with its preposition."""

    due: Due
    start: int
    end: int
    dayless: bool = False  # only a time of day was named


@frozen
class OwnDue:
    """A deadline that the owner set or removed, in place of what the mail says."""

    due: Due | None
    set_at: datetime
    in_mail: Due | None  # what the mail said at that moment
