"""An item: one thing that the owner may be told about."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto

from hermes_proactive.model.details import Clue, EventDetails, Memory, Notice, Reminder, WeekReport
from hermes_proactive.model.due import Due, OwnDue
from hermes_proactive.model.errands import Errand
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.people import Address
from hermes_proactive.model.steps import Step
from hermes_proactive.model.values import frozen


class ItemState(StrEnum):
    """Whether an item is still open, and if not, how it ended."""

    OPEN = auto()
    SNOOZED = auto()
    SETTLED = auto()  # it was done, or is no longer so
    DROPPED = auto()  # it was never a real item
    EXPIRED = auto()


class Actor(StrEnum):
    """Who changed an item."""

    SOURCE = auto()
    OWNER = auto()
    AGENT = auto()
    DREAM = auto()  # our own housekeeping and learning


@frozen
class Snooze:
    """The owner's wish to hear of an item later."""

    until: datetime
    lane: Lane  # how it comes back: in a digest, or as a nudge


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One thing that the owner may be told about. A field means the same for every kind."""

    key: str  # its meaning: the same key is the same item, however often and wherever it is found
    kind: Kind
    opened_at: datetime
    about: tuple[str, ...] = ()  # Message-IDs or event UIDs
    sources: tuple[str, ...] = ()  # it is not said while one of these is stale
    link: str = ""
    person: Address | None = None  # the other party
    due: Due | None = None
    step: Step | None = None  # the last thing that a source showed to have happened to it
    raised_at: datetime | None = None  # when it was last asked for, promised, chased or moved
    expires_at: datetime | None = None  # the moment after which it is pointless
    confidence: float = 1.0

    # The mail that it rests on.
    thread: int | None = None
    subject: str = ""
    quote: str = ""
    forged: bool = False  # the mail that raised it is not from whom it says
    by_owner: bool = False  # the owner's own words or deed raised it
    last_at: datetime | None = None  # of the last letter that changed it
    backlog: bool = False  # it was already old at the first sync

    # What its kind adds. At most one is set.
    event: EventDetails | None = None
    reminder: Reminder | None = None
    errand: Errand | None = None
    notice: Notice | None = None
    memory: Memory | None = None
    week: WeekReport | None = None
    clue: Clue | None = None

    # Its life with us, which finding it again does not reset.
    id: int = 0
    number: int | None = None
    state: ItemState = ItemState.OPEN
    episode: int = 0  # counts up when a closed item is raised anew, and may then be said anew
    found_at: datetime | None = None
    closed_at: datetime | None = None
    closed_by: Actor | None = None
    snooze: Snooze | None = None
    own_due: OwnDue | None = None

    @property
    def title(self) -> str:
        """What to call it in a list. Empty for the kinds that only a phrase can describe."""
        if self.event:
            return self.event.title
        if self.reminder:
            return self.reminder.text
        if self.memory and self.memory.meeting_title:
            return self.memory.meeting_title
        return self.subject

    @property
    def happens_at(self) -> datetime | None:
        """Its place in the owner's day, if it has one. A deadline is `due`."""
        if self.event:
            return self.event.start
        if self.reminder:
            return self.reminder.at
        if self.clue:
            return self.clue.seen_at
        return None

    @property
    def occurrences(self) -> tuple[tuple[str, str], ...]:
        """The UID and the occurrence of each calendar event that it is about."""
        if self.event is None:
            return ()
        return self.event.occurrences

    @property
    def open_loops(self) -> tuple[int, ...]:
        """The ids of the loops that are said together with it."""
        if self.event is None:
            return ()
        return self.event.open_loops

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def closed_by_hand(self) -> bool:
        return self.closed_by in (Actor.OWNER, Actor.AGENT)

    def is_snoozed_at(self, now: datetime) -> bool:
        return self.snooze is not None and now < self.snooze.until

    def closed(self, state: ItemState, actor: Actor, now: datetime) -> "Item":
        return replace(self, state=state, closed_at=now, closed_by=actor, snooze=None)

    def snoozed(self, snooze: Snooze) -> "Item":
        return replace(self, state=ItemState.SNOOZED, snooze=snooze)


@frozen
class Revision:
    """An item as one change left it."""

    id: int
    at: datetime
    actor: Actor
    cause: str  # a step, a verb, or a word such as "found" or "merged"
    item: Item
