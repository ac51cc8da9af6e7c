"""After each sync, take up the writes that are under way, and tell the owner each result once."""

from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions.ledger import Cause, Ledger
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.notices import notify
from hermes_proactive.model.writes import UNDER_WAY, Proposal, SentCopy, WriteState

LEFT_TO_THE_CHAT = timedelta(minutes=2)  # a fresh result is told by the `go` that waits for it
SEARCH_TIME = timedelta(minutes=60)  # for a write whose answer was lost
WORTH_TELLING = timedelta(days=3)

_RESULTS = (WriteState.SENT, WriteState.NOT_SENT, WriteState.UNKNOWN, WriteState.UNPROVEN)


def after_sync(runtime: Runtime) -> None:
    """Start an executor for each unfinished write, and queue a notice for each untold result."""
    store = runtime.store
    now = runtime.clock()
    for proposal in store.proposals.changed_after(now - WORTH_TELLING, *UNDER_WAY):
        if proposal.state in UNDER_WAY or _copy_needs_a_look(store, proposal, now):
            runtime.start_executor(runtime, proposal.id)
        if _may_have_news(proposal, now):
            with store.transaction():
                if _tell(store, proposal.id, runtime.clock()):
                    runtime.turns.wake("gate")


def _copy_needs_a_look(store: Store, proposal: Proposal, now: datetime) -> bool:
    """Whether a sent reply's copy is unsettled, and its mailbox can be reached."""
    if proposal.copy == SentCopy.SETTLED or now - proposal.at <= LEFT_TO_THE_CHAT:
        return False
    health = store.health.get(proposal.write.source)
    return health is not None and health.complete


def result_for_the_agent(store: Store, proposal: Proposal) -> dict[str, str]:
    """A result that the agent gets to read. A stranger's address stands in for their title."""
    write = proposal.write
    authors = write.to
    if write.event:
        authors = (write.event.organizer,) if write.event.organizer else ()
    for author in authors:
        person = store.people.get(author.email)
        if person is None or not person.known:
            return {**proposal.result, "title": author.email}
    return proposal.result


def _may_have_news(proposal: Proposal, now: datetime) -> bool:
    if not proposal.approved or abs(now - proposal.at) <= LEFT_TO_THE_CHAT:
        return False
    return proposal.state in UNDER_WAY or proposal.state != proposal.told


def _tell(store: Store, proposal_id: int, now: datetime) -> bool:
    """Queue a notice if the owner has not heard a proposal's result. Returns whether it did."""
    proposal = store.proposals.get(proposal_id)
    if proposal is None:
        return False
    if proposal.state == WriteState.UNKNOWN and now - proposal.at > SEARCH_TIME:
        proposal = Ledger(store).advance(
            proposal, WriteState.UNPROVEN, Cause.EXECUTOR, now, proposal.reason
        )
    if proposal.state == proposal.told or proposal.state not in _RESULTS:
        return False

    key = f"write:{proposal.id}:{proposal.state}"
    result = result_for_the_agent(store, proposal)
    notify(store, key, "actions.notice", result, now, until=now + WORTH_TELLING)
    store.proposals.put(replace(proposal, told=proposal.state))
    return True
