"""A write, the proposal that carries it through the outbox, and the audit trail of its steps."""

from dataclasses import astuple, replace
from datetime import datetime
from typing import Protocol

from pydantic_core import to_json

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.proposals import AuditStep, Proposal, State, Write


class Writer(Protocol):
    def perform(self, proposal: Proposal) -> Receipt:
        """Try once."""

    def happened(self, proposal: Proposal) -> bool:
        """Only reads. False proves nothing."""


class Refusal(Exception):
    """The phrase `actions.BLOCK` says why."""

    def __init__(self, block: str, **values: object) -> None:
        self.block, self.values = block, values


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._proposals = store.proposals
        self._steps = store.audit_steps
        self._head = store.audit_head

    def all(self) -> list[Proposal]:
        return self._proposals.all()

    def get(self, proposal_id: int) -> Proposal | None:
        return self._proposals.get(proposal_id)

    def in_state(self, *states: State) -> list[Proposal]:
        return self._proposals.in_state(*states)

    def about(self, item_id: int) -> list[Proposal]:
        return [proposal for proposal in self.all() if proposal.item == item_id]

    def digest(self, write: Write) -> str:
        return self._store.blind("write", to_json(write).decode())

    def put(self, proposal: Proposal) -> Proposal:
        self._proposals.put(proposal)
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
        step = AuditStep(
            last.n + 1 if last else 1, now.isoformat(timespec="seconds"), actor, what, *facts
        )
        step = replace(step, link=self._link(last, step))
        self._steps.put(str(step.n), step, now)
        self._head.put("", step)

    def _link(self, before: AuditStep | None, step: AuditStep) -> str:
        return self._store.blind("audit", repr((before and before.link, astuple(step)[:-1])))

    def trail(self) -> tuple[list[AuditStep], int | None]:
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
