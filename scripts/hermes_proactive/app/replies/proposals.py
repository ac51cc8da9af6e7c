"""The verbs that propose, approve and withdraw a write."""

from dataclasses import replace
from typing import cast

from hermes_proactive.app.actions import approval
from hermes_proactive.app.actions.approval import grant_for
from hermes_proactive.app.actions.events import plan_booking, plan_change
from hermes_proactive.app.actions.ledger import Ledger, Refusal
from hermes_proactive.app.actions.mail import plan_reply, suggest
from hermes_proactive.app.actions.preview import preview
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.replies.exchange import lines_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import sync
from hermes_proactive.model.items import Item
from hermes_proactive.model.proposals import UNDER_WAY, Proposal, Verb, Write
from hermes_proactive.model.replies import Answer, Request


def handle(runtime: Runtime, request: Request) -> Answer:
    item = request.item
    try:
        if request.verb == "go" or item is None:
            return _go(runtime, request)
        return (_cancel if request.verb == "cancel" else _propose)(runtime, request, item)
    except Refusal as refusal:
        return _answer(runtime, item, refusal.block, **refusal.values)


def pending(runtime: Runtime) -> dict[int, str]:
    waiting = Ledger(runtime.store).in_state("proposed", *UNDER_WAY)
    return {one.item: "draft" if one.state == "proposed" else "in_progress" for one in waiting}


def _answer(runtime: Runtime, item: Item | None, block: str, **values: object) -> Answer:
    text: str = voice_of(runtime).say(f"actions.{block}", n=item and item.number, **values)
    if item and block in ("cancelled", "changed"):
        text = "\n".join([text, *lines_of(runtime, [item])])
    elif item and block in ("held", "unfit"):  # these end with what to type
        text = "\n".join([*lines_of(runtime, [item]), text])
    return Answer((text,), (item,) if item else ())


def _plan(
    runtime: Runtime, request: Request, item: Item, last: Proposal | None
) -> tuple[Write, str]:
    """Without text, a verb opens what is already prepared. Returns the author too."""
    verb, text = request.verb, request.text.replace("\r\n", "\n").strip()
    if last and not text and last.state in ("proposed", "void", "not_sent"):
        if not last.write.event and verb == "draft":
            return plan_reply(runtime, item, last.write.body), last.author
        unopened = verb == "draft" and last.author == "agent" and not last.seal
        if (unopened or verb == last.write.verb) and approval.is_current(runtime, last):
            return last.write, last.author
    if verb == "draft":
        write = plan_reply(runtime, item, text)
        body, author = (text, request.actor) if text else suggest(runtime, item)
        return replace(write, body=body), author
    if verb == "book":
        return plan_booking(runtime, item, text), request.actor
    return plan_change(runtime, item, cast(Verb, verb), text), request.actor


def _propose(runtime: Runtime, request: Request, item: Item) -> Answer:
    ledger, sender = Ledger(runtime.store), request.sender
    write, author = _plan(runtime, request, item, next(reversed(ledger.about(item.id)), None))
    grant = grant_for(runtime, write.source)
    with runtime.store.transaction():
        before, now = ledger.about(item.id), runtime.clock()
        if any(one.state in UNDER_WAY for one in before):
            raise Refusal("held")
        proposal = Proposal(
            id=runtime.store.proposals.next_id(),
            item=item.id,
            number=item.number,
            version=before[-1].version + 1 if before else 1,
            write=write,
            author=author,
            at=now,
            grant=grant,
        )
        for old in before:
            if old.state == "proposed":
                ledger.advance(old, "withdrawn", request.actor, now)
        try:
            parts = preview(
                voice_of(runtime),
                item,
                proposal,
                sender.platform if sender and grant else "telegram",
            )
        except Refusal as refusal:  # the edit still ends the code before it
            return _answer(runtime, item, refusal.block)
        ledger.advance(proposal, "proposed", request.actor, now)
        if sender is None:
            return _answer(runtime, item, "prepared")
        code = approval.issue(runtime, proposal, sender) if grant and sender.proven else ""
    last = _answer(
        runtime, item, "approve" if code else "unproven" if grant else "by_hand", code=code, w=write
    )
    return Answer((*parts, *last.parts), (item,), code)


def _cancel(runtime: Runtime, request: Request, item: Item) -> Answer:
    ledger, now = Ledger(runtime.store), runtime.clock()
    with runtime.store.transaction():
        last = next(reversed(ledger.about(item.id)), None)
        if last is None:
            raise Refusal("unfit", verb="drop")
        if last.state in ("proposed", "void", "queued"):
            ledger.advance(last, "withdrawn", request.actor, now)
        elif (
            last.state != "withdrawn"
        ):  # too late, but the owner may stop the search for a lost one
            if last.state == "unknown" and request.sender:
                last = ledger.advance(replace(last, told="unproven"), "unproven", "owner", now)
            return _answer(runtime, item, "result", r=last.result)
    return _answer(runtime, item, "cancelled")


def _approve(runtime: Runtime, proposal_id: int, source: str) -> str:
    """Read the source again and queue the write. Returns why not, if not."""
    store, began = runtime.store, runtime.clock()
    sync.run(runtime, wait_seconds=20, seconds=15)
    runtime.load_settings()
    ledger, now = Ledger(store), runtime.clock()
    with store.transaction():
        proposal, health = ledger.get(proposal_id), store.health.get(source)
        if not (proposal and approval.is_live(runtime, proposal)):
            return "refused"
        if not approval.is_current(runtime, proposal):
            ledger.advance(proposal, "void", "source", now)
            return "changed"
        if not (health and health.complete and health.read_at and health.read_at >= began):
            return "unread"
        ledger.advance(
            replace(proposal, approved=ledger.digest(proposal.write)), "queued", "owner", now
        )
    return ""


def _go(runtime: Runtime, request: Request) -> Answer:
    store, sender, ledger = runtime.store, request.sender, Ledger(runtime.store)
    if not (sender and sender.proven):
        raise Refusal("unproven")
    with store.transaction():
        proposal = approval.redeem(runtime, sender, request.text)
    if not (proposal and approval.is_live(runtime, proposal)):
        raise Refusal("refused")
    item = store.items.get(proposal.item)
    if why := _approve(runtime, proposal.id, proposal.write.source):
        return _answer(runtime, item, why)
    runtime.start_executor(runtime, proposal.id)
    if (done := ledger.get(proposal.id)) and done.state == "sent":
        sync.run(runtime, seconds=5)  # so that the item closes, and a next proposal sees this write
    with store.transaction():
        if done := ledger.get(proposal.id):
            ledger.put(replace(done, told=done.result["state"]))
    return _answer(runtime, item, "result", r=(done or replace(proposal, state="unproven")).result)
