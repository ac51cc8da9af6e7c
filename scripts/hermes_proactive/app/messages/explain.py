"""Why an item exists and what the gate did about it; and why it has been quiet."""

from collections import Counter

from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh
from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Item
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.wording.lines import line
from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.voice import Voice

STEPS_SHOWN = 8


def reason(voice: Voice, decision: Decision) -> Worded:
    return voice.say(f"why.{decision.reason}", until=decision.until)


def closing(voice: Voice, item: Item) -> Worded:
    by_source = (
        f"why.closed_{item.step}"
        if f"why.closed_{item.step}" in voice.phrases
        else "why.closed_source"
    )
    cause = by_source if item.closed_by == "source" else f"why.closed_{item.state}"
    return voice.say(cause, actor=item.closed_by)


def explain_item(runtime: Runtime, item: Item, *, quote: bool = True) -> str:
    """The evidence and the gate's steps. With `quote` off, as for the agent, a stranger's words stay out."""
    store, voice = runtime.store, voice_of(runtime)
    shown = show_stored(voice, store, item)
    steps = [
        (logged.at, reason(voice, logged.decision)) for logged in store.decisions.about(item.id)
    ]
    if item.closed_at:
        steps.append((item.closed_at, closing(voice, item)))
    person = store.person_of(item)
    weights = store.weights.get() or {}
    return voice.say(
        "why.item",
        item=shown,
        line=line(voice, shown),
        quote=item.quote if quote else shown.quote,
        said_at=item.raised_at or item.opened_at,
        steps=steps[-STEPS_SHOWN:],
        person_weight=round(100 * (person.weight if person else 1)),
        kind_weight=round(100 * weights.get(item.kind, 1)),
    )


def explain_silence(runtime: Runtime) -> str:
    store, voice, now = runtime.store, voice_of(runtime), runtime.clock()
    mode, sources = store.mode, runtime.sources
    numbered = {item.id for item in store.items.open() if item.number}
    decisions = [
        decision for item, decision in store.decisions.current().items() if item in numbered
    ]
    reasons = Counter(decision.reason for decision in decisions)
    soonest = {
        name: min((d.until for d in decisions if d.reason == name and d.until), default=None)
        for name in reasons
    }
    said = store.outbox.since(now - 30 * DAY, "sent", "unknown")
    return voice.say(
        "why.silence",
        active=mode.active,
        paused_until=mode.paused_until if mode.paused_until and now < mode.paused_until else None,
        open_ended=bool(mode.paused_until and mode.paused_until > now + 300 * DAY),
        no_sources=not sources,
        stale=[
            source.label
            for source in sources
            if not is_fresh(store.health.get(source.key), runtime.settings, now)
        ],
        last=said[-1].at if said else None,
        held=[
            (count, reason(voice, Decision(name, soonest[name])))
            for name, count in reasons.most_common()
        ],
    )
