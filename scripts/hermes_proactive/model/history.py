"""The owner's correspondence with one person, across conversations."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum, auto
from typing import Protocol

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.values import frozen

MOST_REMEMBERED = 50  # letters with one person, from which their habits are told
MOST_SEQUELS = 60  # letters with one person, in which the end of a loop is looked for


class Direction(StrEnum):
    """Which way a letter went between the owner and a person. The values are stored."""

    SENT = auto()
    RECEIVED = auto()
    BROADCAST = auto()  # received, as one of many or through a list


@frozen
class Contact:
    """One person's part in one letter."""

    email: str
    direction: Direction


@frozen
class Habits:
    """How many of the latest letters with a person went each way."""

    sent: int = 0
    received: int = 0
    broadcast: int = 0

    @classmethod
    def of(cls, directions: Sequence[Direction]) -> "Habits":
        return cls(
            sent=directions.count(Direction.SENT),
            received=directions.count(Direction.RECEIVED),
            broadcast=directions.count(Direction.BROADCAST),
        )


class History(Protocol):
    """The rest of the mailbox, as far as one conversation needs it."""

    def habits(self, email: str, before: datetime) -> Habits:
        """Counted over the last `MOST_REMEMBERED` letters with this person before a moment."""

    def letters_with(self, email: str, after: datetime) -> Sequence[Letter]:
        """The first `MOST_SEQUELS` letters to or from this person after a moment, oldest first."""
