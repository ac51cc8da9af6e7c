"""From an event as Google Calendar gives it to our own `Event`."""

from __future__ import annotations

import re
from base64 import urlsafe_b64encode
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, get_args
from zoneinfo import ZoneInfo

from hermes_proactive.adapters.sources.google.client import Json, escape_for_link
from hermes_proactive.model.events import Event, EventType, Response
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.values import frozen

if TYPE_CHECKING:
    from hermes_proactive.model.settings.sources import GoogleCalendar

# How the id of the calendar of the contacts' birthdays ends.
BIRTHDAYS = "#contacts@group.v.calendar.google.com"

# An edit of "this and following" splits a series, and marks the rest: abc_R20270301T09@google.com
_SPLIT_MARK = re.compile(r"_R\d{8}\w*(?=@google\.com$)")


def series_uid(item: Json) -> str:
    """The UID that all occurrences share, even after their series was split."""
    return _SPLIT_MARK.sub("", item.get("iCalUID") or item["id"])


@frozen
class EventReader:
    """Reads the entries of one calendar."""

    account: str
    calendar: GoogleCalendar
    owner: Owner

    def read(self, item: Json, access: str) -> Event | None:
        """The event, or None if it does not count. `access` is the owner's role in the calendar.

        Raises KeyError or ValueError if its times cannot be read.
        """
        event = self._event(item, access)
        is_own_birthday = item.get("birthdayProperties", {}).get("type") == "self"
        if is_own_birthday:
            return None
        if not self.calendar.shared:
            return event

        may_be_occasion = event.all_day and event.type in ("default", "birthday")
        if item.get("attendees") or not may_be_occasion:
            return None
        # With an organizer, a colleague's "Vacation" is not taken for the owner's absence.
        return replace(event, organizer=Address(self.calendar.id))

    def _event(self, item: Json, access: str) -> Event:
        attendees = item.get("attendees", [])
        guests = [self._other_person(attendee) for attendee in attendees]
        return Event(
            uid=series_uid(item),
            title=item.get("summary", ""),
            start=self._moment(item["start"]),
            end=self._moment(item["end"]),
            all_day="dateTime" not in item["start"],
            occurrence=self._occurrence(item),
            organizer=self._organizer(item),
            guests=tuple(guest for guest in guests if guest),
            response=self._response(attendees),
            free=item.get("transparency") == "transparent",
            type=self._type(item),
            link=self._link(item),
            handle=self._handle(item, access),
        )

    def _moment(self, when: Json) -> datetime:
        """A start or an end. A date stands for its midnight in the owner's zone."""
        moment = datetime.fromisoformat(when.get("dateTime") or when["date"])
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=ZoneInfo(self.owner.timezone))

    def _occurrence(self, item: Json) -> str:
        original = item.get("originalStartTime")
        if not original:
            return ""
        return original.get("date") or self._moment(original).astimezone(UTC).isoformat()

    def _is_owner(self, person: Json) -> bool:
        return person.get("email", "").lower() in self.owner.addresses

    def _other_person(self, person: Json) -> Address | None:
        """Their address, unless it is the owner, a room, or whoever has this calendar (`self`)."""
        if person.get("self") or person.get("resource") or self._is_owner(person):
            return None
        if not person.get("email"):
            return None
        return Address(person["email"].lower(), person.get("displayName", ""))

    def _organizer(self, item: Json) -> Address | None:
        if self._google_type(item) == "fromGmail":  # Google made it from a booking in the mail
            return None
        return self._other_person(item.get("organizer", {}))

    def _response(self, attendees: list[Json]) -> Response:
        """The owner's answer. An event that does not list them is their own."""
        own = [attendee for attendee in attendees if attendee.get("self")]
        own += [attendee for attendee in attendees if self._is_owner(attendee)]
        if not own:
            return "accepted"
        response: Response = own[0].get("responseStatus", "needsAction")
        return response

    def _google_type(self, item: Json) -> str | None:
        if self.calendar.id.endswith(BIRTHDAYS):
            return "birthday"
        return item.get("eventType")

    def _type(self, item: Json) -> EventType:
        known_types: tuple[EventType, ...] = get_args(EventType)
        for known in known_types:
            if known == self._google_type(item):
                return known
        return "default"

    def _link(self, item: Json) -> str:
        name = f"{item['id']} {self.calendar.id}"
        encoded = urlsafe_b64encode(name.encode()).decode().rstrip("=")
        query = f"authuser={escape_for_link(self.account)}&eid={escape_for_link(encoded)}"
        return f"https://calendar.google.com/calendar/event?{query}"

    def _handle(self, item: Json, access: str) -> dict[str, str]:
        """What the writer needs in order to change the event."""
        handle = {
            "provider": "google",
            "calendar": self.calendar.id,
            "id": item["id"],
            "etag": item.get("etag", ""),
            "series": item.get("recurringEventId", ""),
            "access": access,
        }
        if item.get("conferenceData"):
            solution = item["conferenceData"].get("conferenceSolution", {})
            handle["conference"] = solution.get("name", "Google Meet")
        return handle
