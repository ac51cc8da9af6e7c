"""Turning everything that a calendar holds now into what has changed."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Cursor, Unreadable, opaque
from hermes_proactive.model.values import frozen

_DAYS_BACK = 2


@frozen
class Listing:
    """One calendar. An unreadable ref is a series' ref, or the calendar's own name if none of it could be read."""

    events: Mapping[str, Event] = field(default_factory=dict)
    unreadable: tuple[Unreadable, ...] = ()


def series_ref(uid: str) -> str:
    return opaque(uid)[:16]


def event_ref(uid: str, occurrence: str) -> str:
    return f"{series_ref(uid)}.{opaque(occurrence)[:10]}"


def horizon(now: datetime, owner: Owner, days: int) -> tuple[datetime, datetime]:
    """The span that is listed. It moves at the owner's midnight."""
    zone = ZoneInfo(owner.timezone)
    today = datetime.combine(now.astimezone(zone).date(), time(), zone)
    return today - timedelta(_DAYS_BACK), today + timedelta(days + 1)


def view(span: tuple[datetime, datetime], owner: Owner) -> str:
    """While this and a calendar's bytes stay the same, so does its listing."""
    return opaque(
        span[0].isoformat(), span[1].isoformat(), owner.timezone, *sorted(owner.addresses)
    )


def changes(
    cursor: Cursor, listings: Mapping[str, Listing], start: datetime, version: str
) -> Batch:
    """What differs from the cursor's listing. `listings` go by an opaque name; `version` is kept in the new cursor.

    What cannot be read now stays as it was, and what has merely passed out of the horizon is not gone.
    """
    before = cursor.get("events", {})
    unreadable = {item.ref: item for listing in listings.values() for item in listing.unreadable}
    events = {
        ref: (event, name)
        for name, listing in listings.items()
        for ref, event in listing.events.items()
    }
    after = {
        ref: [opaque(repr(event))[:10], int(event.end.timestamp()), name]
        for ref, (event, name) in events.items()
    }
    changed = {
        ref: event
        for ref, (event, _) in events.items()
        if ref not in before or before[ref][0] != after[ref][0]
    }
    gone = [ref for ref in cursor.get("unreadable", ()) if ref not in unreadable]
    for ref, (_, end, name) in before.items():
        if ref in after or end <= start.timestamp():
            continue
        if name in unreadable or ref.partition(".")[0] in unreadable:
            after[ref] = before[ref]
        else:
            gone.append(ref)
    new = tuple(item for ref, item in unreadable.items() if ref not in cursor.get("unreadable", ()))
    state = {"version": version, "events": after, "unreadable": list(unreadable)}
    return Batch(state, events=changed, gone=tuple(gone), unreadable=new)
