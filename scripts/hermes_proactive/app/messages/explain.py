"""Why an item exists and what the gate did about it; and why it has been quiet."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh, partly_read
from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.wording.lines import line
from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.voice import Voice

STEPS_SHOWN = 8
LAST_MESSAGE_WITHIN = 30 * DAY
OPEN_ENDED_PAUSE = 300 * DAY  # a pause that ends later than this was given no end


def reason(voice: Voice, decision: Decision) -> Worded:
    """What the gate did, in words."""
    return voice.say(f"why.{decision.reason}", until=decision.until)


def closing(voice: Voice, item: Item) -> Worded:
    """How an item was closed, in words."""
    if item.closed_by != Actor.SOURCE:
        phrase = f"why.closed_{item.state}"
    elif voice.knows(f"why.closed_{item.step}"):
        phrase = f"why.closed_{item.step}"
    else:
        phrase = "why.closed_source"
    return voice.say(phrase, actor=item.closed_by)


def explain_item(runtime: Runtime, item: Item, *, quote: bool = True) -> str:
    """An item's evidence and the gate's steps.

    With `quote` off, as for the agent, a stranger's words stay out.
    """
    store = runtime.store
    voice = voice_of(runtime)
    shown = show_stored(voice, store, item)
    evidence = shown.quote
    if quote:
        evidence = item.quote

    person = store.person_of(item)
    person_weight = 1.0
    if person:
        person_weight = person.weight
    kind_weights = store.weights.get() or {}
    kind_weight = kind_weights.get(item.kind, 1.0)

    return voice.say(
        "why.item",
        item=shown,
        line=line(voice, shown),
        quote=evidence,
        said_at=item.raised_at or item.opened_at,
        steps=_steps(voice, store, item)[-STEPS_SHOWN:],
        person_weight=round(100 * person_weight),
        kind_weight=round(100 * kind_weight),
    )


def explain_silence(runtime: Runtime) -> str:
    """Everything that keeps us quiet: the mode, unread sources, and each reason for a hold."""
    store = runtime.store
    voice = voice_of(runtime)
    now = voice.now
    mode = store.mode
    sources = runtime.sources

    paused_until = None
    if mode.paused_until and now < mode.paused_until:
        paused_until = mode.paused_until

    stale = []
    for source in sources:
        health = store.health.get(source.key)
        if not is_fresh(health, runtime.settings, now):
            stale.append(source.label)

    return voice.say(
        "why.silence",
        active=mode.active,
        paused_until=paused_until,
        open_ended=paused_until is not None and paused_until > now + OPEN_ENDED_PAUSE,
        no_sources=not sources,
        stale=stale,
        partly_read=[source.label for source in partly_read(store, sources)],
        last=_last_message_at(store, now),
        held=_count_reasons(voice, _current_decisions(store)),
    )


def _steps(voice: Voice, store: Store, item: Item) -> list[tuple[datetime, Worded]]:
    steps = []
    for logged in store.decisions.about(item.id):
        steps.append((logged.at, reason(voice, logged.decision)))
    if item.closed_at:
        steps.append((item.closed_at, closing(voice, item)))
    return steps


def _last_message_at(store: Store, now: datetime) -> datetime | None:
    said = store.outbox.since(now - LAST_MESSAGE_WITHIN, Outcome.SENT, Outcome.UNKNOWN)
    if not said:
        return None
    return said[-1].at


def _current_decisions(store: Store) -> list[Decision]:
    """The gate's latest decision about each open item that has a number."""
    numbered = {item.id for item in store.items.open() if item.number}
    current = store.decisions.current()
    return [decision for item_id, decision in current.items() if item_id in numbered]


def _count_reasons(voice: Voice, decisions: Sequence[Decision]) -> list[tuple[int, Worded]]:
    """How many items each reason holds, the commonest first, worded with its earliest end."""
    counts = Counter(decision.reason for decision in decisions)
    counted = []
    for name, count in counts.most_common():
        ends = [each.until for each in decisions if each.reason == name and each.until]
        earliest = Decision(reason=name, until=min(ends, default=None))
        counted.append((count, reason(voice, earliest)))
    return counted
