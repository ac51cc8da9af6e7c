"""An item: one thing that the owner may be told about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum, auto

from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane, Message, Outcome, Posting
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen


class ItemState(StrEnum):
    OPEN = auto()
    SNOOZED = auto()
    SETTLED = auto()
    DROPPED = auto()
    EXPIRED = auto()


class Actor(StrEnum):
    SOURCE = auto()
    OWNER = auto()
    AGENT = auto()
    DREAM = auto()


@frozen
class Snooze:
    until: datetime
    lane: Lane  # how it comes back


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    key: str  # its meaning: the same key is the same item, however often and wherever it is found
    kind: Kind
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
    state: ItemState = ItemState.OPEN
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

    def closed(self, state: ItemState, actor: Actor, now: datetime) -> "Item":
        cutoff = self.cutoff if actor == "source" else now
        return replace(
            self, state=state, closed_at=now, closed_by=actor, snooze=None, cutoff=cutoff
        )

    def snoozed(self, snooze: Snooze) -> "Item":
        return replace(self, state=ItemState.SNOOZED, snooze=snooze)


@frozen
class Revision:
    id: int
    at: datetime
    actor: Actor
    cause: str
    item: Item


# Scaffolding, until every caller passes members.
def _coerce(**types: type):  # type: ignore
    def wrap(cls):  # type: ignore
        init = cls.__init__

        def __init__(self, *args, **kwargs):  # type: ignore
            init(self, *args, **kwargs)
            for name, kind in types.items():
                if getattr(self, name) is not None:
                    object.__setattr__(self, name, kind(getattr(self, name)))

        cls.__init__ = __init__

    return wrap


_coerce(kind=Kind, state=ItemState, closed_by=Actor)(Item)
_coerce(lane=Lane)(Snooze)
_coerce(actor=Actor)(Revision)
_coerce(lane=Lane)(Message)
_coerce(state=Outcome)(Posting)
