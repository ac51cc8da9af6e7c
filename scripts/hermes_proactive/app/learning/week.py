"""The `week` item: an account of the seven days before a Monday."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from hermes_proactive.app.learning.study import Study, really_closed_at
from hermes_proactive.app.world.items import record_found
from hermes_proactive.model.details import WeekReport
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.outbox import Posting
from hermes_proactive.rules.gate.standing import is_muted, is_stranger
from hermes_proactive.rules.learning.trust import is_done
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.wording.names import short_name


class Counts(NamedTuple):
    kept: int
    slipped: int
    spoke: int
    useful: int


def count(
    monday: date, items: Sequence[Item], postings: Iterable[Posting], schedule: Schedule
) -> Counts:
    first, last = schedule.at(monday - 7 * DAY), schedule.at(monday)
    kept = slipped = 0
    for item in items:
        if item.kind == "promise" and (item.is_open or is_done(item)):
            deadline = item.due and schedule.at(schedule.due_day(item.due) + DAY)
            if deadline and (item.closed_at is None or item.closed_at >= deadline):
                slipped += first < deadline <= last
            elif item.closed_at:
                kept += first <= item.closed_at < last
    accounts = {item.id for item in items if item.kind == "week"}
    acted_on = {item.id for item in items if item.snooze or is_done(item)}
    spoken = (
        one.message
        for one in postings
        if one.at < last and one.message.lane in ("digest", "nudge", "urgent")
    )
    told = [
        ids for message in spoken if (ids := {entry.item for entry in message.entries} - accounts)
    ]
    return Counts(kept, slipped, spoke=len(told), useful=sum(bool(ids & acted_on) for ids in told))


def look_back(study: Study, monday: date) -> None:
    """It is kept current until it has been said, or the working week is over."""
    store, at, key = study.store, study.schedule.at, f"week:{monday}"
    stored, first, end = store.items.by_key(key), at(monday - 7 * DAY), at(monday + 5 * DAY)
    if (
        study.started >= at(monday)
        or study.now >= end
        or (stored and store.outbox.was_said(stored.id))
    ):
        return
    recent = (*store.items.open(), *store.items.closed_since(first))
    items = [
        replace(item, closed_at=really_closed_at(store, item))
        for item in recent
        if not item.backlog
    ]
    counts = count(monday, items, store.outbox.since(first, "sent", "unknown"), study.schedule)
    names = {}
    for item in items:
        if item.is_open and item.kind in LOOP_KINDS and item.person:
            person = study.people.get(item.person.email)
            if not (is_muted(item, person) or is_stranger(item, person)):
                names[item.person.email] = short_name(item.person)
    facts = {name: str(number or "") for name, number in counts._asdict().items()}
    facts |= {
        "open": ", ".join(names.values()),
        "addresses": " ".join(names),
    }  # the addresses are for `forget`
    account = Item(
        key=key,
        kind="week",
        opened_at=study.now,
        expires_at=end,
        week=WeekReport(
            **counts._asdict(), open_with=tuple(names.values()), addresses=tuple(names)
        ),
    )
    if any(counts) and record_found(store, account, study.now, "dream"):
        study.changes.append(
            "Week: " + ", ".join(f"{name} {n}" for name, n in counts._asdict().items())
        )
