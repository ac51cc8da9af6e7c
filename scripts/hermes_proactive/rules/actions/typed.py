"""Read the text after `book` or `move`: when, for how long, and which event.

The words are in each language's `words/booking.toml`.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.model.languages import ENGLISH, words, words_in_any_language
from hermes_proactive.model.people import Owner
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.reading.dates import find_when
from hermes_proactive.rules.schedule import Schedule, minutes

TOPIC = "booking"
MORNING = time(9)  # from which free times are looked for when only a day is named
HALF_DAY_MINUTES = 12 * 60


def _any(name: str, *more: str) -> str:
    """A pattern for any entry of a word list, in any language."""
    return "(?:" + "|".join((*more, *words_in_any_language(TOPIC, name))) + ")"


def _clock(name: str) -> str:
    """A pattern for "14", "14:30", "14h" or "2 pm", in groups whose names begin with `name`."""
    hour = rf"(?P<{name}_hour>[01]?\d|2[0-3])"
    minute = rf"{_any('minute_separators', ':')}(?P<{name}_minute>[0-5]\d)"
    digits = rf"(?P<{name}_digits>{hour}(?:{minute}|{_any('hour_marks')})?)"
    return rf"{digits}(?: ?(?P<{name}_half>{_any('half_days')}))?"


# "for 2 hours", "for an hour", or the end of "14:00 45 min" or "2pm 1h"
_AFTER_HALF_DAY = "|".join(f"(?<={word} )" for word in words_in_any_language(TOPIC, "half_days"))
_LENGTH = re.compile(
    rf"(?:\b{_any('before_length')} |(?<=:\d\d )|{_AFTER_HALF_DAY})"
    rf"(?:(?P<count>[1-9]\d{{0,2}}) ?|{_any('one')} )"
    rf"(?:(?P<hours>{_any('hours')})|{_any('minutes')})\b",
    re.IGNORECASE,
)

# "for 2 months", which is no length of ours, and does not mean "two months from now" either
_LONG_LENGTH = re.compile(
    rf"\b{_any('before_length')} (?:\d+ ?|{_any('one')} ){_any('long_units')}\b",
    re.IGNORECASE,
)

# "2-3pm", "from 14:00 to 15:30". The look-arounds keep it out of dates such as 2027-03-04.
_SPAN = re.compile(
    rf"(?:\b{_any('from')} )?(?<![\d:./-]){_clock('start')}"
    rf"{_any('span_joiners', ' ?[-–~] ?')}"
    rf"{_clock('end')}{_any('after_span')}?(?![\d:/-])",
    re.IGNORECASE,
)

# "at 15:00", "3pm": a time that names no day.
_HOUR_ONLY = re.compile(_any("clock_words", r"[\d\s:.]") + "+", re.IGNORECASE)

_WORD = re.compile(r"[^\W\d]{2,}")


@frozen
class TypedTime:
    """What the owner asked for."""

    start: datetime
    length: timedelta
    is_exact: bool  # if not, `start` only says where to look for free times
    other_words: str


def typed_time(
    text: str, moved: Event | None, schedule: Schedule, owner: Owner, now: datetime
) -> TypedTime:
    """The time for a booking or, with `moved`, for a move, which keeps what is not named."""
    if _LONG_LENGTH.search(text):
        rest = typed_time(_LONG_LENGTH.sub("", text), moved, schedule, owner, now)
        return replace(rest, is_exact=False)
    if moved:
        return _time_of_move(text, moved, schedule, owner, now)

    text, length = take_length(text)
    length = length or minutes(schedule.settings.actions.book_minutes)
    when = find_when(text, now, owner)
    if when is None:
        return TypedTime(now, length, is_exact=False, other_words=text)
    start = when.due.at or schedule.at(when.due.day, MORNING)
    return TypedTime(
        start=start.astimezone(UTC),
        length=length,
        is_exact=when.due.at is not None,
        other_words=text[: when.start] + text[when.end :],
    )


def _time_of_move(
    text: str, event: Event, schedule: Schedule, owner: Owner, now: datetime
) -> TypedTime:
    old_start = event.start.astimezone(schedule.zone)
    text, length = take_length(_without_old_start(text, old_start))
    length = length or event.end - event.start
    when = find_when(text, now, owner)
    if when is None:
        return TypedTime(event.start, length, is_exact=False, other_words=text)

    if when.due.at is None:
        start = schedule.at(when.due.day, old_start.time())
    elif _HOUR_ONLY.fullmatch(text[when.start : when.end]):
        start = schedule.at(old_start.date(), when.due.at.astimezone(schedule.zone).time())
    else:
        start = when.due.at
    return TypedTime(
        start=start.astimezone(UTC),
        length=length,
        is_exact=True,
        other_words=text[: when.start] + text[when.end :],
    )


def _without_old_start(text: str, old_start: datetime) -> str:
    """In a move of what starts at 14:00, "from 14:00 to 16:00" is no span, but "at 16:00"."""
    clock = f"{old_start:%H}{_any('minute_separators', ':')}(?:{old_start:%M})?"
    pattern = rf"\b{_any('from')} {clock} {_any('to')}\b"
    return re.sub(pattern, words(ENGLISH, TOPIC)["at"], text, flags=re.IGNORECASE)


def take_length(text: str) -> tuple[str, timedelta | None]:
    """The text with only a start left in it, and the length that "for 2 hours" or "2-3pm" gave."""
    named = _LENGTH.search(text)
    if named:
        count = int(named["count"] or 1)
        length = timedelta(minutes=count)
        if named["hours"]:
            length = timedelta(hours=count)
        return text.replace(named[0], ""), length

    for span in _SPAN.finditer(text):
        start = _Clock.of(span, "start")
        end = _Clock.of(span, "end")
        if not (start.is_bare_number and end.is_bare_number):  # as in "chapters 3-4"
            return text.replace(span[0], _start_alone(start, end)), _between(start, end)
    return text, None


@frozen
class _Clock:
    """One end of a span."""

    digits: str  # as typed, such as "14:30"
    hour: int
    minute: int
    half: str  # "am", "pm" or empty

    @staticmethod
    def of(span: re.Match[str], name: str) -> "_Clock":
        groups = span.groupdict("")
        return _Clock(
            digits=groups[f"{name}_digits"],
            hour=int(groups[f"{name}_hour"]),
            minute=int(groups[f"{name}_minute"] or 0),
            half=groups[f"{name}_half"].lower(),
        )

    @property
    def is_bare_number(self) -> bool:
        return self.digits.isdigit() and not self.half


def _start_alone(start: _Clock, end: _Clock) -> str:
    """The start as it would be typed without the end: "2:00pm" for "2-3pm", but not "11-1pm"."""
    digits = start.digits
    if digits.isdigit():
        digits += ":00"
    if not start.half and start.hour % 12 <= end.hour % 12:
        return digits + end.half
    return digits + start.half


def _between(start: _Clock, end: _Clock) -> timedelta:
    """The length of a span. An end that seems to come first is in the next half of the day."""
    count = end.minute - start.minute
    if start.half and end.half:
        count += 60 * (end.hour % 12 - start.hour % 12)
        if start.half != end.half:
            count += HALF_DAY_MINUTES
    else:
        count += 60 * (end.hour - start.hour)
    if count <= 0:
        count %= HALF_DAY_MINUTES
    return minutes(count)


def begins_with_time(text: str, now: datetime, owner: Owner) -> bool:
    """Whether a time comes before any other word."""
    text, _length = take_length(text)
    first_word = text.partition(" ")[0]  # tried alone too, as a time that has passed is not found
    for part in (text, first_word):
        when = find_when(part, now, owner)
        if when and not naming_words(text[: when.start]):
            return True
    return False


def naming_words(text: str) -> list[str]:
    """The words that could name an event, in lower case."""
    small_words = words_in_any_language(TOPIC, "small_words")
    return [word for word in _WORD.findall(text.casefold()) if word not in small_words]


def is_in_title(word: str, event: Event) -> bool:
    """Whether an event's title has a word. Some scripts run words together, so a part will do."""
    if word.isascii():
        return word in naming_words(event.title)
    return word in event.title.casefold()
