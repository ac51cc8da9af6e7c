"""A write, the proposal that carries it through the outbox, and a step of the audit trail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

Verb = Literal["send", "save", "book", "move", "remove", "accept", "decline"]
# `void` was overtaken by its source or grant. `unknown` is being looked for, and `unproven` was never found.
State = Literal[
    "proposed", "void", "withdrawn", "queued", "claimed", "sent", "not_sent", "unknown", "unproven"
]
CHANGED = "It changed after the preview."
UNDER_WAY: tuple[State, ...] = ("queued", "claimed", "unknown")


@dataclass(frozen=True, kw_only=True)
class Write:
    verb: Verb
    account: str
    source: str
    handle: Mapping[str, str] = field(default_factory=dict)
    title: str  # or subject
    sender: Address
    to: tuple[Address, ...] = ()  # or the guests, who are notified
    cc: tuple[Address, ...] = ()
    body: str = ""
    parents: tuple[str, ...] = ()
    thread: tuple[str, ...] = ()  # every Message-ID in it
    event: Event | None = None  # as it stood, or as it is booked; None for mail
    start: datetime | None = None
    end: datetime | None = None
    zone: str = ""
    response: str = ""  # to an invitation
    series: bool = False
    clashes: tuple[Event, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """One version. Its write never changes; an edit is a new row."""

    id: int
    item: int
    number: int | None
    version: int
    write: Write
    author: str  # owner, agent or model
    state: State = "proposed"
    at: datetime  # of the last change of state
    grant: str = ""
    approved: str = ""  # the hash of the write, as the code approved it
    seal: str = ""  # a keyed hash of the code and of all that it binds
    expires: datetime | None = None
    misses: int = 0
    reason: str = ""
    told: str = ""  # the state that the owner last heard of

    @property
    def result(self) -> dict[str, str]:
        state = "unknown" if self.state == "claimed" else self.state
        return {
            "state": state,
            "verb": self.write.verb,
            "title": self.write.title,
            "reason": self.reason,
        }


@frozen
class AuditStep:
    """Impersonal, so that forgetting someone leaves the chain whole."""

    n: int
    at: str
    actor: str
    step: str
    proposal: int
    number: int | None
    version: int
    verb: str
    payload: str
    link: str = ""  # a keyed hash of this step and the link before it
