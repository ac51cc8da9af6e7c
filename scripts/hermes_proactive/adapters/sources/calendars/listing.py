"""From everything that a calendar holds now to what has changed since the last pull."""

from collections.abc import Collection, Mapping
from dataclasses import field, replace
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Cursor, Unreadable, opaque
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.situations.events import may_be_copies

_DAYS_BACK = 2


class Span(NamedTuple):
    """The time whose events are listed."""

    start: datetime
    end: datetime


@frozen
class Listing:
    """The events of one calendar, by ref, and what could not be read of it.

    An unreadable ref is that of a series, or the calendar's own name if none of it was read.
    """

    events: Mapping[str, Event] = field(default_factory=dict)
    unreadable: tuple[Unreadable, ...] = ()


class _Seen(NamedTuple):
    """What the cursor keeps of one event."""

    digest: str
    end: int  # a Unix time
    calendar: str


def series_ref(uid: str) -> str:
    return opaque(uid)[:16]


def event_ref(uid: str, occurrence: str) -> str:
    """The ref of one occurrence. It begins with the ref of its series."""
    return f"{series_ref(uid)}.{opaque(occurrence)[:10]}"


def horizon(now: datetime, owner: Owner, days: int) -> Span:
    """The span that is listed now. It moves at the owner's midnight."""
    zone = ZoneInfo(owner.timezone)
    today = now.astimezone(zone).date()
    midnight = datetime.combine(today, time(), zone)
    return Span(
        start=midnight - timedelta(days=_DAYS_BACK),
        end=midnight + timedelta(days=days + 1),
    )


def view(span: Span, owner: Owner) -> str:
    """A digest of all that a listing depends on, apart from the calendar itself."""
    return opaque(
        span.start.isoformat(),
        span.end.isoformat(),
        owner.timezone,
        *sorted(owner.addresses),
    )


def changes(
    cursor: Cursor,
    listings: Mapping[str, Listing],
    start: datetime,
    version: str,
) -> Batch:
    """Compare calendars with what the cursor has seen of them.

    `listings` go by an opaque name, and `version` is kept in the new cursor. What cannot be read
    now stays as it was, and what ended before `start` is not reported as gone.
    """
    before = {ref: _Seen(*stored) for ref, stored in cursor.get("events", {}).items()}
    events, after = _merge_events(listings)
    changed = {}
    for ref, event in events.items():
        if ref not in before or before[ref].digest != after[ref].digest:
            changed[ref] = event

    unreadable_before = cursor.get("unreadable", ())
    unreadable = _merge_unreadable(listings)
    newly_unreadable = [item for item in unreadable.values() if item.ref not in unreadable_before]

    gone = [ref for ref in unreadable_before if ref not in unreadable]
    for ref, seen in before.items():
        if ref in after or seen.end <= start.timestamp():
            continue
        if _is_hidden(ref, seen, unreadable):
            after[ref] = seen
        else:
            gone.append(ref)

    return Batch(
        cursor={
            "version": version,
            "events": {ref: list(seen) for ref, seen in after.items()},
            "unreadable": list(unreadable),
        },
        events=changed,
        gone=tuple(gone),
        unreadable=tuple(newly_unreadable),
    )


def changes_in_part(cursor: Cursor, listings: Mapping[str, Listing], start: datetime) -> Batch:
    """As `changes`, where only some calendars were read. The others stay as they were.

    What cannot be read of a calendar must have that calendar's name as its ref.
    """
    touched = {}
    untouched = {}
    for ref, stored in cursor.get("events", {}).items():
        seen = _Seen(*stored)
        if seen.calendar in listings:
            touched[ref] = stored
        else:
            untouched[ref] = stored
    unreadable = cursor.get("unreadable", ())
    part = {"events": touched, "unreadable": [ref for ref in unreadable if ref in listings]}

    batch = changes(part, listings, start, version="")
    whole = {
        "events": {**untouched, **batch.cursor["events"]},
        "unreadable": [ref for ref in unreadable if ref not in listings]
        + batch.cursor["unreadable"],
    }
    return replace(batch, cursor=whole)


def _merge_events(listings: Mapping[str, Listing]) -> tuple[dict[str, Event], dict[str, _Seen]]:
    """The events of all calendars by ref, and what the cursor is to keep of each."""
    events: dict[str, Event] = {}
    seen = {}
    for calendar, listing in listings.items():
        for ref, event in listing.events.items():
            if ref in events and not may_be_copies(events[ref], event):
                ref = f"{ref}.{calendar}"  # two files give one UID to different events
            events[ref] = event
            seen[ref] = _Seen(
                digest=opaque(repr(event))[:10],
                end=int(event.end.timestamp()),
                calendar=calendar,
            )
    return events, seen


def _merge_unreadable(listings: Mapping[str, Listing]) -> dict[str, Unreadable]:
    unreadable = {}
    for listing in listings.values():
        for item in listing.unreadable:
            unreadable[item.ref] = item
    return unreadable


def _is_hidden(ref: str, seen: _Seen, unreadable: Collection[str]) -> bool:
    """Whether an event may be missing only because its series or calendar cannot be read."""
    series, _, _ = ref.partition(".")
    return seen.calendar in unreadable or series in unreadable
