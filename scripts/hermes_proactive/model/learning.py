"""What learning stores. Plain values, kept as JSON: a new field needs a default, and anything personal its address."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

ClaimState = Literal["open", "kept", "dropped", "unanswered", "moot"]
PassName = Literal["micro", "night", "weekly"]


class MonthDay(NamedTuple):
    month: int
    day: int

    @classmethod
    def of(cls, day: date) -> "MonthDay":
        return cls(day.month, day.day)

    def __str__(self) -> str:
        return f"{self.month:02}-{self.day:02}"


@dataclass(frozen=True, kw_only=True)
class _Claim:
    """Something inferred, which has no effect until it is kept. It points to its mail and copies none of it."""

    key: str  # also that of the `memory` item that offers it
    person: Address
    seen_at: datetime  # its newest evidence
    about: tuple[str, ...] = ()  # Message-IDs
    sources: tuple[str, ...] = ()  # of the one mail that it rests on, if it does
    confidence: float = 1.0
    state: ClaimState = "open"
    decided_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Birthday(_Claim):
    matter: Literal["birthday"] = "birthday"
    day: MonthDay
    rival: MonthDay | None = None  # another date that is known for them


@dataclass(frozen=True, kw_only=True)
class MeetingTime(_Claim):
    matter: Literal["meeting"] = "meeting"
    confirmed: datetime  # by the mail
    booked: datetime | None = None  # by the calendar, once its event has been found
    uid: str = ""
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Mute(_Claim):
    matter: Literal["mute"] = "mute"
    addresses: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Priority(_Claim):
    matter: Literal["matters"] = "matters"
    note: str = ""


Claim = Birthday | MeetingTime | Mute | Priority


@frozen
class Habit:
    person: Address
    side: Literal["owner", "person"]  # who answers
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
    at: datetime  # in the owner's zone
    name: PassName
    changes: tuple[str, ...]  # what and why; one about a person gives their address

    def lines(self) -> list[str]:
        return [f"{self.at:%Y-%m-%d %H:%M} {self.name}", *self.changes]
