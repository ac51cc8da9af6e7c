"""One calendar. Its sync token tells whether anything changed; then the horizon is listed and compared.

So a lapsed token, a new day and an edited series take one path, which gives only real differences.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args
from zoneinfo import ZoneInfo

from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    changes,
    event_ref,
    horizon,
    series_ref,
    view,
)
from hermes_proactive.adapters.sources.google import CONNECT
from hermes_proactive.adapters.sources.google.client import Client, Json, fetch, link_to, pages
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.events import Event, EventType
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.settings.sources import GoogleCalendar
from hermes_proactive.model.sources import Batch, Pull, Unreadable

BIRTHDAYS = "#contacts@group.v.calendar.google.com"


def _uid(item: Json) -> str:
    """An edit of "this and following" splits a series, and adds a suffix to the rest."""
    return re.sub(r"_R\d{8}\w*(?=@google\.com$)", "", item.get("iCalUID") or item["id"])


def _event(
    item: Json, account: str, calendar: GoogleCalendar, access: str, owner: Owner
) -> Event | None:
    def moment(when: Json) -> datetime:
        at = datetime.fromisoformat(when.get("dateTime") or when["date"])
        return at.replace(tzinfo=at.tzinfo or ZoneInfo(owner.timezone))

    def other(person: Json) -> Address | None:  # `self` is whoever has this calendar
        email = person.get("email", "").lower()
        nobody = person.get("self") or person.get("resource") or email in ("", *owner.addresses)
        return None if nobody else Address(email, person.get("displayName", ""))

    people, first = item.get("attendees", ()), item.get("originalStartTime")
    mine = [one for one in people if one.get("self")]
    mine += [one for one in people if one.get("email", "").lower() in owner.addresses]
    kind = "birthday" if calendar.id.endswith(BIRTHDAYS) else item.get("eventType")
    eid = urlsafe_b64encode(f"{item['id']} {calendar.id}".encode()).decode().rstrip("=")
    handle = {
        "provider": "google",
        "calendar": calendar.id,
        "id": item["id"],
        "etag": item.get("etag", ""),
    }
    handle |= {"series": item.get("recurringEventId", ""), "access": access}
    if conference := item.get("conferenceData"):
        handle["conference"] = conference.get("conferenceSolution", {}).get("name", "Google Meet")
    event = Event(
        _uid(item),
        item.get("summary", ""),
        moment(item["start"]),
        moment(item["end"]),
        all_day="dateTime" not in item["start"],
        occurrence=(first.get("date") or moment(first).astimezone(UTC).isoformat())
        if first
        else "",
        organizer=None if kind == "fromGmail" else other(item.get("organizer", {})),
        guests=tuple(filter(None, map(other, people))),
        response=mine[0].get("responseStatus", "needsAction") if mine else "accepted",
        free=item.get("transparency") == "transparent",
        type=next((known for known in get_args(EventType) if known == kind), "default"),
        link=link_to("calendar.google.com/calendar/event?{}&eid=", account, eid),
        handle=handle,
    )
    if item.get("birthdayProperties", {}).get("type") == "self":
        return None
    if not calendar.shared:
        return event
    # With an organizer, a colleague's "Vacation" is not the owner's absence.
    occasion = event.all_day and not people and event.type in ("default", "birthday")
    return replace(event, organizer=Address(calendar.id)) if occasion else None


def pull_calendar(
    client: Client, calendar: GoogleCalendar, owner: Owner, days: int, pull: Pull
) -> Iterator[Batch]:
    method, span, cursor = (
        client.calendar.events().list,
        horizon(pull.now, owner, days),
        pull.cursor,
    )
    query = {"calendarId": calendar.id, "singleEvents": True, "showDeleted": True}
    version, account = view(span, owner) + str(calendar.shared), client.login.account
    news = (
        fetch(method(**query, syncToken=cursor["token"]), 400, 404, 410)
        if cursor.get("token")
        else {}
    )
    if (
        news
        and not (news.get("items") or news.get("nextPageToken"))
        and cursor["version"] == version
    ):
        return
    listed = pages(method, 404, **query, timeMin=span[0].isoformat(), timeMax=span[1].isoformat())
    if not listed[0]:
        fix = f"Choose again: {CONNECT} --account {account}"
        raise SourceProblem("google_calendar_gone", "It was deleted, or is no longer shared.", fix)
    faults: dict[str, Unreadable] = {}

    def read(*found: Json, cancelled: bool = False) -> Iterator[tuple[str, Event]]:
        for item in (item for page in found for item in page.get("items", ())):
            try:
                wanted = (item.get("status") == "cancelled") == cancelled
                if event := wanted and _event(
                    item, account, calendar, found[0].get("accessRole", ""), owner
                ):
                    yield event_ref(event.uid, event.occurrence), event
            except (KeyError, ValueError):
                if not cancelled:  # those may hold only an id
                    ref = series_ref(_uid(item))
                    faults[ref] = Unreadable(
                        ref, item.get("summary", ""), "Its times cannot be read."
                    )

    # An invitation that the owner deleted, or a meeting moved past the horizon, was not removed by its organizer.
    events = {ref: one for ref, one in read(*listed, cancelled=True) if one.response == "declined"}
    events |= {ref: one for ref, one in read(news) if one.start >= span[1]}
    events = {ref: one for ref, one in events.items() if ref in cursor.get("events", ())} | dict(
        read(*listed)
    )
    batch = changes(cursor, {"": Listing(events, tuple(faults.values()))}, span[0], version)
    if not cursor:  # sync drops it when the owner's zone or addresses change
        batch = replace(
            batch,
            gone=tuple(ref for ref in pull.known() - {*events} if ref.split(".")[0] not in faults),
        )
    yield replace(batch, cursor={**batch.cursor, "token": listed[-1].get("nextSyncToken")})
