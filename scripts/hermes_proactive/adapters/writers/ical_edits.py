"""What a write makes of the iCalendar text of one event or series. All else in it is kept."""

from copy import deepcopy
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import icalendar

from hermes_proactive import __version__
from hermes_proactive.adapters.sources.calendars.ical_event import address_of, original_start
from hermes_proactive.adapters.sources.calendars.properties import Component, all_values
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Owner
from hermes_proactive.model.writes import Write, WriteVerb

_OF_A_WHOLE_SERIES = ("RRULE", "RDATE", "EXDATE", "EXRULE")


def new_object(write: Write, event: Event, now: datetime) -> bytes:
    """The text of a booking."""
    booked = icalendar.Event()
    booked.add("UID", event.uid)
    booked.add("DTSTAMP", now)
    booked.add("SUMMARY", write.title)
    _set_times(booked, event.start, event.end)
    calendar = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", f"-//hermes-proactive//{__version__}//EN")
    calendar.add_component(booked)
    text: bytes = calendar.to_ical()
    return text


def edited(content: bytes, write: Write, event: Event, owner: Owner, now: datetime) -> bytes | None:
    """An object's text after a write to `event`. None if nothing is left of it."""
    series = _Series(icalendar.Calendar.from_ical(content), event, ZoneInfo(write.zone))
    if write.response:
        changed = series.parts()
        if not write.series:
            changed = [series.occurrence()]
        _answer(changed, write.response, owner)
    elif write.verb == WriteVerb.MOVE and write.start and write.end:
        changed = [series.occurrence()]
        _set_times(changed[0], write.start, write.end)
    else:
        changed = series.remove_occurrence()

    for part in changed:
        _replace(part, "DTSTAMP", now)
        _replace(part, "LAST-MODIFIED", now)
        if not write.response:  # only the organiser counts versions
            _replace(part, "SEQUENCE", int(part.get("SEQUENCE", 0)) + 1)
    if not series.parts():
        return None
    return series.text()


class _Series:
    """A calendar object, and the one occurrence in it that a write is about."""

    def __init__(self, calendar: Component, event: Event, zone: ZoneInfo) -> None:
        self._calendar = calendar
        self._event = event
        self._zone = zone

    def text(self) -> bytes:
        text: bytes = self._calendar.to_ical(sorted=False)
        return text

    def parts(self) -> list[Component]:
        """The series' own entry, and its exceptions."""
        return list(self._calendar.walk("VEVENT"))

    def occurrence(self) -> Component:
        """The entry of this occurrence alone. It is added if the series has none yet."""
        own = self._entry(self._event.occurrence)
        if own is not None:
            return own
        head = self._entry("")
        if head is None:
            raise Problem("write_changed")
        exception = deepcopy(head)
        for name in _OF_A_WHOLE_SERIES:
            exception.pop(name, None)
        original = self._original(head)
        exception["RECURRENCE-ID"] = original
        exception["DTSTART"] = deepcopy(original)
        if "DURATION" not in exception:
            length = head.end - head.start
            exception["DTEND"] = _like(head["DTSTART"], original.dt + length)
        self._calendar.add_component(exception)
        return exception

    def remove_occurrence(self) -> list[Component]:
        """Take it out, and return the entries that this changed."""
        own = self._entry(self._event.occurrence)
        others = [part for part in self._calendar.subcomponents if part is not own]
        self._calendar.subcomponents = others
        head = self._entry("")
        if head is None:
            return []
        original = self._original(head)
        head.add("EXDATE", original.dt, parameters=dict(original.params))
        return [head]

    def _entry(self, occurrence: str) -> Component | None:
        """The entry with this original start, which is empty for the series' own."""
        found = None
        for part in self.parts():
            if "RECURRENCE-ID" in part and "RANGE" in part["RECURRENCE-ID"].params:
                raise Problem("caldav_write-split_series")
            if original_start(part, self._zone, all_day=self._event.all_day) == occurrence:
                found = part
        return found

    def _original(self, head: Component) -> Component:
        """The occurrence's original start, written as the series writes its own."""
        first = head["DTSTART"].dt
        original = datetime.fromisoformat(self._event.occurrence)
        if not isinstance(first, datetime):
            return _like(head["DTSTART"], original.date())
        if self._event.all_day:  # Outlook's, from midnight to midnight
            return _like(head["DTSTART"], datetime.combine(original.date(), first.timetz()))
        local = original.astimezone(first.tzinfo or self._zone)
        return _like(head["DTSTART"], local.replace(tzinfo=first.tzinfo))


def _like(model: Component, value: date) -> Component:
    """A time with the parameters of another, so that its zone keeps its name."""
    written = icalendar.vDDDTypes(value)
    written.params = deepcopy(model.params)
    return written


def _set_times(part: Component, start: datetime, end: datetime) -> None:
    """In the event's own zone where it has one, and otherwise in UTC."""
    old = part.get("DTSTART")
    part.pop("DURATION", None)
    part.pop("X-MICROSOFT-CDO-ALLDAYEVENT", None)
    for name, moment in (("DTSTART", start), ("DTEND", end)):
        if old is not None and "TZID" in old.params and isinstance(old.dt, datetime):
            part[name] = _like(old, moment.astimezone(old.dt.tzinfo))
        else:
            _replace(part, name, moment.astimezone(UTC))


def _answer(parts: list[Component], response: str, owner: Owner) -> None:
    own = []
    for part in parts:
        for attendee in all_values(part, "ATTENDEE"):
            if address_of(attendee).email in owner.addresses:
                own.append(attendee)
    if not own:
        raise Problem("caldav_write-not_invited")
    for attendee in own:
        attendee.params["PARTSTAT"] = response.upper()
        attendee.params.pop("RSVP", None)


def _replace(part: Component, name: str, value: object) -> None:
    part.pop(name, None)
    part.add(name, value)
