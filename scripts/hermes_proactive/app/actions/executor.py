"""Make one approved write, at most once, or look for one whose answer was lost."""

from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions.approval import is_current
from hermes_proactive.app.actions.ledger import Cause, Ledger
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.ports import Filer, Writer
from hermes_proactive.model.steps import Step
from hermes_proactive.model.writes import (
    WRITTEN,
    Grants,
    Proposal,
    SentCopy,
    Write,
    WriteResult,
    WriteState,
    WriteVerb,
)
from hermes_proactive.rules.situations.calendar import conflict_key

LOCK_WAIT_SECONDS = 30
START_WITHIN = timedelta(minutes=15)  # of the approval
CLOCK_SLACK = timedelta(minutes=1)
PROVIDER_FILES_WITHIN = timedelta(minutes=2)  # its own copy of a sent reply, if it keeps one


def execute(runtime: Runtime, proposal_id: int, writer: Writer) -> None:
    """Take a proposal one step further. Its row says how that went."""
    store = runtime.store
    language = runtime.settings.language
    with runtime.turns.lock("write", LOCK_WAIT_SECONDS) as held:
        if not held:
            return
        proposal = _claim(store, runtime.grants, proposal_id, language, runtime.clock())
        if proposal is None:
            return
        try:
            if proposal.state == WriteState.CLAIMED:
                result = writer.perform(proposal)
                _record(runtime, proposal, result)
            elif proposal.state == WriteState.UNKNOWN and writer.happened(proposal):
                _record(runtime, proposal, WRITTEN)
            if isinstance(writer, Filer):
                _tend_sent_copy(runtime, proposal_id, writer)
        except Exception as error:  # the next run finds the row claimed, and calls it unknown
            log.error("executor: %s", whereabouts(error))


def _claim(
    store: Store, grants: Grants, proposal_id: int, language: str, now: datetime
) -> Proposal | None:
    """The proposal as it now stands. It is `CLAIMED` only if this very call claimed it."""
    ledger = Ledger(store)
    with store.transaction():
        proposal = store.proposals.get(proposal_id)
        if proposal is None:
            return None
        if proposal.state == WriteState.CLAIMED:  # its executor died, or we would not have the lock
            lost = ledger.advance(proposal, WriteState.UNKNOWN, Cause.EXECUTOR, now)
            lost = replace(lost, at=proposal.at)  # the write is looked for from the time of the try
            store.proposals.put(lost)
            return lost
        if proposal.state != WriteState.QUEUED:
            return proposal

        obstacle = _obstacle(store, grants, proposal, now)
        if obstacle:
            reason = str(obstacle.explain(language))
            return ledger.advance(proposal, WriteState.NOT_SENT, Cause.EXECUTOR, now, reason)
        proposal = replace(proposal, tried=now)
        return ledger.advance(proposal, WriteState.CLAIMED, Cause.EXECUTOR, now)


def _obstacle(store: Store, grants: Grants, proposal: Proposal, now: datetime) -> Problem | None:
    """Why an approved write may no longer be made, if so."""
    if not now - START_WITHIN <= proposal.at <= now + CLOCK_SLACK:
        return Problem("write_late")
    is_as_approved = Ledger(store).digest(proposal.write) == proposal.approved
    if not (is_as_approved and is_current(store, grants, proposal, now)):
        return Problem("write_changed")
    return None


def _record(runtime: Runtime, tried: Proposal, result: WriteResult) -> None:
    store = runtime.store
    now = runtime.clock()
    reason = tried.reason  # a recipient who was refused stays so when a lost answer is settled
    if result.problem:
        reason = str(result.problem.explain(runtime.settings.language))
    copy = SentCopy.SETTLED
    if result.state == WriteState.SENT and _needs_filing(runtime.grants, tried.write):
        copy = SentCopy.MISSING

    with store.transaction():
        proposal = store.proposals.get(tried.id)
        if proposal:
            proposal = replace(proposal, copy=copy)
            Ledger(store).advance(proposal, result.state, Cause.EXECUTOR, now, reason)
        if result.state != WriteState.NOT_SENT:
            _settle_clashes(store, tried.write, now)


def _needs_filing(grants: Grants, write: Write) -> bool:
    grant = grants.get(write.source)
    return write.verb == WriteVerb.SEND and grant is not None and grant.needs_filing


def _tend_sent_copy(runtime: Runtime, proposal_id: int, filer: Filer) -> None:
    """Take the next step towards one copy in Sent. The reply is sent whatever comes of it."""
    store = runtime.store
    proposal = store.proposals.get(proposal_id)
    if proposal is None:
        return
    if proposal.copy == SentCopy.MISSING:
        filer.file_copy(proposal)
        copy = SentCopy.FILED
    elif proposal.copy == SentCopy.FILED and runtime.clock() - proposal.at > PROVIDER_FILES_WITHIN:
        filer.remove_double(proposal)
        copy = SentCopy.SETTLED
    else:
        return
    with store.transaction():
        proposal = store.proposals.get(proposal_id)
        if proposal:
            store.proposals.put(replace(proposal, copy=copy))


def _settle_clashes(store: Store, write: Write, now: datetime) -> None:
    """Keep the clashes that the owner approved with the preview from coming back as nudges."""
    if write.event is None:
        return
    for other in write.clashes:
        key = conflict_key(other.uid, write.event.uid)
        clash = store.items.by_key(key)
        if clash is None:
            details = EventDetails(title=write.title)
            clash = Item(key=key, kind=Kind.CONFLICT, opened_at=now, event=details)
        settled = clash.closed(ItemState.SETTLED, Actor.OWNER, now)
        store.items.save(settled, Actor.SOURCE, Step.RESOLVED, now)
