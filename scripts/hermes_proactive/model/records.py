"""What sources observe, what the owner may be told about, and the record of telling.

Plain values, stored as JSON, so a new field needs a default. Every datetime is aware.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal, TypeVar, dataclass_transform

T = TypeVar("T")
Language = Literal["en", "ko", "zh", "fr"]
LoopKind = Literal["reply_owed", "promise", "waiting"]
Response = Literal["accepted", "tentative", "declined", "needsAction"]
EventType = Literal["default", "birthday", "focusTime", "outOfOffice", "workingLocation"]


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    return dataclass(frozen=True, slots=True)(cls)


@frozen
class Address:
    email: str  # lower case
    name: str = ""


@frozen
class Envelope:
    message_id: str  # with its angle brackets; made from the content when the mail has none
    sent_at: datetime  # in the message's own offset
    sender: Address
    to: tuple[Address, ...] = ()
    cc: tuple[Address, ...] = ()
    reply_to: tuple[Address, ...] = ()
    subject: str = ""
    parents: tuple[str, ...] = ()  # References, then In-Reply-To


@frozen
class Mail:
    """A whole message. It lives only until it has been read, and is never stored."""

    envelope: Envelope
    text: str = ""  # the text/plain body; for a delivery report, its readable parts joined
    html: str = ""
    headers: Mapping[str, str] = field(
        default_factory=dict
    )  # lower-case name to first value, unfolded
    attachments: tuple[str, ...] = ()
    content_types: tuple[str, ...] = ()  # of every part, outermost first
    enclosed_ids: tuple[str, ...] = ()  # Message-IDs of attached or returned messages
    draft: bool = False


@frozen
class Due:
    """A deadline: a day, and a moment only when one was named."""

    day: date
    at: datetime | None = None

    def isoformat(self) -> str:
        return (self.at or self.day).isoformat()


@frozen
class Loop:
    kind: LoopKind
    open: bool
    step: str  # the last thing that happened to it: asked, promised, answered, delivered, withdrawn, bounced, ...
    about: tuple[str, ...]  # Message-IDs that raised or changed it, the one that opened it first
    person: Address
    subject: str
    quote: str
    opened_at: datetime
    raised_at: datetime  # when it was last asked for, promised, chased or given a new deadline
    last_at: datetime  # the thread's last message from a person
    due: Due | None = None
    confidence: float = 1.0
    by_owner: bool = False  # whether `quote` is the owner's own sentence


@frozen
class Event:
    uid: str  # shared by copies in other calendars and by every occurrence of a series
    title: str
    start: datetime  # an all-day event starts at midnight in the owner's zone
    end: datetime  # exclusive
    all_day: bool = False
    occurrence: str = ""  # for a series, the original start: an ISO date, or an ISO time in UTC
    organizer: Address | None = None  # None when it is the owner's own event
    guests: tuple[Address, ...] = ()  # everyone but the owner and rooms
    response: Response = "accepted"  # the owner's
    free: bool = False
    cancelled: bool = False
    type: EventType = "default"
    link: str = ""  # built by our own code, never taken from the event
    handle: Mapping[str, str] = field(
        default_factory=dict
    )  # what the provider needs in order to write to it


@frozen
class Owner:
    addresses: frozenset[str]  # lower case, aliases included
    timezone: str
    language: Language = "en"
    date_order: Literal["auto", "dmy", "mdy"] = "auto"


Lane = Literal["digest", "nudge", "urgent", "notice", "companion"]
Actor = Literal["source", "owner", "agent", "dream"]
State = Literal["open", "snoozed", "settled", "dropped", "expired"]
Outcome = Literal["queued", "claimed", "sent", "unknown", "not_sent", "withdrawn", "shadow"]

LOOP_KINDS = ("reply_owed", "promise", "waiting")
COMPANION_KINDS = ("back_home", "late_night", "new_app", "topic_habit", "topic_diary")
UNNUMBERED_KINDS = ("notice", *COMPANION_KINDS)


@frozen
class Snooze:
    until: datetime
    lane: Literal["digest", "nudge"]  # how it comes back


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    key: str  # its meaning: the same key is the same item, however often and wherever it is found
    kind: str
    opened_at: datetime
    title: str = ""
    about: tuple[str, ...] = ()  # Message-IDs or event UIDs
    sources: tuple[str, ...] = ()  # it is not said while one of these is stale
    thread: int | None = None
    person: Address | None = None
    quote: str = ""
    by_owner: bool = False  # the owner's own words or deed raised it
    step: str = ""  # the last thing that happened to it
    raised_at: datetime | None = None
    last_at: datetime | None = None
    due: Due | None = None
    start: datetime | None = None
    end: datetime | None = None  # for anything but a loop, when it expires
    was: datetime | None = None  # a changed meeting's earlier start
    confidence: float = 1.0
    backlog: bool = False
    link: str = ""
    related: tuple[int, ...] = ()  # ids of other items
    events: tuple[tuple[str, str], ...] = ()  # uid and occurrence
    facts: Mapping[str, str] = field(default_factory=dict)  # what else its kind's wording needs

    # Kept across sightings.
    id: int = 0
    number: int | None = None
    state: State = "open"
    episode: int = 0  # counts up when a closed item is raised anew, and may then be said anew
    found_at: datetime | None = None
    closed_at: datetime | None = None
    closed_by: Actor | None = None
    snooze: Snooze | None = None
    cutoff: datetime | None = (
        None  # mail up to this moment has been dealt with, whatever the thread shows
    )

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def closed_by_hand(self) -> bool:
        return self.closed_by in ("owner", "agent")

    def closed(self, state: State, actor: Actor, now: datetime) -> "Item":
        cutoff = self.cutoff if actor == "source" else now
        return replace(
            self, state=state, closed_at=now, closed_by=actor, snooze=None, cutoff=cutoff
        )

    def snoozed(self, snooze: Snooze) -> "Item":
        return replace(self, state="snoozed", snooze=snooze)


@frozen
class Revision:
    id: int
    at: datetime
    actor: Actor
    cause: str
    item: Item


@frozen
class Person:
    address: Address
    known: bool = False  # the owner has written to them
    sources: tuple[str, ...] = ()  # which showed that
    muted: bool = False
    weight: float = 1.0  # on the score
    usual_days: int | None = None  # working days in which they answer, where learned
    waiting_days: int | None = None  # and how many to allow before saying so


@frozen
class Entry:
    item: int
    beats: tuple[str, ...]
    unsure: bool = False  # an earlier message about it may not have arrived


@frozen
class Message:
    lane: Lane
    entries: tuple[Entry, ...]
    more: tuple[int, ...] = ()  # items that did not fit a digest
    counted: bool = True  # against its lane's budget; reminders are not


@frozen
class Posting:
    id: int
    message: Message
    state: Outcome
    at: datetime  # when it was queued, then when it was claimed
    text: str = ""
    reason: str = ""
    platform_id: str = ""


@frozen
class Mark:
    beat: str
    at: datetime
    unknown: bool = False


@frozen
class Decision:
    reason: str
    until: datetime | None = None


@frozen
class Mode:
    active: bool = False  # False is shadow
    paused_until: datetime | None = None
    empty_digest: date | None = None  # the last day whose digest was decided and had nothing in it
    channel_failures: int = 0
    channel_retry_at: datetime | None = None


CONFIDENT = 0.75  # a loop below this is put as a question, and may not interrupt

CLOSING_STEPS = ("answered", "delivered", "declined", "withdrawn", "handed_off", "became_promise")


@frozen
class Act:
    """One thing that a sentence does. `acts` lists the kinds."""

    kind: str
    quote: str = ""
    due: Due | None = None
    confidence: float = 1.0
    to: tuple[str, ...] = ()  # words that may be the name of whom it addresses, the nearest first


@frozen
class Confirmation:
    at: datetime
    quote: str


@frozen
class Letter:
    """A mail after reading: its headers and the few sentences that beliefs rest on."""

    envelope: Envelope
    origin: str = "person"  # or bulk, notification, calendar, auto_reply, bounce
    draft: bool = False
    birthday_wish: str = ""
    meeting: Confirmation | None = None
    acts: tuple[Act, ...] = ()
    says: bool = False  # it states something, beyond manners, questions and excuses
    encloses: bool = False  # it has an attachment or a link
    length: int = 0  # in sentences, greetings left out
    to_list: bool = False  # it went to a mailing list


@frozen
class When:
    """A time in typed text. `text[start:end]` is the phrase, with its preposition."""

    due: Due
    start: int
    end: int


@frozen
class Analysis:
    own_text: str
    request: bool
    promise: bool
    due: Due | None
