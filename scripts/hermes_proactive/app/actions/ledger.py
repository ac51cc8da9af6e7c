"""Change the state of proposals, and keep the audit trail of every such step."""

from dataclasses import astuple, replace
from datetime import datetime
from enum import StrEnum, auto

from pydantic_core import to_json

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.writes import AuditStep, Proposal, Write, WriteState


class Cause(StrEnum):
    """Who took a step, where it was not the `Actor` of a reply."""

    EXECUTOR = auto()
    RESTORE = auto()


class Note(StrEnum):
    """A step in the audit trail that is not named after a state."""

    PREVIEWED = auto()
    WRONG_CODE = auto()
    APPROVED = auto()


class Ledger:
    """The proposals of one store. Call what changes one in the transaction that read it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def about(self, item_id: int) -> list[Proposal]:
        """Every version of every proposal for an item, oldest first."""
        return [proposal for proposal in self._store.proposals.all() if proposal.item == item_id]

    def latest(self, item_id: int) -> Proposal | None:
        """An item's newest proposal."""
        return next(reversed(self.about(item_id)), None)

    def digest(self, write: Write) -> str:
        """A keyed hash of everything in a write."""
        return self._store.blind("write", to_json(write).decode())

    def advance(
        self, proposal: Proposal, state: WriteState, actor: str, now: datetime, reason: str = ""
    ) -> Proposal:
        """Store a proposal in a new state, and note that in the trail."""
        if state == WriteState.QUEUED:
            self.note(proposal, actor, Note.APPROVED, now)
        else:
            self.note(proposal, actor, state, now)
        advanced = replace(proposal, state=state, at=now, reason=reason)
        self._store.proposals.put(advanced)
        return advanced

    def note(self, proposal: Proposal, actor: str, what: Note | WriteState, now: datetime) -> None:
        """Add a step to the trail."""
        last = self._store.audit_head.get()
        position = 1
        if last:
            position = last.n + 1
        # Plain strings: the link hashes their `repr`, which must be the same when read back.
        step = AuditStep(
            n=position,
            at=now.isoformat(timespec="seconds"),
            actor=str(actor),
            step=str(what),
            proposal=proposal.id,
            number=proposal.number,
            version=proposal.version,
            verb=str(proposal.write.verb),
            payload=self.digest(proposal.write),
        )
        step = replace(step, link=self._link(last, step))
        self._store.audit_steps.put(str(step.n), step, now)
        self._store.audit_head.put("", step)

    def trail(self) -> tuple[list[AuditStep], int | None]:
        """The steps, and the number of the first that is missing or was changed."""
        with self._store.transaction():
            steps = sorted(self._store.audit_steps.all(), key=lambda step: step.n)
            head = self._store.audit_head.get()
        before = None
        for position, step in enumerate(steps, 1):
            if step.link != self._link(before, step):
                return steps, position
            before = step
        if head != before:
            return steps, len(steps) + 1
        return steps, None

    def _link(self, before: AuditStep | None, step: AuditStep) -> str:
        """The hash that ties a step to the one before it."""
        previous_link = None
        if before:
            previous_link = before.link
        facts = astuple(step)[:-1]  # all but the link itself
        return self._store.blind("audit", repr((previous_link, facts)))


def void_all(store: Store, now: datetime) -> None:
    """End every waiting write of a restored store: it may have been made since the backup."""
    ledger = Ledger(store)
    with store.transaction():
        waiting = (WriteState.PROPOSED, WriteState.QUEUED, WriteState.CLAIMED)
        for proposal in store.proposals.in_state(*waiting):
            if proposal.state == WriteState.PROPOSED:
                ledger.advance(proposal, WriteState.WITHDRAWN, Cause.RESTORE, now)
            else:
                ledger.advance(proposal, WriteState.UNPROVEN, Cause.RESTORE, now)
