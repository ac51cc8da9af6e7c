"""Make one approved write, at most once; look for one whose answer was lost; tell the owner each result."""

from dataclasses import replace

from hermes_proactive.app.actions.approval import is_current
from hermes_proactive.app.actions.ledger import Ledger, Writer
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.notices import notify
from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.items import Item
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.proposals import CHANGED, UNDER_WAY, Proposal, State
from hermes_proactive.rules.schedule import DAY, minutes


def execute(runtime: Runtime, outbox_id: int, writer: Writer) -> None:
    with runtime.turns.lock("write", 30) as held:
        proposal = _claim(runtime, outbox_id) if held else None
        try:
            if proposal and proposal.state == "claimed":
                receipt = writer.perform(proposal)
                _record(runtime, proposal, receipt.outcome, receipt.reason)
            elif proposal and proposal.state == "unknown" and writer.happened(proposal):
                _record(runtime, proposal, "sent", "")
        except Exception as error:  # the next run finds the row claimed, and calls it unknown
            log.error("executor: %s", whereabouts(error))


def _claim(runtime: Runtime, outbox_id: int) -> Proposal | None:
    ledger, now = Ledger(runtime.store), runtime.clock()
    with runtime.store.transaction():
        proposal = ledger.get(outbox_id)
        if (
            proposal and proposal.state == "claimed"
        ):  # its executor died, or we would not have the lock
            return ledger.put(
                replace(ledger.advance(proposal, "unknown", "executor", now), at=proposal.at)
            )
        if proposal is None or proposal.state != "queued":
            return proposal
        if not now - minutes(15) <= proposal.at <= now + minutes(1):
            return ledger.advance(
                proposal, "not_sent", "executor", now, "It could not start in time."
            )
        if ledger.digest(proposal.write) != proposal.approved or not is_current(runtime, proposal):
            return ledger.advance(proposal, "not_sent", "executor", now, CHANGED)
        return ledger.advance(proposal, "claimed", "executor", now)


def _record(runtime: Runtime, before: Proposal, state: State, reason: str) -> None:
    store, now, write = runtime.store, runtime.clock(), before.write
    with store.transaction():
        if proposal := Ledger(store).get(before.id):
            Ledger(store).advance(proposal, state, "executor", now, reason)
        # The owner approved these clashes with the preview, so they do not come back as nudges.
        for other in write.clashes if state != "not_sent" else ():
            key = "conflict:" + "\0".join(
                sorted((other.uid, write.event.uid if write.event else ""))
            )
            clash = store.items.by_key(key) or Item(
                key=key, kind="conflict", opened_at=now, event=EventDetails(title=write.title)
            )
            store.items.save(clash.closed("settled", "owner", now), "source", "resolved", now)


def after_sync(runtime: Runtime) -> None:
    ledger, now = Ledger(runtime.store), runtime.clock()
    for one in runtime.store.proposals.changed_after(now - 3 * DAY, *UNDER_WAY):
        if one.state in UNDER_WAY:
            runtime.start_executor(runtime, one.id)
        # A fresh result is left to the `go` that is waiting for it.
        if (
            one.approved
            and (one.state in UNDER_WAY or one.state != one.told)
            and abs(now - one.at) > minutes(2)
        ):
            with runtime.store.transaction():
                _tell(runtime, ledger, one.id)


def _tell(runtime: Runtime, ledger: Ledger, proposal_id: int) -> None:
    one, now = ledger.get(proposal_id), runtime.clock()
    if one and one.state == "unknown" and now - one.at > minutes(60):
        one = ledger.advance(one, "unproven", "executor", now)
    if one and one.state != one.told and one.state in ("sent", "not_sent", "unknown", "unproven"):
        notify(
            runtime.store,
            f"write:{one.id}:{one.state}",
            "actions.notice",
            one.result,
            now,
            until=now + 3 * DAY,
        )
        ledger.put(replace(one, told=one.state))
        runtime.turns.wake("gate")
