"""Read one Google calendar.

Its sync token only tells whether anything changed. If so, the whole horizon is listed and compared
with the last listing. A lapsed token, a new day and an edited series thus take the same path, which
gives only real differences.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from typing import TYPE_CHECKING

from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    changes,
    event_ref,
    horizon,
    series_ref,
    view,
)
from hermes_proactive.adapters.sources.google.client import Client, Json, entries, fetch, pages
from hermes_proactive.adapters.sources.google.events import EventReader, series_uid
from hermes_proactive.adapters.sources.google.login import connect_command
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Unreadable

if TYPE_CHECKING:
    from hermes_proactive.model.settings.sources import GoogleCalendar

_TOKEN_REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)

Events = dict[str, Event]  # by ref


def pull_calendar(
    client: Client, calendar: GoogleCalendar, owner: Owner, days: int, pull: Pull
) -> Iterator[Batch]:
    """What changed in the next `days` of a calendar: one batch, or none."""
    account = client.login.account
    list_events = client.calendar.events().list
    query = {"calendarId": calendar.id, "singleEvents": True, "showDeleted": True}
    span = horizon(pull.now, owner, days)
    version = view(span, owner) + str(calendar.shared)

    news: Json = {}
    if pull.cursor.get("token"):
        news = fetch(list_events(**query, syncToken=pull.cursor["token"]), *_TOKEN_REFUSED)
    if _says_nothing_changed(news) and pull.cursor["version"] == version:
        return

    listed = pages(
        list_events,
        HTTPStatus.NOT_FOUND,
        **query,
        timeMin=span.start.isoformat(),
        timeMax=span.end.isoformat(),
    )
    if not listed[0]:
        raise SourceProblem("google_calendar_gone", command=connect_command(account))

    comparison = _Comparison(EventReader(account, calendar, owner))
    events = comparison.still_there(listed, news, span.end, pull.cursor.get("events", ()))
    events.update(comparison.live(listed))
    listing = Listing(events, tuple(comparison.unreadable.values()))
    batch = changes(pull.cursor, {"": listing}, span.start, version)
    if not pull.cursor:  # the repair of a damaged store drops it
        batch = replace(batch, gone=comparison.missing(pull.known(), events))
    yield replace(batch, cursor={**batch.cursor, "token": listed[-1].get("nextSyncToken")})


def _says_nothing_changed(news: Json) -> bool:
    """Whether the sync token was accepted, and its answer is empty."""
    if not news:
        return False
    return not (news.get("items") or news.get("nextPageToken"))


class _Comparison:
    """Reads the pages of one pull, and remembers the series that could not be read."""

    def __init__(self, reader: EventReader) -> None:
        self._reader = reader
        self.unreadable: dict[str, Unreadable] = {}

    def live(self, listing: list[Json]) -> Events:
        """The events of a listing that are not cancelled."""
        return self._read(listing, cancelled=False)

    def still_there(
        self, listed: list[Json], news: Json, end: datetime, known: Iterable[str]
    ) -> Events:
        """Known events that left the listing, although their organizer did not remove them.

        These are the invitations that the owner deleted, and meetings moved past the horizon.
        """
        cancelled = self._read(listed, cancelled=True)
        found = {ref: event for ref, event in cancelled.items() if event.response == "declined"}
        for ref, event in self.live([news]).items():
            if event.start >= end:
                found[ref] = event
        return {ref: event for ref, event in found.items() if ref in known}

    def missing(self, known: set[str], events: Events) -> tuple[str, ...]:
        """The known refs that are gone. Those of an unreadable series may still exist."""
        absent = known.difference(events)
        return tuple(ref for ref in absent if ref.partition(".")[0] not in self.unreadable)

    def _read(self, listing: list[Json], *, cancelled: bool) -> Events:
        access = listing[0].get("accessRole", "")
        events = {}
        for item in entries(listing, "items"):
            is_cancelled = item.get("status") == "cancelled"
            if is_cancelled != cancelled:
                continue
            try:
                event = self._reader.read(item, access)
            except (KeyError, ValueError):
                if not is_cancelled:  # a cancelled entry may hold only an id
                    self._note_unreadable(item)
                continue
            if event:
                events[event_ref(event.uid, event.occurrence)] = event
        return events

    def _note_unreadable(self, item: Json) -> None:
        ref = series_ref(series_uid(item))
        reason = Problem("google_event_times").cause
        self.unreadable[ref] = Unreadable(ref, item.get("summary", ""), reason)
