"""Occasions for small talk. A clue that expires unsaid may be offered again; the gate's mark makes it once."""

from collections.abc import Iterator
from datetime import datetime

from hermes_proactive.adapters.desktop.notes import open_todos
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.attention import attention, listed
from hermes_proactive.app.presence.history import day_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.details import Clue
from hermes_proactive.model.items import Item
from hermes_proactive.model.presence import STALE, Seen
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate.companion import closed_to
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

Cue = tuple[str, str]  # kind and name
DWELL_MINUTES = 3
NEW_FOR = 14 * DAY  # less than any item is kept, so a mark outlives the novelty
LASTING = ("late_night", "new_app")  # these wait as long as the span that raised them


def is_late(settings: Settings, now: datetime) -> bool:
    start, end = settings.companion.late_from, settings.companion.late_until
    clock = now.astimezone(settings.zone).time()
    return start <= clock < end if start <= end else not end <= clock < start


def _is_new(store: Store, name: str, now: datetime, *, known: bool = False) -> bool:
    shelf = store.apps_new_until
    if (until := shelf.get(name)) is None:
        shelf.put(name, until := now if known else now + NEW_FOR)
    return now < until


def _said_since(store: Store, kind: str, since: datetime) -> bool:
    items = store.items.of_kind(kind)
    return any(item.opened_at > since and store.outbox.was_said(item.id) for item in items)


def _return(before: Seen | None, seen: Seen, settings: Settings) -> str | None:
    """No signal is no absence, except before a first start in the evening."""
    now, rules = seen.at, settings.companion
    if before and abs(now - before.at) <= STALE:
        return str(now) if now - before.there_at >= minutes(rules.absence_minutes) else None
    evening = now.astimezone(settings.zone).time() >= rules.evening
    return (
        str(seen.span.day)
        if evening and (not before or now - before.there_at >= minutes(60))
        else None
    )


def _topics(store: Store, settings: Settings, now: datetime) -> Iterator[Cue]:
    rules, schedule, today = settings.companion, Schedule(settings), day_of(now, settings)
    nights = sum(day.sums["late"] for day in store.day_summaries.all(schedule.at(today - 7 * DAY)))
    if nights >= 3 and not _said_since(store, "topic_habit", now - 7 * DAY):
        yield "topic_habit", str(today)
    if (
        rules.topic_diary
        and rules.notes
        and not _said_since(store, "topic_diary", schedule.at(today))
    ):
        for todo in open_todos(rules.notes, now)[0]:
            asked = store.items.by_key(f"topic_diary:{todo}")
            if _is_new(store, f"todo:{todo}", now) and not (
                asked and store.outbox.was_said(asked.id)
            ):
                yield "topic_diary", todo
                return


def _found(store: Store, settings: Settings, before: Seen | None, seen: Seen) -> Iterator[Cue]:
    now, span, rules, known = seen.at, seen.span, settings.companion, settings.presence.known_apps
    settled = span.app and span.minutes >= DWELL_MINUTES and not listed(span.app, known)
    learning = not (rules.enabled and rules.new_app) or (
        not known and now - seen.first_at < 3 * DAY
    )
    new = settled and _is_new(store, f"app:{span.app}", now, known=learning)
    if not rules.enabled or seen.there_at != now:
        return
    if (name := _return(before, seen, settings)) and not _said_since(
        store, "back_home", now - minutes(60)
    ):
        yield "back_home", name
    if span.state == "active" and now - seen.input_at < minutes(1):
        if span.late:
            yield "late_night", str(span.day)
        if new:
            yield "new_app", span.app
        if before and before.at.timestamp() // 900 != now.timestamp() // 900:
            yield from _topics(store, settings, now)


def look(runtime: Runtime, before: Seen | None, seen: Seen) -> None:
    store, settings, now = runtime.store, runtime.settings, seen.at
    if settings.companion.enabled and seen.span.start == now:
        for item in store.items.open(*LASTING):
            store.items.save(item.closed("expired", "source", now), "source", "left", now)
    for kind, name in _found(store, settings, before, seen):
        stored = store.items.by_key(key := f"{kind}:{name}")
        if stored and (stored.is_open or store.outbox.was_said(stored.id)):
            continue
        recent = store.outbox.since(now - DAY, "sent", "unknown")
        view = View(
            items=(), recent=recent, attention=attention(store, settings, now), mode=store.mode
        )
        if not closed_to(kind, view, settings, now):
            turns = store.wording_turns  # through the wordings of a kind
            turns.put(kind, turn := (turns.get(kind) or 0) + (stored is None))
            end, same = now + minutes(30 if kind in LASTING else 2.5), stored.id if stored else 0
            clue = Item(
                key=key,
                kind=kind,
                opened_at=now,
                expires_at=end,
                clue=Clue(name=name, turn=turn, seen_at=now),
                id=same,
                found_at=now,
            )
            store.items.save(clue, "source", "found", now)
            runtime.turns.wake("gate")
