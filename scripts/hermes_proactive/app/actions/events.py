"""Plan a change to the calendar: which event, to when, and what it would run into."""

import os
import re
from datetime import UTC, datetime, time, timedelta

from hermes_proactive.app.actions.approval import grant_for
from hermes_proactive.app.actions.ledger import Ledger, Refusal
from hermes_proactive.app.actions.preview import tame
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.calendar import events_after
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.people import Address
from hermes_proactive.model.proposals import Verb, Write
from hermes_proactive.rules.reading import find_when
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.situations.events import attends, is_out_of_office
from hermes_proactive.rules.wording.neutral import disarm

_LENGTH = re.compile(
    r"(?i)(?:\b(?:for|pendant) |(?<=:\d\d )|(?<=[ap]m ))([1-9]\d{0,2} ?|an |une )(h|m|mn|min)(?:[oerus]\w*)?\b"
)
_CLOCK = r"(([01]?\d|2[0-3])(?:[:h]([0-5]\d)|[h시点])?)( ?[ap]m)?"
_RANGE = re.compile(
    rf"(?i)(?:\b(?:from|de) )?(?<![\d:./-]){_CLOCK}(?: ?[-–~到] ?| (?:to|until|à) |부터 ?){_CLOCK}(?:까지)?(?![\d:/-])"
)
_SMALL_WORDS = {"to", "at", "on", "for", "from", "the", "my", "le", "la", "de", "au", "pour"}
_HOUR_ONLY = re.compile(
    r"(?i)(?:at|to|à|오전|오후|上午|下午|[\d\s:.h시분반에点半]|[ap]m|noon|midi)+"
)
_ANSWERS = {"accept": "accepted", "decline": "declined"}


def _take_length(text: str) -> tuple[str, timedelta | None]:
    """The text with only a start left in it, and the length that "for 2 hours" or "2-3pm" gave."""
    if named := _LENGTH.search(text):
        count = int(named[1]) if named[1][0].isdigit() else 1
        return text.replace(named[0], ""), minutes(count * (60 if named[2].lower() == "h" else 1))
    for span in _RANGE.finditer(text):
        first, hour, minute, half, last, end_hour, end_minute, end_half = span.groups("")
        if (first + last).isdigit() and not (half or end_half):  # "chapters 3-4"
            continue
        length = 60 * (int(end_hour) - int(hour)) + int(end_minute or 0) - int(minute or 0)
        half, end_half = half.strip().lower(), end_half.strip().lower()
        if half and end_half:
            length = length + 720 * (int(hour) // 12 - int(end_hour) // 12 + (half != end_half))
        elif end_half and int(hour) % 12 <= int(end_hour) % 12:
            half = end_half
        start = f"{first}:00" if first.isdigit() else first
        return text.replace(span[0], start + half), minutes(length if length > 0 else length % 720)
    return text, None


def _words(text: str) -> list[str]:
    return [
        word for word in re.findall(r"[^\W\d]{2,}", text.casefold()) if word not in _SMALL_WORDS
    ]


def _in_title(word: str, event: Event) -> bool:
    """Korean and Chinese run words together."""
    return word in (_words(event.title) if word.isascii() else event.title.casefold())


def begins_with_time(runtime: Runtime, text: str) -> bool:
    """Its first word alone is tried too, since a time that has passed is not found."""
    text = _take_length(text)[0]
    found = (
        find_when(part, runtime.clock(), runtime.owner) for part in (text, text.partition(" ")[0])
    )
    return any(when and not _words(text[: when.start]) for when in found)


def names_event(runtime: Runtime, item: Item, text: str) -> bool:
    return any(
        _in_title(word, one.event)
        for word in _words(text)[:1]
        for one in _candidates(runtime, item)
    )


def _times(
    runtime: Runtime, text: str, event: Event | None
) -> tuple[datetime, timedelta, bool, str]:
    """Start, length, whether the start is exact, and the other words. A move keeps the day or hour not named."""
    schedule, now = runtime.schedule, runtime.clock()
    if event:  # "from 14:00 to 16:00" begins with where it stands now
        text = re.sub(
            rf"(?i)\b(?:from|de) {event.start.astimezone(schedule.zone):%H[:h](?:%M)?} (?:to|à)\b",
            "at",
            text,
        )
    text, length = _take_length(text)
    length = length or (
        event.end - event.start if event else minutes(runtime.settings.actions.book_minutes)
    )
    when = find_when(text, now, runtime.owner)
    if when is None:
        return event.start if event else now, length, False, text
    phrase, rest, start = (
        text[when.start : when.end],
        text[: when.start] + text[when.end :],
        when.due.at,
    )
    clock = event.start.astimezone(schedule.zone).time() if event else time(9)
    if event and start and _HOUR_ONLY.fullmatch(phrase):
        start = schedule.at(schedule.day(event.start), start.astimezone(schedule.zone).time())
    exact, start = bool(start or event), (start or schedule.at(when.due.day, clock)).astimezone(UTC)
    return start, length, exact, rest


def _overlapping(events: list[Event], start: datetime, end: datetime) -> tuple[Event, ...]:
    return tuple(event for event in events if event.start < end and start < event.end)


def _agenda(runtime: Runtime, but: Event | None) -> list[Event]:
    name = but and (but.uid, but.occurrence)
    events = (
        slot.event for slot in events_after(runtime.store, runtime.clock()) if slot.identity != name
    )
    return [event for event in events if attends(event) or is_out_of_office(event)]


def _free_slots(
    runtime: Runtime, near: datetime, length: timedelta, but: Event | None
) -> list[datetime]:
    """The three nearest, from 9 to 18 on working days or on the day that `near` names."""
    schedule, now, busy = runtime.schedule, runtime.clock(), _agenda(runtime, but)
    day = schedule.day(near)
    starts = [
        start
        for one in {schedule.working_days_from(day, count) for count in range(-3, 8)}
        for n in range(18)
        if now
        < (start := schedule.at(one, time(9)) + minutes(30 * n))
        <= schedule.at(one, time(18)) - length
    ]
    found: list[datetime] = []
    for start in sorted(
        starts, key=lambda start: (schedule.day(start) != day, abs(start - near), start)
    ):
        if not _overlapping(busy, start, start + length) and all(
            abs(start - old) >= length for old in found
        ):
            found.append(start)
    return sorted(found[:3])


def _place(
    runtime: Runtime, verb: str, text: str, event: Event | None
) -> tuple[datetime, datetime, str]:
    start, length, exact, rest = _times(runtime, text, event)
    rest = rest.strip(" ,:-")
    if not exact or start <= runtime.clock():
        slots = _free_slots(runtime, start, length, event)
        raise Refusal("when", verb=verb, slots=slots, rest=rest, title=event.title if event else "")
    return start, start + length, rest


def _write(
    runtime: Runtime, verb: Verb, booking: Booking, start: datetime, end: datetime, series: bool
) -> Write:
    event = booking.event
    takes_time = verb in ("book", "move", "accept") and not (event.all_day or event.free)
    return Write(
        verb=verb,
        account=booking.account,
        source=booking.source,
        sender=Address(booking.account),
        handle=event.handle,
        title=disarm(tame(event.title)),
        to=(
            *filter(None, [event.organizer]),
            *(guest for guest in event.guests if guest != event.organizer),
        ),
        event=event,
        start=start,
        end=end,
        zone=runtime.settings.timezone,
        response=_ANSWERS.get(verb, ""),
        series=series,
        clashes=_overlapping(_agenda(runtime, event), start, end) if takes_time else (),
    )


def plan_booking(runtime: Runtime, item: Item, text: str) -> Write:
    """Time for the owner alone. Words beside the time are its title."""
    start, end, title = _place(runtime, "book", text, None)
    places = ((one.key, one.account) for one in runtime.sources if one.medium == "calendar")
    source, account = next(
        (one for one in places if grant_for(runtime, one[0])), ("", runtime.settings.me[0])
    )
    name = os.urandom(16).hex()  # our own id makes a repeat impossible, and the event easy to find
    title = title or voice_of(runtime).say("actions.title", title=item.title)
    event = Event(
        f"{name}@google.com", title, start, end, handle={"calendar": "primary", "id": name}
    )
    return _write(runtime, "book", Booking(source, "", account, event), start, end, False)


def _candidates(runtime: Runtime, item: Item) -> list[Booking]:
    """The item's meetings; for any other item, the time that was booked for it."""
    store, names = runtime.store, item.occurrences
    if not names or item.kind == "occasion":
        booked = {
            one.write.handle["id"]
            for one in Ledger(store).about(item.id)
            if one.write.verb == "book"
        }
        names = tuple((f"{name}@google.com", "") for name in booked)

    def rank(one: Booking) -> tuple[bool, bool]:
        return one.event.handle.get("access") == "owner", bool(grant_for(runtime, one.source))

    found = (max(copies, key=rank) for name in names if (copies := store.events.copies(*name)))
    return [one for one in found if not one.event.cancelled]


def plan_change(runtime: Runtime, item: Item, verb: Verb, text: str) -> Write:
    """Of a clash, the event that `text` names; else the one that the verb suits, has fewer guests, or starts later."""
    words, answering = _words(text), verb in _ANSWERS

    def rank(one: Booking) -> tuple[int, bool, int, datetime]:
        event = one.event
        named = sum(_in_title(word, event) for word in words)
        return named, bool(event.organizer) == answering, -len(event.guests), event.start

    if not (booking := max(_candidates(runtime, item), key=rank, default=None)):
        raise Refusal("unfit", verb="draft" if item.thread and answering else "book")
    event = booking.event
    start, end = event.start, event.end
    if event.organizer and verb == "remove":
        verb = "decline"  # the only way out of someone else's meeting
    elif bool(event.organizer) != answering:
        raise Refusal("unfit", verb="move" if answering else "decline")
    if event.response == _ANSWERS.get(verb):
        raise Refusal("unfit", verb="done")
    if verb == "move":
        start, end, _ = _place(runtime, verb, text, event)
    return _write(
        runtime, verb, booking, start, end, item.kind == "invite" and bool(event.occurrence)
    )
