"""Recheck, word, send, and record the result."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import gate
from hermes_proactive.app.world.view import gate_view
from hermes_proactive.model.items import Item
from hermes_proactive.model.log import log
from hermes_proactive.model.outbox import Posting
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.gate import decide
from hermes_proactive.rules.schedule import minutes

RECHECK_WAIT_SECONDS = 60
RETRY_MINUTES = (1, 2, 5)
MESSAGES_A_RUN = 8


@frozen
class Prepared:
    posting: Posting
    items: Sequence[Item | None]  # as they were when it was worded
    text: str


def run(runtime: Runtime) -> None:
    store = runtime.store
    with runtime.turns.lock("deliver") as held:
        if not held:
            return
        # With the lock in hand, a claim can only be that of a run that died while sending.
        for orphan in store.outbox.in_state("claimed"):
            _record(runtime, orphan, Receipt("unknown", "interrupted"))
        for _ in range(MESSAGES_A_RUN):
            with store.transaction():
                if not (queued := store.outbox.in_state("queued")):
                    runtime.turns.sleep("deliver", runtime.clock(), None, runtime.settings_stamp)
                    return
                runtime.turns.rouse("deliver")
            if not _deliver(runtime, queued[0]):
                return


def _items(runtime: Runtime, posting: Posting) -> list[Item | None]:
    return [runtime.store.items.get(entry.item) for entry in posting.message.entries]


def _deliver(runtime: Runtime, posting: Posting) -> bool:
    """False if the sources could not be rechecked just now. Wording comes first, since a model can take a while."""
    from hermes_proactive.app.messages.compose import compose
    from hermes_proactive.app.messages.polish import polish
    from hermes_proactive.app.stages import sync

    with runtime.store.transaction():
        if posting not in _confirm(runtime):
            return True
        items = _items(runtime, posting)
    worded = Prepared(
        posting, items, polish(runtime, posting.message, compose(runtime, posting.message))
    )
    if any(item and item.sources for item in items) and not sync.run(
        runtime, wait_seconds=RECHECK_WAIT_SECONDS
    ):
        return False
    if claimed := _claim(runtime, worded):
        _record(runtime, claimed, runtime.open_channel(runtime).send(claimed.text))
    return True


def _confirm(runtime: Runtime) -> tuple[Posting, ...]:
    """Ask the gate again as if nothing were queued. What it would no longer say is withdrawn; the rest is returned."""
    store, now = runtime.store, runtime.clock()
    plan = decide(gate_view(runtime, now, queued=False), runtime.settings, now)
    standing = []
    for posting in store.outbox.in_state("queued"):
        if posting.message in plan.messages and store.mode.active:
            standing.append(posting)
        else:
            store.outbox.advance(posting, "withdrawn")
    gate.commit(runtime, plan, now, tuple(standing))
    return tuple(standing)


def _claim(runtime: Runtime, worded: Prepared) -> Posting | None:
    with runtime.store.transaction():
        if (
            worded.posting not in _confirm(runtime)
            or _items(runtime, worded.posting) != worded.items
        ):
            return None
        return runtime.store.outbox.advance(
            replace(worded.posting, at=runtime.clock(), text=worded.text), "claimed"
        )


def _record(runtime: Runtime, claimed: Posting, receipt: Receipt) -> None:
    store = runtime.store
    with runtime.changing():
        store.outbox.advance(
            replace(claimed, reason=receipt.reason, platform_id=receipt.message_id), receipt.outcome
        )
        mode = store.mode
        if receipt.outcome == "not_sent":
            wait = minutes(RETRY_MINUTES[min(mode.channel_failures, len(RETRY_MINUTES) - 1)])
            store.mode = replace(
                mode,
                channel_failures=mode.channel_failures + 1,
                channel_retry_at=runtime.clock() + wait,
            )
        elif mode.channel_failures:
            store.mode = replace(mode, channel_failures=0, channel_retry_at=None)
    level = log.info if receipt.outcome == "sent" else log.warning
    level(
        "message %d (%s): %s %s", claimed.id, claimed.message.lane, receipt.outcome, receipt.reason
    )
