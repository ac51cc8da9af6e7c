"""The things that a source can show to have happened to an item."""

from enum import StrEnum, auto


class Step(StrEnum):
    """The last thing that happened to an item. The values are stored."""

    # A loop that is still open.
    ASKED = auto()
    PROMISED = auto()
    ACKNOWLEDGED = auto()  # "thanks, will look"
    CHASED = auto()
    RESCHEDULED = auto()
    BOUNCED = auto()

    # A loop that is over.
    ANSWERED = auto()
    DELIVERED = auto()
    DECLINED = auto()
    WITHDRAWN = auto()
    HANDED_OFF = auto()
    BECAME_PROMISE = auto()
    GONE = auto()  # its mail was deleted

    # A meeting that somebody else changed.
    MOVED = auto()
    CANCELLED = auto()
    REMOVED = auto()  # it vanished from the calendar without being cancelled

    # Anything else that is no longer so.
    RESOLVED = auto()


CLOSING_STEPS = (
    Step.ANSWERED,
    Step.DELIVERED,
    Step.DECLINED,
    Step.WITHDRAWN,
    Step.HANDED_OFF,
    Step.BECAME_PROMISE,
    Step.RESOLVED,
)
