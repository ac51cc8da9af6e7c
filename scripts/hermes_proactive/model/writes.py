"""A write to a mailbox or calendar, and the proposal that carries it from preview to result.

These are stored as JSON, and an approval is a hash of that JSON: keep the fields of `Write` in
their order.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

MAIN_CALENDAR = "primary"  # what Google calls the calendar in which an account books


class WriteVerb(StrEnum):
    """What a write does."""

    SEND = "send"
    SAVE = "save"  # a reply, as a draft
    BOOK = "book"
    MOVE = "move"
    REMOVE = "remove"
    ACCEPT = "accept"
    DECLINE = "decline"


class WriteState(StrEnum):
    """Where a proposal stands."""

    PROPOSED = "proposed"  # it waits for the owner's code
    VOID = "void"  # its thread, event or grant changed after the preview
    WITHDRAWN = "withdrawn"  # cancelled, or replaced by a newer version
    QUEUED = "queued"  # approved
    CLAIMED = "claimed"  # an executor is making it
    SENT = "sent"
    NOT_SENT = "not_sent"  # only when that is certain
    UNKNOWN = "unknown"  # the answer was lost, and the write is being looked for
    UNPROVEN = "unproven"  # it was never found


UNDER_WAY = (WriteState.QUEUED, WriteState.CLAIMED, WriteState.UNKNOWN)


class SentCopy(StrEnum):
    """What is left to do so that a sent reply is in the Sent folder exactly once."""

    SETTLED = "settled"
    MISSING = "missing"
    FILED = "filed"  # the provider may yet add a copy of its own


class Author(StrEnum):
    """Who chose a proposal's content."""

    OWNER = "owner"
    AGENT = "agent"
    MODEL = "model"


@frozen
class Grant:
    """The owner's permission to write to one source. It holds no secret."""

    id: str  # changes at each login, which ends the approvals given before
    uid_suffix: str = ""  # what the provider appends to our id of a new event to make its UID
    sends: bool = True  # if not, a reply can only be saved as a draft
    needs_filing: bool = False  # the provider may keep no copy of a reply that it sends
    calendar: str = MAIN_CALENDAR  # what the handle of a new event calls its calendar


Grants = Mapping[str, Grant]  # by the source's key


def grant_id(grants: Grants, source: str) -> str:
    """The id of the grant for a source. Empty where the source may only be read."""
    if source in grants:
        return grants[source].id
    return ""


@dataclass(frozen=True, kw_only=True)
class Write:
    """Everything that a provider is asked to do, and so everything that the owner approves."""

    verb: WriteVerb
    account: str
    source: str
    handle: Mapping[str, str] = field(default_factory=dict)  # the source's, for its writer
    title: str  # or subject, as the chat can show it
    sender: Address
    to: tuple[Address, ...] = ()  # or the guests, who are notified

    # A reply.
    cc: tuple[Address, ...] = ()
    body: str = ""
    parents: tuple[str, ...] = ()
    thread: tuple[str, ...] = ()  # every Message-ID in it

    # A change to a calendar.
    event: Event | None = None  # as it stood, or as it is booked; None for a reply
    start: datetime | None = None
    end: datetime | None = None
    zone: str = ""
    response: str = ""  # to an invitation
    series: bool = False
    clashes: tuple[Event, ...] = ()

    subject: str = ""  # a reply's, as it is sent; `title` may hold look-alikes of its characters


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """One version of a write for an item. Its write never changes: an edit is a new proposal."""

    id: int
    item: int
    number: int | None
    version: int
    write: Write
    author: Author
    state: WriteState = WriteState.PROPOSED
    at: datetime  # of the last change of state
    grant: str = ""
    approved: str = ""  # the hash of the write, as the code approved it
    seal: str = ""  # a keyed hash of the code and of all that it binds
    expires: datetime | None = None
    misses: int = 0  # wrong codes typed since its own was issued
    tried: datetime | None = None  # when an executor claimed it
    reason: str = ""  # why it was not sent, or what else the owner must know, in their language
    copy: SentCopy = SentCopy.SETTLED
    told: str = ""  # the state that the owner last heard of

    @property
    def result(self) -> dict[str, str]:
        """The facts from which the owner is told how it went."""
        state = self.state
        if state == WriteState.CLAIMED:
            state = WriteState.UNKNOWN
        return {
            "state": str(state),
            "verb": str(self.write.verb),
            "title": self.write.title,
            "reason": self.reason,
            "copy": str(self.copy),
        }


@frozen
class WriteResult:
    """How one try at a write ended: `SENT`, `NOT_SENT` or `UNKNOWN`, and what went wrong."""

    state: WriteState
    problem: Problem | None = None


WRITTEN = WriteResult(WriteState.SENT)
ANSWER_LOST = WriteResult(WriteState.UNKNOWN)


def not_written(problem: Problem) -> WriteResult:
    """The result of a write that certainly did not happen."""
    return WriteResult(WriteState.NOT_SENT, problem)


@frozen
class AuditStep:
    """One step of a proposal. Impersonal, so that forgetting someone leaves the chain whole."""

    n: int
    at: str
    actor: str
    step: str
    proposal: int
    number: int | None
    version: int
    verb: str
    payload: str  # the hash of the write
    link: str = ""  # a keyed hash of this step and the link before it


class Refusal(Exception):
    """A write cannot be proposed or approved. The phrase `actions.PHRASE` tells the owner why."""

    def __init__(self, phrase: str, **values: object) -> None:
        super().__init__(phrase)
        self.phrase = phrase
        self.values = values
