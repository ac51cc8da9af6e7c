"""Why the gate said an item or kept quiet, and the mode that it decides in."""

from datetime import date, datetime
from enum import StrEnum, auto

from hermes_proactive.model.values import frozen


class Reason(StrEnum):
    """What the gate did with an item. The values are stored, and name the `why` phrases."""

    # There is nothing to say now.
    NOT_YET = auto()
    SNOOZED = auto()
    ALL_SAID = auto()
    MUTED = auto()
    BACKLOG = auto()
    UNLIKELY = auto()  # too doubtful even for a digest

    # It is ready, and held.
    OUT_OF_OFFICE = auto()
    DAY_OFF = auto()
    THEY_ARE_AWAY = auto()
    STALE_SOURCE = auto()
    CHANNEL_DOWN = auto()
    NEXT_DIGEST = auto()
    DIGEST_FULL = auto()
    PAUSED = auto()
    ASLEEP = auto()
    QUIET_HOURS = auto()
    BUDGET = auto()
    COOLDOWN = auto()
    JUST_SAID = auto()
    MEETING = auto()
    BUSY = auto()
    AWAY = auto()

    # It may not interrupt, and waits for a digest.
    FORGED = auto()
    STRANGER = auto()
    DOUBTFUL = auto()
    LOW_TRUST = auto()

    # It was said, in the lane of the same name, or would have been.
    DIGEST = auto()
    NUDGE = auto()
    URGENT = auto()
    NOTICE = auto()
    COMPANION = auto()
    SHADOW = auto()

    # About a day, not an item.
    EMPTY_DIGEST = auto()


# The reasons that are shown as having kept back something that was otherwise ready.
HOLD_REASONS = frozenset(
    {
        Reason.QUIET_HOURS,
        Reason.PAUSED,
        Reason.ASLEEP,
        Reason.BUDGET,
        Reason.COOLDOWN,
        Reason.MEETING,
        Reason.BUSY,
        Reason.AWAY,
        Reason.OUT_OF_OFFICE,
        Reason.DAY_OFF,
        Reason.THEY_ARE_AWAY,
        Reason.FORGED,
        Reason.STRANGER,
        Reason.DOUBTFUL,
        Reason.LOW_TRUST,
        Reason.MUTED,
        Reason.BACKLOG,
        Reason.UNLIKELY,
        Reason.STALE_SOURCE,
        Reason.DIGEST_FULL,
    }
)


@frozen
class Decision:
    """A reason, and when it ends if that is known."""

    reason: Reason
    until: datetime | None = None


@frozen
class Lull:
    """A stretch in which the gate has nothing to decide, unless something wakes it."""

    since: datetime  # the last whole pass
    until: datetime  # the first look from then on is a whole pass
    wake_at: datetime  # the next look that cannot wait for its quarter of an hour


@frozen
class Mode:
    """The switches that apply to every item."""

    active: bool = False  # False is shadow
    paused_until: datetime | None = None
    empty_digest: date | None = None  # the last day whose digest was decided and had nothing in it
    channel_failures: int = 0
    channel_retry_at: datetime | None = None
