"""A write, the proposal that carries it through the outbox, and the audit trail of its steps."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from datetime import datetime
from typing import Literal, Protocol

from pydantic_core import to_json

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import Param, Table
from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Address
from hermes_proactive.model.ports import Receipt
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


class Writer(Protocol):
    def perform(self, proposal: Proposal) -> Receipt:
        """Try once."""

    def happened(self, proposal: Proposal) -> bool:
        """Only reads. False proves nothing."""


class Refusal(Exception):
    """The phrase `actions.BLOCK` says why."""

    def __init__(self, block: str, **values: object) -> None:
        self.block, self.values = block, values


@frozen
class Step:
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


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.table = Table(store, "outbox", Proposal)
        self._steps, self._head = store.shelf("audit", Step), store.shelf("audit_head", Step)

    def select(self, where: str = "1", *params: Param) -> list[Proposal]:
        return self.table.select(f"lane = 'write' AND ({where}) ORDER BY id", *params)

    def get(self, proposal_id: int) -> Proposal | None:
        return next(iter(self.select("id = ?", proposal_id)), None)

    def in_state(self, *states: State) -> list[Proposal]:
        return self.select(f"state IN ({', '.join('?' * len(states))})", *states)

    def about(self, item_id: int) -> list[Proposal]:
        return [proposal for proposal in self.select() if proposal.item == item_id]

    def digest(self, write: Write) -> str:
        return self._store.blind("write", to_json(write).decode())

    def put(self, proposal: Proposal) -> Proposal:
        self.table.put(proposal.id, proposal, lane="write", state=proposal.state, at=proposal.at)
        return proposal

    def advance(
        self, proposal: Proposal, state: State, actor: str, now: datetime, reason: str = ""
    ) -> Proposal:
        """Call it in the transaction that read `proposal`."""
        self.note(proposal, actor, "approved" if state == "queued" else state, now)
        return self.put(replace(proposal, state=state, at=now, reason=reason))

    def note(self, proposal: Proposal, actor: str, what: str, now: datetime) -> None:
        last, write = self._head.get(), proposal.write
        facts = proposal.id, proposal.number, proposal.version, write.verb, self.digest(write)
        step = Step(
            last.n + 1 if last else 1, now.isoformat(timespec="seconds"), actor, what, *facts
        )
        step = replace(step, link=self._link(last, step))
        self._steps.put(str(step.n), step, now)
        self._head.put("", step)

    def _link(self, before: Step | None, step: Step) -> str:
        return self._store.blind("audit", repr((before and before.link, astuple(step)[:-1])))

    def trail(self) -> tuple[list[Step], int | None]:
        """The steps, and the number of the first that is missing or was changed."""
        with self._store.transaction():
            steps, head = sorted(self._steps.all(), key=lambda step: step.n), self._head.get()
        before = None
        for n, step in enumerate(steps, 1):
            if step.link != self._link(before, step):
                return steps, n
            before = step
        return steps, None if head == before else len(steps) + 1


def void_all(store: Store, now: datetime) -> None:
    """A write that was waiting in a backup may have been made since."""
    ledger = Ledger(store)
    with store.transaction():
        for proposal in ledger.in_state("proposed", "queued", "claimed"):
            ledger.advance(
                proposal,
                "withdrawn" if proposal.state == "proposed" else "unproven",
                "restore",
                now,
            )
