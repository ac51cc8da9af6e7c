"""From one parsed occurrence to an `Event`, as the owner sees it."""

from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from hermes_proactive.adapters.sources.calendars.properties import (
    Component,
    all_values,
    first_text,
    in_zone,
    keyword,
)
from hermes_proactive.adapters.sources.mail.mime_text import one_line
from hermes_proactive.model.events import Event, Response
from hermes_proactive.model.people import Address, Owner

_RESPONSES: dict[str, Response] = {
    "ACCEPTED": "accepted",
    "TENTATIVE": "tentative",
    "DECLINED": "declined",
    "DELEGATED": "declined",
}
_OUTLOOK_SHOW_AS = "X-MICROSOFT-CDO-BUSYSTATUS"
_OUTLOOK_ALL_DAY = "X-MICROSOFT-CDO-ALLDAYEVENT"
_SHOWN_AS_FREE = ("FREE", "WORKINGELSEWHERE")
_NOT_PEOPLE = ("ROOM", "RESOURCE")
_GOOGLE_CALENDAR_DOMAIN = ".calendar.google.com"  # of rooms and shared calendars


def as_event(occurrence: Component, uid: str, owner: Owner, method: str) -> Event:
    """Read one occurrence. `method` is its calendar's METHOD, such as REQUEST or CANCEL."""
    zone = ZoneInfo(owner.timezone)
    start = occurrence["DTSTART"].dt
    end = occurrence["DTEND"].dt
    all_day = _is_all_day(occurrence)
    if all_day:
        start = _day(start)
        end = max(_day(end), start + timedelta(days=1))

    hosts = _other_people(occurrence, "ORGANIZER", owner)
    attendees = _other_people(occurrence, "ATTENDEE", owner)
    guests = {person.email: person for person in hosts + attendees}
    is_away = keyword(occurrence, _OUTLOOK_SHOW_AS) == "OOF"
    return Event(
        uid=uid,
        title=first_text(occurrence, "SUMMARY"),
        start=in_zone(start, zone),
        end=in_zone(end, zone),
        all_day=all_day,
        occurrence=original_start(occurrence, zone, all_day=all_day),
        organizer=next(iter(hosts), None),
        guests=tuple(guests.values()),
        response=_response(occurrence, owner, method, is_invited=bool(hosts)),
        free=_is_free(occurrence),
        cancelled=keyword(occurrence, "STATUS") == "CANCELLED" or method == "CANCEL",
        type="outOfOffice" if is_away else "default",
    )


def _is_all_day(occurrence: Component) -> bool:
    has_time = isinstance(occurrence["DTSTART"].dt, datetime)
    return not has_time or keyword(occurrence, _OUTLOOK_ALL_DAY) == "TRUE"


def _is_free(occurrence: Component) -> bool:
    if keyword(occurrence, "TRANSP") == "TRANSPARENT":
        return True
    return keyword(occurrence, _OUTLOOK_SHOW_AS) in _SHOWN_AS_FREE


def _day(value: date) -> date:
    if isinstance(value, datetime):
        return value.date()
    return value


def original_start(occurrence: Component, zone: ZoneInfo, *, all_day: bool) -> str:
    """What tells an occurrence from the rest of its series. Empty for a single event."""
    if "RECURRENCE-ID" not in occurrence:
        return ""
    original = occurrence["RECURRENCE-ID"].dt
    if all_day or not isinstance(original, datetime):
        return _day(original).isoformat()
    return in_zone(original, zone).astimezone(UTC).isoformat()


def _other_people(occurrence: Component, role: str, owner: Owner) -> list[Address]:
    """The organisers or the attendees, without the owner and without rooms."""
    people = []
    for participant in all_values(occurrence, role):
        address = address_of(participant)
        if _is_person(participant, address.email) and address.email not in owner.addresses:
            people.append(address)
    return people


def _is_person(participant: Any, email: str) -> bool:
    if keyword(participant.params, "CUTYPE") in _NOT_PEOPLE:
        return False
    return "@" in email and not email.endswith(_GOOGLE_CALENDAR_DOMAIN)


def address_of(participant: Any) -> Address:
    email = str(participant).strip().lower().removeprefix("mailto:")
    if "@" not in email:  # iCloud gives a path, and the address beside it
        email = first_text(participant.params, "EMAIL").lower()
    # A name with a comma and no quotation marks is parsed as a list.
    name = one_line(", ".join(all_values(participant.params, "CN")))
    if name.lower() == email:
        name = ""
    return Address(email=email, name=name)


def _response(occurrence: Component, owner: Owner, method: str, *, is_invited: bool) -> Response:
    """How the owner has answered. An event that asks for no answer counts as accepted."""
    statuses = []
    for attendee in all_values(occurrence, "ATTENDEE"):
        if address_of(attendee).email in owner.addresses:
            statuses.append(keyword(attendee.params, "PARTSTAT"))
    for status in statuses:
        if status in _RESPONSES:
            return _RESPONSES[status]

    # Outlook's exports leave PARTSTAT out, and show the answer only in how the time is blocked.
    # In an invitation, that says what the organiser wishes.
    shown_as = ""
    if method != "REQUEST":
        shown_as = keyword(occurrence, _OUTLOOK_SHOW_AS)
    answered_in_outlook = shown_as and not any(statuses)
    if is_invited and statuses and not answered_in_outlook:
        return "needsAction"
    if shown_as == "TENTATIVE":
        return "tentative"
    return "accepted"
