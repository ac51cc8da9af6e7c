"""The verbs that propose, approve and withdraw a write."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions import approval
from hermes_proactive.app.actions.follow_up import result_for_the_agent
from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.actions.planning import Plan, Planner, write_command
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.replies import Answer, Request, Sender
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.writes import (
    UNDER_WAY,
    Grants,
    Proposal,
    Refusal,
    WriteState,
    grant_id,
)
from hermes_proactive.rules.actions.preview import preview
from hermes_proactive.rules.actions.showable import FENCING_PLATFORMS
from hermes_proactive.rules.wording.lines import line

# For the syncs around a write, while the owner waits for an answer.
RECHECK_SECONDS = 30
READ_BACK_SECONDS = 5

_CANCELLABLE = (WriteState.PROPOSED, WriteState.VOID, WriteState.QUEUED)

# The phrases with which the item is named. Those that end with what to type come after it.
_PHRASES_BEFORE_ITEM = ("cancelled", "changed")
_PHRASES_AFTER_ITEM = ("held", "unfit")


def handle(runtime: Runtime, request: Request) -> Answer:
    """Answer `go`, `cancel`, or a verb that proposes a write."""
    item = request.item
    try:
        if request.verb == Verb.GO or item is None:
            return _go(runtime, request)
        if request.verb == Verb.CANCEL:
            return _cancel(runtime, request, item)
        return _propose(runtime, request, item)
    except Refusal as refusal:
        return _answer(runtime, item, refusal.phrase, **_possible_advice(runtime, refusal))


def _possible_advice(runtime: Runtime, refusal: Refusal) -> dict[str, object]:
    """A refusal's values. It suggests no booking where no calendar would take one."""
    if refusal.phrase != "unfit" or refusal.values["verb"] != Verb.BOOK:
        return refusal.values
    grants = runtime.grants
    if any(source.medium == "calendar" and source.key in grants for source in runtime.sources):
        return refusal.values
    return {"verb": Verb.DONE}


def _answer(runtime: Runtime, item: Item | None, phrase: str, **values: object) -> Answer:
    """The phrase `actions.PHRASE` as an answer."""
    voice = voice_of(runtime)
    if item is None:
        return Answer((voice.say(f"actions.{phrase}", n=None, **values),))

    text: str = voice.say(f"actions.{phrase}", n=item.number, **values)
    item_line = line(voice, show_stored(voice, runtime.store, item))
    if phrase in _PHRASES_BEFORE_ITEM:
        text = f"{text}\n{item_line}"
    elif phrase in _PHRASES_AFTER_ITEM:
        text = f"{item_line}\n{text}"
    return Answer((text,), (item,))


def _propose(runtime: Runtime, request: Request, item: Item) -> Answer:
    """Replace an item's proposal. The owner gets its preview and, if they can approve, a code."""
    store = runtime.store
    sender = request.sender
    plan = Planner(runtime, item).plan(request)
    grant = grant_id(runtime.grants, plan.write.source)
    platform = FENCING_PLATFORMS[0]  # what cannot be approved need not be exact in this chat
    if sender and grant:
        platform = sender.platform

    code = ""
    with store.transaction():
        now = runtime.clock()
        proposal = _next_version(store, item, plan, grant, request.actor, now)
        try:
            parts = preview(voice_of(runtime), item, proposal, platform)
        except Refusal as refusal:  # caught here, so that the earlier code stays withdrawn
            return _answer(runtime, item, refusal.phrase)
        Ledger(store).advance(proposal, WriteState.PROPOSED, request.actor, now)
        if sender is None:
            return _answer(runtime, item, "prepared")
        if not grant:
            phrase = "by_hand"
        elif not sender.proven:
            phrase = "unproven"
        else:
            phrase = "approve"
            code = approval.issue(store, proposal, sender, now)

    command = write_command(runtime, plan.write.source)
    closing = _answer(runtime, item, phrase, code=code, w=plan.write, command=command)
    return Answer((*parts, *closing.parts), (item,), code)


def _next_version(
    store: Store, item: Item, plan: Plan, grant: str, actor: Actor, now: datetime
) -> Proposal:
    """Withdraw what is proposed for an item, and return its successor, which is not yet stored."""
    ledger = Ledger(store)
    earlier = ledger.about(item.id)
    if any(proposal.state in UNDER_WAY for proposal in earlier):
        raise Refusal("held")

    version = 1
    for proposal in earlier:
        version = proposal.version + 1
        if proposal.state == WriteState.PROPOSED:
            ledger.advance(proposal, WriteState.WITHDRAWN, actor, now)
    return Proposal(
        id=store.proposals.next_id(),
        item=item.id,
        number=item.number,
        version=version,
        write=plan.write,
        author=plan.author,
        at=now,
        grant=grant,
    )


def _cancel(runtime: Runtime, request: Request, item: Item) -> Answer:
    """Withdraw an item's proposal. If it is too late for that, say how the write went."""
    ledger = Ledger(runtime.store)
    now = runtime.clock()
    with runtime.store.transaction():
        last = ledger.latest(item.id)
        if last is None:
            raise Refusal("unfit", verb=Verb.DROP)
        if last.state in _CANCELLABLE:
            last = ledger.advance(last, WriteState.WITHDRAWN, request.actor, now)
        elif last.state == WriteState.UNKNOWN and request.sender:  # the owner ends the search
            last = replace(last, told=WriteState.UNPROVEN)
            last = ledger.advance(last, WriteState.UNPROVEN, Actor.OWNER, now)

    if last.state == WriteState.WITHDRAWN:
        return _answer(runtime, item, "cancelled")
    return _answer(runtime, item, "result", r=result_for_the_agent(runtime.store, last))


def _go(runtime: Runtime, request: Request) -> Answer:
    """Check a code, read the source again, and have the write made."""
    store = runtime.store
    proposal = _redeem(store, request.sender, request.text, runtime.clock())
    item = store.items.get(proposal.item)

    asked_at = runtime.clock()
    sources = {proposal.write.source}
    if item:
        sources.update(item.sources)
    _recheck(runtime, sources, RECHECK_SECONDS)  # `_queue` refuses if that did not succeed
    runtime.load_settings()
    why_not = _queue(store, runtime.grants, proposal.id, asked_at, runtime.clock())
    if why_not:
        return _answer(runtime, item, why_not)

    runtime.start_executor(runtime, proposal.id)
    tried = store.proposals.get(proposal.id)
    if tried and tried.state == WriteState.SENT:
        # So that the item closes, and a next proposal sees this write.
        _recheck(runtime, sources, READ_BACK_SECONDS)
    return _answer(runtime, item, "result", r=_result_to_tell(store, proposal))


def _redeem(store: Store, sender: Sender | None, code: str, now: datetime) -> Proposal:
    """The live proposal that a code approves. Raises `Refusal` if there is none."""
    if sender is None or not sender.proven:
        raise Refusal("unproven")
    with store.transaction():
        proposal = approval.redeem(store, sender, code, now)
    if proposal is None or not approval.is_live(proposal, now):
        raise Refusal("refused")
    return proposal


def _queue(
    store: Store, grants: Grants, proposal_id: int, asked_at: datetime, now: datetime
) -> str:
    """Record the approval, if it still holds. Otherwise returns the phrase that says why not."""
    ledger = Ledger(store)
    with store.transaction():
        proposal = store.proposals.get(proposal_id)
        if proposal is None or not approval.is_live(proposal, now):
            return "refused"
        if not approval.is_current(store, grants, proposal, now):
            ledger.advance(proposal, WriteState.VOID, Actor.SOURCE, now)
            return "changed"
        if not _was_read_since(store, proposal.write.source, asked_at):
            return "unread"
        approved = replace(proposal, approved=ledger.digest(proposal.write))
        ledger.advance(approved, WriteState.QUEUED, Actor.OWNER, now)
    return ""


def _was_read_since(store: Store, source: str, moment: datetime) -> bool:
    health = store.health.get(source)
    if health is None or health.read_at is None:
        return False
    return health.complete and health.read_at >= moment


def _result_to_tell(store: Store, approved: Proposal) -> dict[str, str]:
    """How a write went. It is noted as told, so that no notice repeats it."""
    with store.transaction():
        proposal = store.proposals.get(approved.id)
        if proposal is None:  # it was erased meanwhile
            return replace(approved, state=WriteState.UNPROVEN).result
        store.proposals.put(replace(proposal, told=proposal.result["state"]))
    return proposal.result


def _recheck(runtime: Runtime, sources: Collection[str], seconds: float) -> None:
    # Imported here, since the reader is slow to load and only `go` needs it.
    from hermes_proactive.app.stages import sync

    sync.recheck(runtime, sources, seconds)
