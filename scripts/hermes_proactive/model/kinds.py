"""The kinds of item."""

from enum import StrEnum, auto


class Kind(StrEnum):
    """What an item is about. The values are stored, and name its phrases."""

    REPLY_OWED = auto()
    PROMISE = auto()
    WAITING = auto()
    CONFLICT = auto()
    INVITE = auto()
    MEETING_CHANGED = auto()
    MEETING_PREP = auto()
    OCCASION = auto()
    REMINDER = auto()
    NOTICE = auto()
    MEMORY = auto()
    WEEK = auto()
    BACK_HOME = auto()
    LATE_NIGHT = auto()
    NEW_APP = auto()
    TOPIC_HABIT = auto()
    TOPIC_DIARY = auto()


LOOP_KINDS = (Kind.REPLY_OWED, Kind.PROMISE, Kind.WAITING)
COMPANION_KINDS = (
    Kind.BACK_HOME,
    Kind.LATE_NIGHT,
    Kind.NEW_APP,
    Kind.TOPIC_HABIT,
    Kind.TOPIC_DIARY,
)
UNNUMBERED_KINDS = (Kind.NOTICE, *COMPANION_KINDS)
