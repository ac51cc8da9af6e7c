"""From the bytes of an iCalendar file to the occurrences in a span.

Each series is parsed alone, so that a broken one costs only itself and years of past events cost
almost nothing. Importing this module loads icalendar, which is slow: do it only when there is
something to parse.
"""

import warnings
from datetime import datetime

from hermes_proactive.adapters.sources.calendars.ical_event import as_event
from hermes_proactive.adapters.sources.calendars.ical_text import property_value, split_calendar
from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    Span,
    event_ref,
    series_ref,
)
from hermes_proactive.adapters.sources.calendars.occurrences import (
    expand,
    is_long_over,
    load_zones,
    standard_zone,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Unreadable

_LONGEST_TITLE = 80  # in the report of an unreadable event


def parse_calendar(raw: bytes, owner: Owner, start: datetime, end: datetime) -> Listing:
    """List the occurrences that touch a span. Raises `Problem` unless `raw` is a whole calendar."""
    calendar = split_calendar(raw)
    span = Span(start, end)
    events: dict[str, Event] = {}
    unreadable = []
    with warnings.catch_warnings(action="ignore"):
        load_zones(calendar.zones)
        default_zone = standard_zone(calendar.default_zone)
        for uid, blocks in calendar.series.items():
            try:
                occurrences = expand("".join(blocks), default_zone, span)
                found = [as_event(one, uid, owner, calendar.method) for one in occurrences]
            except Problem as problem:
                unreadable.append(_unreadable_series(uid, blocks, problem))
            except Exception:  # the libraries raise many kinds, and none may stop the other events
                unreadable.append(_unreadable_series(uid, blocks, Problem("event_unreadable")))
            else:
                events.update(_touching(found, span))
    return Listing(events=events, unreadable=tuple(unreadable))


def is_over(raw: bytes, moment: datetime) -> bool:
    """Whether a calendar plainly has no event after a moment. It is not parsed for that."""
    series = split_calendar(raw).series.values()
    return all(is_long_over("".join(blocks), moment) for blocks in series)


def _touching(events: list[Event], span: Span) -> dict[str, Event]:
    """The events that touch the span, by ref."""
    touching = {}
    for event in events:
        if event.start < span.end and event.end >= span.start:
            touching[event_ref(event.uid, event.occurrence)] = event
    return touching


def _unreadable_series(uid: str, blocks: list[str], problem: Problem) -> Unreadable:
    title = property_value(blocks[0], "SUMMARY") or uid
    return Unreadable(
        ref=series_ref(uid),
        name=f"the event '{title[:_LONGEST_TITLE]}'",
        reason=str(problem),
    )
