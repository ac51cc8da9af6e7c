"""What learning stores.

These are plain values, kept as JSON. A new field needs a default, and a record with anything
personal must hold that person's address, so that `forget` finds it.
"""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum, auto
from typing import Literal, NamedTuple, Self

from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen


class ClaimState(StrEnum):
    """What has become of a claim."""

    OPEN = auto()
    KEPT = auto()  # it is now a fact
    DROPPED = auto()
    UNANSWERED = auto()  # it was offered once, and lapsed
    MOOT = auto()  # there turned out to be nothing to ask


class PassName(StrEnum):
    """The passes of learning. Each does all that the one before it does."""

    MICRO = auto()
    NIGHT = auto()
    WEEKLY = auto()


class Side(StrEnum):
    """Who answers, of the owner and one other person."""

    OWNER = auto()
    PERSON = auto()


class MonthDay(NamedTuple):
    """A day of the year, such as a birthday."""

    month: int
    day: int

    @classmethod
    def of(cls, day: date) -> "MonthDay":
        return cls(day.month, day.day)

    def __str__(self) -> str:
        return f"{self.month:02}-{self.day:02}"


@dataclass(frozen=True, kw_only=True)
class _Claim:
    """Something inferred, which has no effect until it is kept.

    It points to its mail and copies none of it. `matter` tells the subclasses apart in the store.
    """

    key: str  # also that of the `memory` item that offers it
    person: Address
    seen_at: datetime  # its newest evidence
    about: tuple[str, ...] = ()  # Message-IDs
    sources: tuple[str, ...] = ()  # of the one mail that it rests on, if it does
    confidence: float = 1.0
    state: ClaimState = ClaimState.OPEN
    decided_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Birthday(_Claim):
    """This person's birthday is on this day."""

    matter: Literal["birthday"] = "birthday"
    day: MonthDay
    rival: MonthDay | None = None  # another date that is known for them

    @classmethod
    def of(cls, person: Address, day: MonthDay, *, seen_at: datetime, confidence: float) -> Self:
        key = f"birthday:{person.email}:{day}"
        return cls(key=key, person=person, day=day, seen_at=seen_at, confidence=confidence)


@dataclass(frozen=True, kw_only=True)
class MeetingTime(_Claim):
    """A meeting is at the time that a mail confirmed, whatever the calendar says."""

    matter: Literal["meeting"] = "meeting"
    confirmed: datetime  # by the mail
    booked: datetime | None = None  # by the calendar, once its event has been found
    uid: str = ""
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Mute(_Claim):
    """The owner wants to hear nothing from these addresses."""

    matter: Literal["mute"] = "mute"
    addresses: tuple[str, ...]

    @staticmethod
    def key_for(person: Address) -> str:
        return f"mute:{person.email}"


@dataclass(frozen=True, kw_only=True)
class Priority(_Claim):
    """This person matters to the owner more than most."""

    matter: Literal["matters"] = "matters"
    note: str = ""


Claim = Birthday | MeetingTime | Mute | Priority


@frozen
class Habit:
    """How fast one side usually answers the other."""

    person: Address
    side: Side
    days: int  # the median, in working days
    answers: tuple[str, ...]  # Message-IDs
    last_at: datetime


@frozen
class Progress:
    """What the last pass had seen. Another is due when any of it differs."""

    day: date
    last_letter: int
    last_feedback: int
    calendar_sum: float


@frozen
class Pass:
    """One entry of `dream --log`."""

    at: datetime  # in the owner's zone
    name: PassName
    changes: tuple[str, ...]  # what and why; one about a person gives their address

    def lines(self) -> list[str]:
        return [f"{self.at:%Y-%m-%d %H:%M} {self.name}", *self.changes]
