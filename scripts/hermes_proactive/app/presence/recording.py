"""Fold a snapshot into what is known."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.app.presence import clues, history
from hermes_proactive.app.presence.attention import Snapshot, app_name, state_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.presence import STALE, Seen, Span
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.schedule import minutes


def _advance(
    before: Seen | None, snapshot: Snapshot, settings: Settings, now: datetime, ingested: bool
) -> Seen:
    state, patience = state_of(snapshot, settings.presence), minutes(settings.presence.idle_minutes)
    input_at = now - minutes((snapshot.idle_seconds or 0) / 60)
    if snapshot.locked or snapshot.remote:  # that input is not the owner's at the desk
        input_at = before.input_at if before else input_at - patience
    there = state in ("active", "busy")
    late = there and now - input_at < patience and clues.is_late(settings, now)
    span = Span(
        now, history.day_of(now, settings), state, app_name(snapshot.app) if there else "", late
    )
    if before is None:
        return Seen(now, span, now, now if there else input_at, input_at, input_at, ingested)
    watched = abs(now - before.at) <= STALE
    if (
        watched
        and replace(span, start=before.span.start, minutes=before.span.minutes) == before.span
    ):
        span = replace(before.span, minutes=1 + (now - before.span.start) // minutes(1))
    there_at = now if there else before.there_at if watched else max(before.there_at, input_at)
    since = before.input_since if abs(input_at - before.input_at) < patience else input_at
    return Seen(now, span, before.first_at, there_at, input_at, since, ingested)


def record(runtime: Runtime, snapshot: Snapshot, *, ingested: bool = False) -> None:
    store, settings, now = runtime.store, runtime.settings, runtime.clock()
    shelf, mark = store.seen, store.sleep_mark
    with store.transaction():
        before = shelf.get()
        was = before.state(now) if before else "unknown"
        rival = before if before and was != "unknown" and before.ingested != ingested else None
        if snapshot.idle_seconds is None:
            if before and was != "unknown" and not rival:
                shelf.put("", replace(before, lost=True))
                runtime.turns.wake("gate")
            return
        seen = _advance(before, snapshot, settings, now, ingested)
        if rival and seen.input_at <= rival.input_at:  # of two desks, the one used last counts
            return
        shelf.put("", seen)
        if before and before.span.start != seen.span.start:
            store.spans.put(str(before.span.start), before.span, before.span.start)
            if before.span.day != seen.span.day:
                history.compact(store, settings, now)
        awake = seen.input_at - minutes(settings.presence.wake_minutes)
        if seen.input_since <= awake and (marked := mark.get()) and marked <= awake:
            mark.delete()
            runtime.turns.wake("gate")
        if seen.span.state != was:
            runtime.turns.wake("gate")
        clues.look(runtime, before, seen)
