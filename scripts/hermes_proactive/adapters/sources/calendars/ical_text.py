"""An iCalendar file as text: checked, unfolded, and cut into its time zones and its series.

This is far cheaper than parsing, and lets each series be parsed alone.
"""

import re
from collections.abc import Iterator

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.archives import check_is_unpacked
from hermes_proactive.adapters.sources.calendars.shared_uids import Entry, separate
from hermes_proactive.adapters.sources.mail.mime_text import decode, is_utf16
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import opaque
from hermes_proactive.model.values import frozen

# `BEGIN:VCALENDAR` or `END:VCALENDAR`.
_CALENDAR_EDGE = re.compile(r"(BEGIN|END):VCALENDAR", re.IGNORECASE)
# The first or last line of an event or a time zone, such as `BEGIN:VEVENT`.
_COMPONENT_EDGE = re.compile(
    r"^(?P<edge>BEGIN|END):(?P<component>VEVENT|VTIMEZONE)$",
    re.MULTILINE | re.IGNORECASE,
)
# All from `BEGIN:VALARM` to `END:VALARM`. An alarm has a UID and a SUMMARY of its own.
_ALARM = re.compile(
    r"^BEGIN:VALARM\n(?:(?!BEGIN:|END:).*\n)*END:VALARM\n",
    re.MULTILINE | re.IGNORECASE,
)
# Properties that are never read, and that make up most of a file.
_BULKY_PROPERTIES = (b"DESCRIPTION", b"X-ALT-DESC", b"ATTACH")
_LONGEST_SEQUENCE = 18  # digits
# A word in the code page of another script. Western ones have hardly two such bytes in a row.
_FOREIGN_WORD = re.compile("[\udc80-\udcff]{4}")


@frozen
class CalendarText:
    """The pieces of a calendar, each as unfolded lines."""

    method: str  # such as REQUEST or CANCEL
    default_zone: str  # the name of the zone of times that have none
    zones: list[str]
    series: dict[str, list[str]]  # by UID: an event, and the exceptions to it


def check_size(size: int) -> None:
    """Refuse a calendar of this many bytes if it is too large, so that it need not be loaded."""
    if size > limits.CALENDAR_BYTES:
        raise Problem("calendar_limit-file", megabytes=limits.CALENDAR_BYTES // limits.MB)


def split_calendar(raw: bytes) -> CalendarText:
    """Cut a calendar into its pieces. Raises `Problem` unless `raw` is a whole calendar."""
    check_size(len(raw))
    check_is_unpacked(raw)
    if is_utf16(raw):
        raise Problem("not_calendar-utf16")
    text = _unfold(raw)
    _check_is_whole(text)

    zones = []
    events: dict[str, list[str]] = {}
    for component, block in _components(text):
        if component == "VTIMEZONE":
            zones.append(block)
        else:
            event = _ALARM.sub("", block)
            events.setdefault(_uid(event), []).append(event)
    return CalendarText(
        method=property_value(text, "METHOD").upper(),
        default_zone=property_value(text, "X-WR-TIMEZONE"),
        zones=zones,
        series=_series(events),
    )


def property_value(text: str, name: str) -> str:
    """The value of the first property of this name, as written. Empty without one."""
    # `NAME:value`, or `NAME;PARAMETER=1:value`.
    found = re.search(rf"^{name}(?:;[^:\n]*)?:(?P<value>.*)", text, re.MULTILINE | re.IGNORECASE)
    if found is None:
        return ""
    return found["value"].strip()


def _unfold(raw: bytes) -> str:
    """Give each property one line. That comes before decoding, as a fold may split a character."""
    folded = b"\n".join(line for line in raw.splitlines() if line)
    unfolded = folded.replace(b"\n ", b"").replace(b"\n\t", b"")
    lines = []
    for line in unfolded.split(b"\n"):
        if not line.startswith(_BULKY_PROPERTIES):
            lines.append(line.rstrip())
    content = b"\n".join(lines)
    if _FOREIGN_WORD.search(content.decode(errors="surrogateescape")):
        raise Problem("not_calendar-code_page")
    return decode(content, None)


def _check_is_whole(text: str) -> None:
    edges = _CALENDAR_EDGE.findall(text)
    if not edges:
        raise Problem("not_calendar-content")
    if edges[-1].upper() != "END":
        raise Problem("calendar_truncated")


def _components(text: str) -> Iterator[tuple[str, str]]:
    """The name and the text of each event and time zone. One with no END stops at the next."""
    opening = None
    for edge in _COMPONENT_EDGE.finditer(text):
        if opening is not None:
            yield _component(text, opening, edge.end())
        opening = None
        if edge["edge"].upper() == "BEGIN":
            opening = edge
    if opening is not None:
        yield _component(text, opening, len(text))


def _component(text: str, opening: re.Match[str], end: int) -> tuple[str, str]:
    return opening["component"].upper(), text[opening.start() : end] + "\n"


def _series(events: dict[str, list[str]]) -> dict[str, list[str]]:
    """Sort events, which are listed by UID, into series."""
    series = {}
    for uid, blocks in events.items():
        if len(blocks) == 1:
            series[uid] = blocks
        else:
            series.update(separate(uid, [_entry(block) for block in blocks]))
    return series


def _entry(event: str) -> Entry:
    sequence = property_value(event, "SEQUENCE")
    if not sequence.isdecimal():
        sequence = "0"
    return Entry(
        text=event,
        title=property_value(event, "SUMMARY"),
        start=property_value(event, "DTSTART"),
        sequence=int(sequence[:_LONGEST_SEQUENCE]),
        repeats=bool(property_value(event, "RRULE")),
        is_exception=bool(property_value(event, "RECURRENCE-ID")),
    )


def _uid(event: str) -> str:
    """An event's UID. One that has none is known by its title and its start."""
    uid = property_value(event, "UID")
    if uid:
        return uid
    return opaque(property_value(event, "SUMMARY"), property_value(event, "DTSTART"))
