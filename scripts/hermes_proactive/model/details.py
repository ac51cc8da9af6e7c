"""The parts of an item that only some kinds have. Each is a field of `Item`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from hermes_proactive.model.learning import MonthDay
from hermes_proactive.model.people import Address
from hermes_proactive.model.repeats import Repeat


@dataclass(frozen=True, kw_only=True)
class EventDetails:
    """The event that an item is about: for a clash, the later of the two."""

    title: str
    # The UID and the occurrence of each event concerned. Empty when no calendar holds it.
    occurrences: tuple[tuple[str, str], ...] = ()
    start: datetime | None = None  # None when it was cancelled, or only its day is known
    former_start: datetime | None = None  # before somebody moved or cancelled it
    all_day: bool = False  # noted for an invitation, whose line gives a day or a time
    clashes_with: str | None = None  # the other event's title
    # Who sent each of the two, unless it is the owner's own. A stranger's title is never shown.
    organizer: Address | None = None
    other_organizer: Address | None = None
    open_loops: tuple[int, ...] = ()  # ids of the items that are open with its guests


@dataclass(frozen=True, kw_only=True)
class Reminder:
    """Something to tell the owner at a set time."""

    text: str
    at: datetime  # of a series, its current turn
    timed: bool = True  # if not, it is for the next digest, and `at` is when that was expected
    repeat: Repeat | None = None


@dataclass(frozen=True, kw_only=True)
class Notice:
    """News about our own working, such as a source that cannot be read."""

    phrase: str  # a name under `notices`, or a whole `TOPIC.NAME`
    facts: Mapping[str, str] = field(default_factory=dict)  # what fills the phrase's gaps
    since: datetime | None = None  # when the trouble began


@dataclass(frozen=True, kw_only=True)
class Memory:
    """A claim as it is put to the owner. `matter` is the claim's, and says which fields are set."""

    matter: str
    birthday: MonthDay | None = None
    rival_birthday: MonthDay | None = None  # another date that is known for the same person
    addresses: tuple[str, ...] = ()  # to be muted
    note: str = ""  # on why a person is a priority
    meeting_title: str = ""
    booked: datetime | None = None  # the calendar's time, where a mail confirmed another


@dataclass(frozen=True, kw_only=True)
class WeekReport:
    """An account of one week."""

    kept: int = 0  # promises
    slipped: int = 0
    spoke: int = 0  # messages that we sent
    useful: int = 0  # those of them that the owner acted on
    open_with: tuple[str, ...] = ()  # names of the people with whom loops are still open
    addresses: tuple[str, ...] = ()  # theirs, so that forgetting a person finds the report


@dataclass(frozen=True, kw_only=True)
class Clue:
    """Something seen at the desk that is a cue for small talk."""

    name: str  # the app, the to-do or the day
    turn: int  # counts through the kind's wordings
    seen_at: datetime
