"""Turn what the desk shows into items of small talk, each said at most once.

A clue that expires unsaid may be raised again.
"""

from collections.abc import Iterator
from datetime import datetime

from hermes_proactive.adapters.desktop.notes import open_todos
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.attention import attention
from hermes_proactive.model.details import Clue
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.presence import Seen
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate.companion import closed_to
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.presence.clues import (
    is_approachable,
    is_learning_apps,
    is_time_for_topics,
    is_trying_app,
    name_of_return,
)
from hermes_proactive.rules.presence.timeline import day_of
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

WEEK = 7 * DAY
NEW_FOR = 14 * DAY  # less than any item is kept, so the record of saying it outlives the novelty
BETWEEN_WELCOMES = minutes(60)
LATE_NIGHTS_A_HABIT = 3  # in a week

# These wait for the gate while the span that raised them lasts. The others are of the moment.
LASTING_KINDS = (Kind.LATE_NIGHT, Kind.NEW_APP)
LONG_WAIT = minutes(30)
SHORT_WAIT = minutes(2.5)


def raise_clues(store: Store, settings: Settings, before: Seen | None, seen: Seen) -> bool:
    """Open an item for each clue that the gate might say. True if there was any."""
    now = seen.at
    in_new_app = _is_in_new_app(store, settings, seen)  # apps are learned with small talk off too
    if not settings.companion.enabled:
        return False
    if seen.span.start == now:
        _expire_lasting_clues(store, now)
    if seen.there_at != now:
        return False

    raised = False
    for kind, name in _clues(store, settings, before, seen, in_new_app=in_new_app):
        if _raise(store, settings, kind, name, now):
            raised = True
    return raised


def _clues(
    store: Store,
    settings: Settings,
    before: Seen | None,
    seen: Seen,
    *,
    in_new_app: bool,
) -> Iterator[tuple[Kind, str]]:
    """The kind and the name of everything that could be remarked on now."""
    now = seen.at
    comeback = name_of_return(before, seen, settings)
    if comeback and not _said_since(store, Kind.BACK_HOME, now - BETWEEN_WELCOMES):
        yield Kind.BACK_HOME, comeback
    if not is_approachable(seen):
        return
    if seen.span.late:
        yield Kind.LATE_NIGHT, str(seen.span.day)
    if in_new_app:
        yield Kind.NEW_APP, seen.span.app
    if not is_time_for_topics(before, now):
        return
    if _has_unremarked_late_nights(store, settings, now):
        yield Kind.TOPIC_HABIT, str(day_of(now, settings))
    todo = _todo_to_ask_about(store, settings, now)
    if todo is not None:
        yield Kind.TOPIC_DIARY, todo


def _raise(store: Store, settings: Settings, kind: Kind, name: str, now: datetime) -> bool:
    key = _key(kind, name)
    earlier = store.items.by_key(key)
    if earlier and (earlier.is_open or store.outbox.was_said(earlier.id)):
        return False
    if _is_gate_closed(store, settings, kind, now):
        return False

    # A clue that is raised again keeps its item, and does not use up another wording.
    turn = store.wording_turns.get(kind) or 0
    item_id = 0
    if earlier:
        item_id = earlier.id
    else:
        turn += 1
    store.wording_turns.put(kind, turn)

    wait = SHORT_WAIT
    if kind in LASTING_KINDS:
        wait = LONG_WAIT
    item = Item(
        id=item_id,
        key=key,
        kind=kind,
        opened_at=now,
        found_at=now,
        expires_at=now + wait,
        clue=Clue(name=name, turn=turn, seen_at=now),
    )
    store.items.save(item, Actor.SOURCE, "found", now)
    return True


def _key(kind: Kind, name: str) -> str:
    return f"{kind}:{name}"


def _is_gate_closed(store: Store, settings: Settings, kind: Kind, now: datetime) -> bool:
    view = View(
        items=(),
        recent=store.outbox.since(now - DAY, Outcome.SENT, Outcome.UNKNOWN),
        attention=attention(store, settings, now),
        mode=store.mode,
    )
    return bool(closed_to(kind, view, settings, now))


def _expire_lasting_clues(store: Store, now: datetime) -> None:
    for item in store.items.open(*LASTING_KINDS):
        expired = item.closed(ItemState.EXPIRED, Actor.SOURCE, now)
        store.items.save(expired, Actor.SOURCE, "left", now)


def _is_in_new_app(store: Store, settings: Settings, seen: Seen) -> bool:
    if not is_trying_app(seen, settings):
        return False
    known = is_learning_apps(seen, settings)
    return _meet(store, f"app:{seen.span.app}", seen.at, known=known)


def _has_unremarked_late_nights(store: Store, settings: Settings, now: datetime) -> bool:
    week_ago = Schedule(settings).at(day_of(now, settings) - WEEK)
    nights = sum(day.sums["late"] for day in store.day_summaries.all(week_ago))
    if nights < LATE_NIGHTS_A_HABIT:
        return False
    return not _said_since(store, Kind.TOPIC_HABIT, now - WEEK)


def _todo_to_ask_about(store: Store, settings: Settings, now: datetime) -> str | None:
    """The first new to-do that was never asked about, unless one was asked about today."""
    rules = settings.companion
    if not (rules.topic_diary and rules.notes):
        return None
    midnight = Schedule(settings).at(day_of(now, settings))
    if _said_since(store, Kind.TOPIC_DIARY, midnight):
        return None
    for todo in open_todos(rules.notes, now).open:
        asked = store.items.by_key(_key(Kind.TOPIC_DIARY, todo))
        was_said = asked is not None and store.outbox.was_said(asked.id)
        if _meet(store, f"todo:{todo}", now) and not was_said:
            return todo
    return None


def _meet(store: Store, name: str, now: datetime, *, known: bool = False) -> bool:
    """Note an app or a to-do when it is first met. True for as long as it counts as new."""
    new_until = store.apps_new_until.get(name)
    if new_until is None:
        new_until = now
        if not known:
            new_until += NEW_FOR
        store.apps_new_until.put(name, new_until)
    return now < new_until


def _said_since(store: Store, kind: Kind, since: datetime) -> bool:
    recent = [item for item in store.items.of_kind(kind) if item.opened_at > since]
    return any(store.outbox.was_said(item.id) for item in recent)
