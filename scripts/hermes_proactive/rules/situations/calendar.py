"""The items that a calendar holds: clashes, invitations, occasions and meetings to prepare for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain

from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.due import Due
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.clashes import clashes
from hermes_proactive.rules.situations.events import (
    MergedEvent,
    is_anothers_absence,
    is_meeting,
    is_occasion,
)

FOUND_EARLY = minutes(16)  # since the gate may sleep for a quarter of an hour


def calendar_items(
    events: Sequence[MergedEvent],
    loops: Sequence[Item],
    schedule: Schedule,
    now: datetime,
) -> list[Item]:
    """Everything open in the calendar. A series is one item, for its next occurrence.

    `events` are in order of their start. `loops` are those worth raising before a meeting.
    """
    candidates = chain(
        _conflicts(events, now),
        _invites(events, now),
        _occasions(events, schedule, now),
        _meeting_preps(events, loops, schedule, now),
    )
    return _first_of_each(candidates, now)


def occasion_items(events: Sequence[MergedEvent], schedule: Schedule, now: datetime) -> list[Item]:
    """Only the birthdays and anniversaries among `calendar_items`."""
    return _first_of_each(_occasions(events, schedule, now), now)


def _first_of_each(candidates: Iterable[Item], now: datetime) -> list[Item]:
    """For each key, the first item that is not over."""
    found: dict[str, Item] = {}
    for item in candidates:
        if item.expires_at and item.expires_at > now:
            found.setdefault(item.key, item)
    return list(found.values())


def conflict_key(uid: str, other_uid: str) -> str:
    """The key of the clash between two events or series, in either order."""
    pair = "\0".join(sorted((uid, other_uid)))
    return f"{Kind.CONFLICT}:{pair}"


def _item(
    kind: Kind,
    key: str,
    events: Sequence[MergedEvent],
    now: datetime,
    *,
    all_day: bool = False,
    open_loops: tuple[int, ...] = (),
) -> Item:
    """An item about some events. It is named after the last one, and ends when that starts."""
    event = events[-1].event
    sources: set[str] = set()
    for merged in events:
        sources.update(merged.sources)
    clashes_with = None
    other_organizer = None
    if len(events) > 1:
        clashes_with = events[0].event.title
        other_organizer = events[0].event.organizer
    details = EventDetails(
        title=event.title,
        occurrences=tuple(merged.identity for merged in events),
        start=event.start,
        all_day=all_day,
        organizer=event.organizer,
        open_loops=open_loops,
        clashes_with=clashes_with,
        other_organizer=other_organizer,
    )
    return Item(
        key=key,
        kind=kind,
        opened_at=now,
        about=tuple(merged.event.published_uid for merged in events),
        sources=tuple(sorted(sources)),
        link=event.link,
        expires_at=event.start,
        event=details,
    )


def _conflicts(events: Sequence[MergedEvent], now: datetime) -> Iterator[Item]:
    for earlier, later in clashes(events):
        if later.event.start > now:
            yield _conflict(earlier, later, now)


def _conflict(earlier: MergedEvent, later: MergedEvent, now: datetime) -> Item:
    key = conflict_key(earlier.event.uid, later.event.uid)
    return _item(Kind.CONFLICT, key, [earlier, later], now)


def _invites(events: Sequence[MergedEvent], now: datetime) -> Iterator[Item]:
    for merged in events:
        event = merged.event
        is_unanswered = event.response == "needsAction" and event.organizer is not None
        if is_unanswered and event.start > now and not is_anothers_absence(event):
            key = f"{Kind.INVITE}:{event.uid}"
            item = _item(Kind.INVITE, key, [merged], now, all_day=event.all_day)
            yield replace(item, person=event.organizer)


def _occasions(events: Sequence[MergedEvent], schedule: Schedule, now: datetime) -> Iterator[Item]:
    for merged in events:
        if is_occasion(merged.event):
            day = schedule.day(merged.event.start)
            # By title, so that the same birthday in two calendars is one item.
            key = f"{Kind.OCCASION}:{day}:{merged.event.plain_title}"
            item = _item(Kind.OCCASION, key, [merged], now)
            yield replace(item, due=Due(day), expires_at=schedule.at(day + DAY))


def _meeting_preps(
    events: Sequence[MergedEvent],
    loops: Sequence[Item],
    schedule: Schedule,
    now: datetime,
) -> Iterator[Item]:
    """An item for each meeting about to start that has loops open with its people."""
    lead = minutes(schedule.settings.timing.prep_minutes)
    if not lead:
        return
    horizon = now + lead + FOUND_EARLY
    for merged in events:
        if now < merged.event.start <= horizon and is_meeting(merged.event):
            open_loops = _loops_with_people_of(merged.event, loops)
            if open_loops:
                yield _meeting_prep(merged, open_loops, now)


def _loops_with_people_of(meeting: Event, loops: Sequence[Item]) -> list[Item]:
    people = {guest.email for guest in meeting.guests}
    if meeting.organizer:
        people.add(meeting.organizer.email)
    return [loop for loop in loops if loop.person and loop.person.email in people]


def _meeting_prep(meeting: MergedEvent, loops: Sequence[Item], now: datetime) -> Item:
    key = f"{Kind.MEETING_PREP}:{meeting.event.uid}"
    ids = tuple(loop.id for loop in loops)
    item = _item(Kind.MEETING_PREP, key, [meeting], now, open_loops=ids)
    sources = set(item.sources)
    for loop in loops:
        sources.update(loop.sources)
    return replace(item, sources=tuple(sorted(sources)))
