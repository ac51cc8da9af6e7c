"""The `week` item: an account of the seven days before a Monday."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.world.items import record_found
from hermes_proactive.model.details import WeekReport
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import LOOP_KINDS, Kind
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.gate.standing import is_muted, is_stranger
from hermes_proactive.rules.learning.week import count_week
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.situations.confidence import is_doubtful, is_unlikely


def look_back(study: Study, monday: date) -> None:
    """Open the account, and keep it current until it is said or the working week is over."""
    store = study.store
    schedule = study.schedule
    key = f"week:{monday}"
    expires_at = schedule.at(monday + 5 * DAY)
    if study.watching_since >= schedule.at(monday) or study.now >= expires_at:
        return
    stored = store.items.by_key(key)
    if stored and store.outbox.was_said(stored.id):
        return

    start = schedule.at(monday - 7 * DAY)
    items = _items_since(store, start)
    postings = store.outbox.since(start, Outcome.SENT, Outcome.UNKNOWN)
    counts = count_week(monday, items, postings, schedule)
    names = _still_open_with(study, items)
    if not (counts.kept or counts.slipped or counts.useful or (counts.spoke and names)):
        return

    report = WeekReport(
        kept=counts.kept,
        slipped=counts.slipped,
        spoke=counts.spoke,
        useful=counts.useful,
        open_with=tuple(names.values()),
        addresses=tuple(names),
    )
    account = Item(key=key, kind=Kind.WEEK, opened_at=study.now, expires_at=expires_at, week=report)
    if record_found(store, account, study.now, Actor.DREAM):
        figures = [f"{name} {count}" for name, count in counts._asdict().items()]
        study.changes.append(f"Week: {', '.join(figures)}")


def _items_since(store: Store, start: datetime) -> list[Item]:
    """The items that are open or have closed since `start`, without those that are only listed."""
    items = []
    for item in (*store.items.open(), *store.items.closed_since(start)):
        if not (item.backlog or is_unlikely(item, store.person_of(item))):
            items.append(replace(item, closed_at=_really_closed_at(item)))
    return items


def _really_closed_at(item: Item) -> datetime | None:
    """When an item closed. A mail settled it when it was sent, however late it was read."""
    if item.closed_by != Actor.SOURCE or not item.last_at or item.step == Step.GONE:
        return item.closed_at
    return item.last_at


def _still_open_with(study: Study, items: Sequence[Item]) -> dict[str, str]:
    """The short name, by address, of each known person with whom a loop is surely open."""
    names: dict[str, str] = {}
    for item in items:
        if not (item.is_open and item.kind in LOOP_KINDS and item.person):
            continue
        person = study.people.get(item.person.email)
        if not (is_muted(item, person) or is_stranger(item, person) or is_doubtful(item, person)):
            names[item.person.email] = study.voice.names.of(item.person)
    return names
