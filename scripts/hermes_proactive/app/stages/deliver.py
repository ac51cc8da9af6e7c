"""The deliver job: word each queued message, recheck it, send it, and record the result."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import gate
from hermes_proactive.app.world import said
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.items import Item
from hermes_proactive.model.log import log
from hermes_proactive.model.outbox import INTERRUPTED, Outcome, Posting
from hermes_proactive.model.ports import Receipt
from hermes_proactive.rules.schedule import minutes

RETRY_MINUTES = (1, 2, 5)  # after each refusal by the channel; the last one repeats
MESSAGES_A_RUN = 8


def run(runtime: Runtime) -> None:
    with runtime.turns.lock("deliver") as held:
        if not held:
            return
        # With the lock in hand, a claim can only be that of a run that died while sending.
        for orphan in runtime.store.outbox.in_state(Outcome.CLAIMED):
            _record(runtime, orphan, Receipt(Outcome.UNKNOWN, INTERRUPTED))
        put_off: list[Posting] = []
        for _ in range(MESSAGES_A_RUN):
            posting = _next_queued(runtime, put_off)
            if posting is None:
                return
            if not _deliver(runtime, posting):
                put_off.append(posting)


def _next_queued(runtime: Runtime, put_off: Sequence[Posting]) -> Posting | None:
    """The oldest queued message, those that need no source first. The job stays due for any."""
    with runtime.store.transaction():
        queued = runtime.store.outbox.in_state(Outcome.QUEUED)
        if not queued:
            runtime.turns.sleep("deliver", runtime.clock(), None, runtime.settings_stamp)
            return None
        runtime.turns.wake("deliver")
        left = [posting for posting in queued if posting not in put_off]
        return min(left, key=lambda each: bool(_sources_of(runtime.store, each)), default=None)


def _deliver(runtime: Runtime, posting: Posting) -> bool:
    """Send a message if it is still true. False if the sources could not be rechecked just now.

    It is worded before the recheck, since a model can take a while.
    """
    # Imported here, since Jinja and the reader are slow to load and an idle run needs neither.
    from hermes_proactive.app.messages.compose import compose
    from hermes_proactive.app.messages.polish import polish
    from hermes_proactive.app.stages import sync

    with runtime.store.transaction():
        if posting not in _confirm_queue(runtime):
            return True
        items = _items_of(runtime.store, posting)
    composed = compose(runtime, posting.message)
    worded = replace(
        posting,
        message=posting.message.without(composed.cut),
        text=polish(runtime, posting.message, composed.text),
    )

    sources = _sources_of(runtime.store, posting)
    if sources and not sync.recheck(runtime, sources):
        return False
    claimed = _claim(runtime, posting, items, worded)
    if claimed:
        receipt = runtime.open_channel(runtime).send(claimed.text)
        _record(runtime, claimed, receipt)
    return True


def _items_of(store: Store, posting: Posting) -> list[Item | None]:
    return [store.items.get(entry.item) for entry in posting.message.entries]


def _sources_of(store: Store, posting: Posting) -> set[str]:
    """The keys of the sources that a message rests on."""
    keys: set[str] = set()
    for item in _items_of(store, posting):
        if item:
            keys.update(item.sources)
    return keys


def _confirm_queue(runtime: Runtime) -> list[Posting]:
    """Ask the gate again as if nothing were queued, and withdraw what it would no longer say.

    Returns the postings that still stand.
    """
    store = runtime.store
    now = runtime.clock()
    plan = gate.make_plan(runtime, now, queued=False)
    standing = []
    for posting in store.outbox.in_state(Outcome.QUEUED):
        if posting.message in plan.messages and store.mode.active:
            standing.append(posting)
        else:
            store.outbox.advance(posting, Outcome.WITHDRAWN)
    gate.commit(runtime, plan, now, standing)
    return standing


def _claim(
    runtime: Runtime,
    posting: Posting,
    worded_items: Sequence[Item | None],
    worded: Posting,
) -> Posting | None:
    """Take a message for sending, unless it was withdrawn or its items changed since wording."""
    store = runtime.store
    with store.transaction():
        if posting not in _confirm_queue(runtime):
            return None
        if _items_of(store, posting) != worded_items:
            return None
        claimed = store.outbox.advance(replace(worded, at=runtime.clock()), Outcome.CLAIMED)
        if claimed:
            said.note(runtime.home, store, claimed, Outcome.CLAIMED)
        return claimed


def _record(runtime: Runtime, claimed: Posting, receipt: Receipt) -> None:
    """Store how sending went."""
    store = runtime.store
    outcome = Outcome(receipt.outcome)
    with runtime.changing():
        answered = replace(claimed, reason=receipt.reason, platform_id=receipt.message_id)
        store.outbox.advance(answered, outcome)
        said.note(runtime.home, store, answered, outcome)
        mode = store.mode
        if outcome == Outcome.NOT_SENT:
            store.mode = _after_refusal(mode, runtime.clock())
        elif mode.channel_failures:
            store.mode = replace(mode, channel_failures=0, channel_retry_at=None)

    report = log.info if outcome == Outcome.SENT else log.warning
    report("message %d (%s): %s %s", claimed.id, claimed.message.lane, outcome, receipt.reason)


def _after_refusal(mode: Mode, now: datetime) -> Mode:
    attempt = min(mode.channel_failures, len(RETRY_MINUTES) - 1)
    return replace(
        mode,
        channel_failures=mode.channel_failures + 1,
        channel_retry_at=now + minutes(RETRY_MINUTES[attempt]),
    )
