"""From the bytes of an iCalendar file to the occurrences in a span.

Each series is parsed alone, so that a broken one costs only itself and years of past events cost almost nothing.
Importing this module loads icalendar, which is slow: do it only when there is something to parse.
"""

import calendar
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from math import prod
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from dateutil.rrule import rrulestr  # type: ignore[import-untyped, unused-ignore]
from icalendar.timezone import tzp

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.calendars.listing import Listing, event_ref, series_ref
from hermes_proactive.adapters.sources.mail.mime_text import decode, is_utf16
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event, Response
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.sources import Unreadable, opaque

_DAY = 86400
_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}


def check_rule(rule: str, first: date, last: date) -> None:
    """An expansion, once begun, cannot be interrupted. The series starts on `first`; the horizon ends on `last`."""
    parts = dict(part.split("=", 1) for part in rule.upper().split(";") if part)
    unit, interval = _SECONDS.get(parts["FREQ"], _DAY), int(parts.get("INTERVAL", 1))
    if interval < 1 or (unit < _DAY and "BYSETPOS" in parts):
        raise Problem("event_rule", "Its recurrence rule is not valid.")
    times = prod(parts.get(name, "").count(",") + 1 for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    count = int(parts.get("COUNT", 0))
    most = count if count > 0 else float("inf")
    a_day = times * max(1, _DAY / (unit * interval))
    if min(a_day, most) > limits.OCCURRENCES_A_DAY:
        raise Problem(
            "event_limit",
            f"It repeats more than {limits.OCCURRENCES_A_DAY} times a day, the limit.",
        )
    sparse = parts["FREQ"] == "YEARLY" and a_day == 1  # birthdays with no year start in 1604
    if not sparse and min(a_day * (last - first).days, most) > limits.RECURRENCE_STEPS:
        raise Problem(
            "event_limit", f"It repeats more than {limits.RECURRENCE_STEPS:,} times, the limit."
        )
    if any(name.startswith("BY") for name in parts) and not _ever_occurs(parts, first):
        raise Problem("event_rule", "Its recurrence rule names a day that never comes.")


def _ever_occurs(parts: dict[str, str], first: date) -> bool:
    """dateutil searches up to the year 9999 for the next occurrence, so ask it in a like year shortly before that."""
    shape = calendar.monthrange(first.year, 2)
    year = next(year for year in range(9970, 9900, -1) if calendar.monthrange(year, 2) == shape)
    endless = ";".join(
        f"{name}={value}" for name, value in parts.items() if name not in ("COUNT", "UNTIL")
    )
    start = datetime(year, first.month, first.day)  # noqa: DTZ001
    return next(iter(rrulestr(endless, dtstart=start)), None) is not None


_EDGE = re.compile(r"^(BEGIN|END):(VEVENT|VTIMEZONE)$", re.M | re.I)
_DAYS = re.compile(r"^(?:DTSTART|DTEND|RECURRENCE-ID)\b.*:(\d{8})|^RRULE:.*UNTIL=(\d{8})", re.M)
_OPEN_ENDED = re.compile(
    r"^(RDATE|RRULE(?!.*UNTIL=\d{8})|DURATION:(?!PT|P\dD)|RECURRENCE-ID;.*RANGE)", re.M | re.I
)
# Properties that are not used, and so must not be able to spoil an event.
_UNUSED = re.compile(
    r"^(?!(BEGIN|END|UID|SUMMARY|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID|SEQUENCE|STATUS|TRANSP"
    r"|ORGANIZER|ATTENDEE|X-MICROSOFT-CDO-(BUSYSTATUS|ALLDAYEVENT))[;:].).*\n",
    re.M | re.I,
)
_BULKY = (b"DESCRIPTION", b"X-ALT-DESC", b"ATTACH")
_RULE = re.compile(r"^RRULE:.*", re.M)  # Exchange writes "BYDAY=MO, TU"
_ALARM = re.compile(r"^BEGIN:VALARM\n(?:(?!BEGIN:|END:).*\n)*END:VALARM\n", re.M | re.I)
_RESPONSES: dict[str, Response] = {
    "ACCEPTED": "accepted",
    "TENTATIVE": "tentative",
    "DECLINED": "declined",
    "DELEGATED": "declined",
}
_MARGIN = timedelta(2)  # more than any two zones differ


def check_size(size: int) -> None:
    if size > limits.CALENDAR_BYTES:
        cause = f"It is larger than {limits.CALENDAR_BYTES // limits.MB} MB, which is the limit."
        raise Problem("calendar_limit", cause, "Export fewer years.")


def parse_calendar(raw: bytes, owner: Owner, start: datetime, end: datetime) -> Listing:
    """The occurrences that touch the span. Raises `Problem` unless `raw` is a whole calendar."""
    text = _unfold(raw)
    zones, series = _split(text)
    events: dict[str, Event] = {}
    unreadable = []
    with warnings.catch_warnings(action="ignore"):
        home = _load_zones(zones, _field(text, "X-WR-TIMEZONE"))
        method = _field(text, "METHOD").upper()
        for uid, blocks in series.items():
            try:
                found = [
                    _event(item, uid, owner, method)
                    for item in _occurrences(blocks, home, start, end)
                ]
            except (
                Exception
            ) as error:  # the libraries raise many kinds, and one event must not stop the rest
                reason = (
                    str(error)
                    if isinstance(error, Problem)
                    else "Its dates or its recurrence cannot be read."
                )
                name = f"the event '{_field(blocks[0], 'SUMMARY')[:80] or uid[:80]}'"
                unreadable.append(Unreadable(series_ref(uid), name, reason))
                continue
            events |= {
                event_ref(uid, e.occurrence): e for e in found if e.start < end and e.end >= start
            }
    return Listing(events, tuple(unreadable))


def _unfold(raw: bytes) -> str:
    check_size(len(raw))
    # Lines are joined before decoding, because a fold may split a character.
    lines = (
        b"\n".join(filter(None, raw.splitlines()))
        .replace(b"\n ", b"")
        .replace(b"\n\t", b"")
        .split(b"\n")
    )
    text = decode(b"\n".join(line.rstrip() for line in lines if not line.startswith(_BULKY)), None)
    if is_utf16(raw):
        raise Problem("not_calendar", "It is saved as UTF-16.", "Save it as UTF-8.")
    edges = re.findall(r"(?i)(BEGIN|END):VCALENDAR", text)
    if not edges:
        raise Problem(
            "not_calendar", "It is empty or not an iCalendar file.", "Export it again as .ics."
        )
    if edges[-1].upper() != "END":
        raise Problem(
            "calendar_truncated", "It is cut off before END:VCALENDAR.", "Export it again."
        )
    return text


def _field(text: str, name: str) -> str:
    found = re.search(rf"^{name}(?:;[^:\n]*)?:(.*)", text, re.M | re.I)
    return found[1].strip() if found else ""


def _split(text: str) -> tuple[list[str], dict[str, list[str]]]:
    zones: list[str] = []
    series: dict[str, list[str]] = {}
    edges = list(_EDGE.finditer(text))
    for edge, following in zip(edges, [*edges[1:], None], strict=False):
        if edge[1].upper() == "END":
            continue
        block = text[edge.start() : following.end() if following else len(text)] + "\n"
        if edge[2].upper() == "VTIMEZONE":
            zones.append(block)
        else:
            block = _ALARM.sub("", block)
            uid = _field(block, "UID") or opaque(_field(block, "SUMMARY"), _field(block, "DTSTART"))
            series.setdefault(uid, []).append(block)
    return zones, series


def _load_zones(zones: list[str], home: str) -> str:
    """Teach icalendar this file's zones in place of the last file's. Returns `home` if it names a zone."""
    tzp.use_zoneinfo()
    for zone in zones:
        if not re.search(r"(?i)FREQ=(?!YEARLY)|INTERVAL=0|BY(HOUR|MINUTE|SECOND)=\d+,", zone):
            with suppress(Exception):  # the events that need it are reported
                icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR\n{zone}END:VCALENDAR\n")
    with suppress(ValueError, OSError):
        return getattr(tzp.timezone(home), "key", "") if home else ""
    return ""


def _outside(text: str, start: datetime, end: datetime) -> bool:
    days: list[str] = [day or until for day, until in _DAYS.findall(text)]
    if not days or _OPEN_ENDED.search(text):
        return False
    return max(days) < f"{start - timedelta(31):%Y%m%d}" or min(days) > f"{end + _MARGIN:%Y%m%d}"


def _occurrences(blocks: list[str], home: str, start: datetime, end: datetime) -> Iterator[Any]:
    """Each has a RECURRENCE-ID with its original start if, and only if, it belongs to a series."""
    text = "".join(blocks)
    if _outside(text, start, end):
        return
    text = _RULE.sub(lambda rule: rule[0].replace(" ", "").rstrip(";"), _UNUSED.sub("", text))
    if len(text) > limits.EVENT_BYTES:
        raise Problem(
            "event_limit",
            f"It is larger than {limits.EVENT_BYTES // limits.MB} MB, which is the limit.",
        )
    zone = f"X-WR-TIMEZONE:{home}\n" if home else ""
    calendar: Any = icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR\n{zone}{text}END:VCALENDAR\n")
    parts = calendar.walk("VEVENT")
    for part in parts:
        _check(part, end.date())
        part["UID"] = "series"
        if "RECURRENCE-ID" in part and "RANGE" in part["RECURRENCE-ID"].params:
            part["X-SHIFT"] = str((part["DTSTART"].dt - part["RECURRENCE-ID"].dt).total_seconds())
    repeats = any(name in part for part in parts for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
    for item in recurring_ical_events.of(calendar).between(start - _MARGIN, end + _MARGIN):
        if not repeats:
            item.pop("RECURRENCE-ID", None)
        elif "X-SHIFT" in item:
            item["RECURRENCE-ID"] = icalendar.vDDDTypes(
                item["DTSTART"].dt - timedelta(seconds=float(item["X-SHIFT"]))
            )
        yield item


def _check(part: Any, last: date) -> None:
    for name in ("DTSTART", "DTEND"):
        value = part.get(name)
        if (
            value
            and isinstance(value.dt, datetime)
            and not value.dt.tzinfo
            and value.params.get("TZID")
        ):
            raise Problem("event_zone", f"Its time zone '{value.params['TZID'][:80]}' is unknown.")
    for rule in _all(part, "RRULE"):
        check_rule(rule.to_ical().decode(), _moment(part["DTSTART"].dt, UTC).date(), last)


def _all(item: Any, name: str) -> list[Any]:
    value = item.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(item: Any, name: str) -> str:
    return " ".join(str(next(iter(_all(item, name)), "")).split())


def _moment(value: date, zone: tzinfo) -> datetime:
    if isinstance(value, datetime):
        return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)
    return datetime.combine(value, time(), zone)


def _address(value: Any) -> Address:
    email = re.sub(r"^mailto:", "", str(value).strip().lower())
    email = email if "@" in email else _text(value.params, "EMAIL").lower()  # iCloud gives a path
    name = " ".join(", ".join(_all(value.params, "CN")).split())
    return Address(email, "" if name.lower() == email else name)


def _is_person(value: Any) -> bool:
    email = _address(value).email
    room = _text(value.params, "CUTYPE").upper() in ("ROOM", "RESOURCE")
    return "@" in email and not room and not email.endswith(".calendar.google.com")


def _response(item: Any, owner: Owner, invited: bool, method: str) -> Response:
    mine = [value for value in _all(item, "ATTENDEE") if _address(value).email in owner.addresses]
    stated = [_text(value.params, "PARTSTAT").upper() for value in mine]
    if answer := next((_RESPONSES[state] for state in stated if state in _RESPONSES), None):
        return answer
    # Outlook's exports leave PARTSTAT out, and show the answer only in how the time is blocked.
    blocked = _text(item, "X-MICROSOFT-CDO-BUSYSTATUS").upper() if method != "REQUEST" else ""
    if invited and mine and (any(stated) or not blocked):
        return "needsAction"
    return "tentative" if blocked == "TENTATIVE" else "accepted"


def _event(item: Any, uid: str, owner: Owner, method: str) -> Event:
    zone = ZoneInfo(owner.timezone)
    first, last = item["DTSTART"].dt, item["DTEND"].dt
    all_day = (
        not isinstance(first, datetime)
        or _text(item, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"
    )
    if all_day:
        first = date(first.year, first.month, first.day)
        last = max(date(last.year, last.month, last.day), first + timedelta(1))
    occurrence = ""
    if "RECURRENCE-ID" in item:
        original = item["RECURRENCE-ID"].dt
        timed = isinstance(original, datetime) and not all_day
        occurrence = (
            _moment(original, zone).astimezone(UTC).isoformat()
            if timed
            else original.isoformat()[:10]
        )
    hosts = [_address(value) for value in _all(item, "ORGANIZER") if _is_person(value)]
    organizer = next((host for host in hosts if host.email not in owner.addresses), None)
    people = [_address(value) for value in _all(item, "ATTENDEE") if _is_person(value)]
    guests = {
        person.email: person for person in hosts + people if person.email not in owner.addresses
    }
    busy = _text(item, "X-MICROSOFT-CDO-BUSYSTATUS").upper()
    return Event(
        uid=uid,
        title=_text(item, "SUMMARY"),
        start=_moment(first, zone),
        end=_moment(last, zone),
        all_day=all_day,
        occurrence=occurrence,
        organizer=organizer,
        guests=tuple(guests.values()),
        response=_response(item, owner, organizer is not None, method),
        free=_text(item, "TRANSP").upper() == "TRANSPARENT" or busy in ("FREE", "WORKINGELSEWHERE"),
        cancelled=_text(item, "STATUS").upper() == "CANCELLED" or method == "CANCEL",
        type="outOfOffice" if busy == "OOF" else "default",
    )
