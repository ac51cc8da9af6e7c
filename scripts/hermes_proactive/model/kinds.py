"""The kinds of item, and the one table that says how each is treated.

To add a kind, give it a member and a row here, write its phrase, and create its items. If none of
the timings suits it, add one here and in `rules/situations/mentions.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto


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
    DEADLINE = auto()
    NOTICE = auto()
    MEMORY = auto()
    WEEK = auto()
    BACK_HOME = auto()
    LATE_NIGHT = auto()
    NEW_APP = auto()
    TOPIC_HABIT = auto()
    TOPIC_DIARY = auto()

    @property
    def traits(self) -> "Traits":
        return TRAITS[self]


class Timing(Enum):
    """When an item is said. `rules/situations/mentions.py` has a function for each."""

    OWED = auto()  # around its deadline, or after some days without one
    AWAITED = auto()  # once the other person is late
    BEFORE_CLASH = auto()
    BEFORE_INVITATION = auto()
    ON_CHANGE = auto()
    BEFORE_MEETING = auto()
    AHEAD_AND_ON_THE_DAY = auto()
    BEFORE_DEADLINE = auto()
    AT_ITS_TIME = auto()  # whatever the budget, the holds and the quiet hours
    AS_NOTICE = auto()
    IN_NEXT_DIGEST = auto()
    AS_SMALL_TALK = auto()


class Expiry(Enum):
    """When an item that nobody closes runs out. See `rules/situations/lifecycle.py`."""

    AFTER_SILENCE = auto()  # some working days after its deadline or its last message
    AFTER_ITS_TIME = auto()  # some days after it was to be said
    AS_SET = auto()  # at its `expires_at`


@dataclass(frozen=True, kw_only=True)
class Traits:
    """How every item of one kind is treated."""

    timing: Timing
    score: int = 10  # before nearness and trust; it only orders a message
    expiry: Expiry = Expiry.AS_SET
    phrases: str = "items"  # the topic of the phrase that has the kind's name
    numbered: bool = True  # it shows a number, so the owner can reply about it
    is_loop: bool = False  # somebody owes something, as a thread of mail shows
    can_be_muted: bool = False  # muting its sender silences it
    follows_calendar: bool = False  # it closes when the calendar no longer shows it
    waits_out_of_office: bool = False  # while the owner is away, unless it has a date
    afterthought: bool = False  # it waits for the real items of a digest
    most_in_a_digest: int | None = None


def _loop(*, timing: Timing, score: int) -> Traits:
    return Traits(
        timing=timing,
        score=score,
        expiry=Expiry.AFTER_SILENCE,
        is_loop=True,
        can_be_muted=True,
        waits_out_of_office=True,
    )


_SMALL_TALK = Traits(timing=Timing.AS_SMALL_TALK, phrases="companion", numbered=False)

TRAITS: Mapping[Kind, Traits] = {
    Kind.REPLY_OWED: _loop(timing=Timing.OWED, score=60),
    Kind.PROMISE: _loop(timing=Timing.OWED, score=70),
    Kind.WAITING: _loop(timing=Timing.AWAITED, score=40),
    Kind.CONFLICT: Traits(timing=Timing.BEFORE_CLASH, score=75, follows_calendar=True),
    Kind.INVITE: Traits(
        timing=Timing.BEFORE_INVITATION,
        score=50,
        can_be_muted=True,
        follows_calendar=True,
    ),
    Kind.MEETING_CHANGED: Traits(timing=Timing.ON_CHANGE, score=85),
    Kind.MEETING_PREP: Traits(timing=Timing.BEFORE_MEETING, score=55, follows_calendar=True),
    Kind.OCCASION: Traits(timing=Timing.AHEAD_AND_ON_THE_DAY, score=50, follows_calendar=True),
    Kind.REMINDER: Traits(
        timing=Timing.AT_ITS_TIME,
        score=90,
        expiry=Expiry.AFTER_ITS_TIME,
    ),
    Kind.DEADLINE: Traits(
        timing=Timing.BEFORE_DEADLINE,
        score=60,
        expiry=Expiry.AFTER_SILENCE,
        phrases="deadlines",
        can_be_muted=True,
    ),
    Kind.NOTICE: Traits(
        timing=Timing.AS_NOTICE,
        phrases="notices",
        numbered=False,
    ),
    Kind.MEMORY: Traits(
        timing=Timing.IN_NEXT_DIGEST,
        phrases="dream",
        waits_out_of_office=True,
        afterthought=True,
        most_in_a_digest=2,
    ),
    Kind.WEEK: Traits(
        timing=Timing.IN_NEXT_DIGEST,
        score=20,
        phrases="dream",
        waits_out_of_office=True,
        afterthought=True,
    ),
    # Of two pieces of small talk, the one that stands first here is said.
    Kind.BACK_HOME: _SMALL_TALK,
    Kind.LATE_NIGHT: _SMALL_TALK,
    Kind.NEW_APP: _SMALL_TALK,
    Kind.TOPIC_HABIT: _SMALL_TALK,
    Kind.TOPIC_DIARY: _SMALL_TALK,
}

LOOP_KINDS = tuple(kind for kind in TRAITS if kind.traits.is_loop)
COMPANION_KINDS = tuple(kind for kind in TRAITS if kind.traits.timing == Timing.AS_SMALL_TALK)
