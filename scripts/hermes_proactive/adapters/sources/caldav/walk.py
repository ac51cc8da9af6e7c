"""One pull of a CalDAV calendar.

Every object is read once and expanded here, as servers leave out of their own searches what they
cannot expand. After that an object is read when it changes and, unless it is over, when the span
moves. Besides what `listing.changes` keeps, the cursor has:

    settled   the calendar's version and the view at the end of the last whole pull
    token     the sync token of that time
    etags     by object: a digest of the ETag that was read
    ahead     by object that is not over: its path, and the view under which it was read
    since     the start of the span before which the others were over
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from hermes_proactive.adapters.sources.caldav.collection import (
    CalendarObject,
    Collection,
    Listed,
    Version,
)
from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    changes_in_part,
    horizon,
    view,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import NOBODY, NOTIFIES, Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Unreadable, opaque
from hermes_proactive.rules.situations.events import is_occasion

if TYPE_CHECKING:
    from hermes_proactive.model.settings.sources import CaldavCalendar, CaldavSource

OBJECTS_A_REQUEST = 100

_CLIENT_SCHEDULES = b"SCHEDULE-AGENT=CLIENT"  # the server is to send nothing for this event


class Walk:
    """Brings a cursor up to date, in batches."""

    def __init__(
        self,
        collection: Collection,
        entry: CaldavSource,
        calendar: CaldavCalendar,
        owner: Owner,
        pull: Pull,
        days: int,
    ) -> None:
        self._collection = collection
        self._entry = entry
        self._calendar = calendar
        self._owner = owner
        self._span = horizon(pull.now, owner, days)
        facts = (calendar.id, calendar.name, calendar.shared, entry.schedules)
        self._view = opaque(view(self._span, owner), repr(facts))[:8]
        self._cursor = dict(pull.cursor)

    def run(self) -> Iterator[Batch]:
        # Asked first, so that a change during this pull is seen by the next one.
        version = self._collection.version()
        settled = opaque(*version, self._view)
        if any(version) and settled == self._cursor.get("settled"):
            return

        self._forget_if_clock_went_back()
        changed = self._changed(version)
        deleted = [key for key, listed in changed.items() if listed is None]
        wanted = list(self._to_read(changed).items())
        while len(wanted) > OBJECTS_A_REQUEST:
            yield self._read(dict(wanted[:OBJECTS_A_REQUEST]), deleted=[])
            del wanted[:OBJECTS_A_REQUEST]
        # Deletions come last, so that an event that only has a new path never seems removed.
        last = self._read(dict(wanted), deleted)
        cursor = {**last.cursor, "settled": settled, "token": version.token}
        yield replace(last, cursor=cursor, aliases=self._entry.aliases)

    def _forget_if_clock_went_back(self) -> None:
        """What seemed over by a clock that was ahead must be read again."""
        since = self._span.start.timestamp()
        if since < self._cursor.get("since", since):
            self._cursor["etags"] = dict.fromkeys(self._cursor["etags"], "")
            self._cursor["token"] = ""
        self._cursor["since"] = since

    def _changed(self, version: Version) -> Mapping[str, Listed | None]:
        """The objects that may have changed, with None for those that are deleted."""
        token = self._cursor.get("token")
        if token and version.token:
            changed = self._collection.changes_since(token)
            if changed is not None:
                return changed
        return {**dict.fromkeys(self._cursor.get("etags", ())), **self._collection.listing()}

    def _to_read(self, changed: Mapping[str, Listed | None]) -> dict[str, str]:
        """The paths of the objects to read, by key."""
        paths = {}
        for key, (path, read_under) in self._cursor.get("ahead", {}).items():
            if read_under != self._view:
                paths[key] = path
        etags = self._cursor.get("etags", {})
        for key, listed in changed.items():
            if listed is None:
                paths.pop(key, None)
            elif not listed.etag or etags.get(key) != _digest(listed.etag):
                paths[key] = listed.path
        return paths

    def _read(self, paths: Mapping[str, str], deleted: list[str]) -> Batch:
        """Read some objects. One that the server no longer has is deleted too."""
        found = {}
        if paths:
            found = self._collection.fetch(paths.values())
        etags = dict(self._cursor.get("etags", {}))
        ahead = dict(self._cursor.get("ahead", {}))
        listings = {}
        for key in (*deleted, *paths):
            etags.pop(key, None)
            ahead.pop(key, None)
            listings[key] = Listing()
        for key, one in found.items():
            etags[key] = _digest(one.etag)
            listing = self._listing(key, one)
            if listing is not None:
                ahead[key] = [one.path, self._view]
                listings[key] = listing

        batch = changes_in_part(self._cursor, listings, self._span.start)
        self._cursor.update(batch.cursor, etags=etags, ahead=ahead, settled="")
        return replace(batch, cursor=dict(self._cursor))

    def _listing(self, key: str, one: CalendarObject) -> Listing | None:
        """An object's events in the span. None if it will never have any again."""
        from hermes_proactive.adapters.sources.calendars.ical import is_over, parse_calendar

        try:
            if is_over(one.content, self._span.start):
                return None
            listing = parse_calendar(one.content, self._owner, self._span.start, self._span.end)
        except Problem:
            reason = str(Problem("event_unreadable"))
            return Listing(unreadable=(Unreadable(key, one.path, reason),))

        handle = self._handle(one)
        events = {}
        for ref, event in listing.events.items():
            if self._counts(event):
                events[ref] = replace(event, handle=handle)
        return Listing(events, tuple(replace(item, ref=key) for item in listing.unreadable))

    def _counts(self, event: Event) -> bool:
        return not self._calendar.shared or is_occasion(event)

    def _handle(self, one: CalendarObject) -> dict[str, str]:
        """What the preview and the writer need to know."""
        handle = {"calendar": self._calendar.name, "path": one.path, "etag": one.etag}
        if not self._calendar.shared:
            handle["access"] = "owner"
        unfolded = b"".join(one.content.split()).upper()
        if not self._entry.schedules or _CLIENT_SCHEDULES in unfolded:
            handle[NOTIFIES] = NOBODY
        return handle


def _digest(etag: str) -> str:
    return opaque(etag)[:8]
