"""Works out the day and the time that neighbouring phrases name together: "Friday at 3pm"."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from hermes_proactive.model.due import DayPart, Due
from hermes_proactive.rules.reading import days
from hermes_proactive.rules.reading.days import DAY_FIRST, MONTH_FIRST, Unit
from hermes_proactive.rules.reading.grammar import Grammar, Phrase, PhraseKind
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.zones import named_zone
from hermes_proactive.rules.schedule import END_OF_PART

NOON = 12
_MIDNIGHT = 24
_LAST_MINUTE = time(23, 59)
_MORNING = 9  # the hour that the word stands for
_LAST_AFTERNOON_HOUR = 6  # nobody means "by 3" at night
_HALF_AN_HOUR = 30
_ZONE_LOOK_BACK = 8  # a zone may be named before the time
_EVENING = 18  # the first hour that a word for it stands for

_FIRST_THING = lazy("{first_thing}", "mail_dates")

_AMERICAN_OFFSET = timedelta(hours=-4)  # and everything west of it
_MONTH_FIRST_REGIONS = ("America", "US")
_DAY_FIRST_REGIONS = ("Europe", "Australia", "Africa")


@dataclass(slots=True)
class PhraseGroup:
    """Neighbouring phrases that name one day or moment. It has one of each sort at most."""

    phrases: list[Phrase]

    @property
    def start(self) -> int:
        return self.phrases[0].start

    @property
    def end(self) -> int:
        return self.phrases[-1].end

    @property
    def day(self) -> Phrase | None:
        """The phrase that names the day. A date goes before a weekday."""
        return self.of_sort(PhraseKind.DAY) or self.of_sort(PhraseKind.WEEKDAY)

    @property
    def clock(self) -> Phrase | None:
        return self.of_sort(PhraseKind.CLOCK)

    def of_sort(self, sort: PhraseKind) -> Phrase | None:
        for phrase in self.phrases:
            if sort_of(phrase) == sort:
                return phrase
        return None


def sort_of(phrase: Phrase) -> PhraseKind:
    """A phrase is a clock time, a part of the day, a weekday, or any other way to name a day."""
    if phrase.kind in (PhraseKind.CLOCK, PhraseKind.PART, PhraseKind.WEEKDAY):
        return phrase.kind
    return PhraseKind.DAY


def resolve(
    group: PhraseGroup, text: str, end: int, rules: Grammar, setting: Setting
) -> Due | None:
    """What a group of phrases means. None if it is past, vague or impossible.

    `end` is where the group ends in the text, with any zone that follows it.
    """
    try:
        if group.clock:
            zone = named_zone(text[max(0, group.start - _ZONE_LOOK_BACK) : end])
            if zone:
                setting = setting._replace(now=setting.now.astimezone(zone))
        return _due(group, text, rules, setting)
    except (ValueError, OverflowError):  # 25 o'clock, or the end of the calendar
        return None


def _due(group: PhraseGroup, text: str, rules: Grammar, setting: Setting) -> Due | None:
    length = _length_in_hours(group.day)
    if length is not None:
        return _from_now(length, setting.now)

    day = _day(group, rules, setting)
    if day is None:
        return None

    part_hour = None
    part = group.of_sort(PhraseKind.PART) or group.day  # "tonight" holds its own
    if part:
        part_hour = rules.part_of_day(text[part.start : part.end])

    if setting.typed:
        return _typed_moment(group, text, day, part_hour, setting.now)
    return _mailed_moment(group, text, day, part_hour, setting.now)


def _typed_moment(
    group: PhraseGroup, text: str, day: date, part_hour: int | None, now: datetime
) -> Due | None:
    """The owner's "morning" is a time, and a time without a day is its next occurrence."""
    if group.clock:
        clock = _time_of_day(group.clock, text, part_hour)
    elif part_hour:
        clock = time(part_hour)
    else:
        return Due(day)

    at = datetime.combine(day, clock, now.tzinfo)
    if at <= now and not group.day:
        at += timedelta(days=1)
    if at <= now:
        return None
    return Due(at.date(), at)


def _mailed_moment(
    group: PhraseGroup, text: str, day: date, part_hour: int | None, now: datetime
) -> Due | None:
    """A mail's time counts only if it is certain and still ahead. Otherwise its day remains."""
    if not group.clock:
        return _in_part_of_day(day, _day_part(text[group.start : group.end], part_hour), now)
    clock = _time_of_day(group.clock, text, part_hour)
    at = datetime.combine(day, clock, now.tzinfo)

    in_the_morning = at.replace(hour=clock.hour % NOON)
    if _may_be_either_half(group.clock, text, part_hour) and in_the_morning > now:
        return Due(day)
    if at > now:
        return Due(at.date(), at)
    if group.day:
        return Due(day)
    return None


def _day_part(words: str, part_hour: int | None) -> DayPart | None:
    if part_hour is None:
        return None
    if _FIRST_THING.search(words):
        return DayPart.FIRST_THING
    if part_hour < NOON:
        return DayPart.MORNING
    if part_hour == NOON:
        return DayPart.MIDDAY
    if part_hour < _EVENING:
        return DayPart.AFTERNOON
    return DayPart.EVENING


def _in_part_of_day(day: date, part: DayPart | None, now: datetime) -> Due:
    """A part that is over already, like "this morning" written at noon, leaves only the day."""
    if part in END_OF_PART and day == now.date() and END_OF_PART[part] <= now.time():
        return Due(day)
    return Due(day, part=part)


def _length_in_hours(phrase: Phrase | None) -> timedelta | None:
    """The length of a span such as "in 2 hours" or "in 10 minutes". None for anything else."""
    if phrase is None or phrase.kind != PhraseKind.SPAN:
        return None
    count = phrase.fields.get("count", 1)
    unit = phrase.fields.get("unit")
    minutes = phrase.fields.get("minute", 0)
    if unit == Unit.HOURS:
        return timedelta(hours=count, minutes=minutes)
    is_half_an_hour = unit is None and count == _HALF_AN_HOUR
    if unit == Unit.MINUTES or is_half_an_hour:
        return timedelta(minutes=count + minutes)
    return None


def _from_now(length: timedelta, now: datetime) -> Due:
    """Add in UTC, so that a change of the clocks does not stretch the span."""
    in_utc = now.astimezone(UTC) + length
    at = in_utc.astimezone(now.tzinfo).replace(second=0, microsecond=0)
    return Due(at.date(), at)


def _day(group: PhraseGroup, rules: Grammar, setting: Setting) -> date | None:
    """A group's day: today if it names none, and None if its weekday contradicts its date."""
    if group.day is None:
        return setting.now.date()
    day = _named_day(group.day, rules, setting)
    weekday = group.of_sort(PhraseKind.WEEKDAY)
    if day and weekday and not days.fits_weekday(weekday.fields, day):
        return None
    return day


def _named_day(phrase: Phrase, rules: Grammar, setting: Setting) -> date | None:
    today = setting.now.date()
    workdays = setting.owner.workdays
    if phrase.kind == PhraseKind.NUMERIC:
        order = _date_order(rules, setting)
        return days.numeric_day(phrase.fields, today, workdays, order, _local_habit(setting))
    if phrase.kind == PhraseKind.WEEKEND and setting.typed:  # a snooze ends as it begins
        fields = {"weekday": workdays.first_day_of_weekend}
        return days.resolve_day(PhraseKind.WEEKDAY, fields, today, workdays)
    if phrase.kind == PhraseKind.NEXT_WEEK and not setting.typed:  # too vague for a deadline
        return None
    return days.resolve_day(phrase.kind, phrase.fields, today, workdays)


def _date_order(rules: Grammar, setting: Setting) -> str:
    """How 4/5 is read: the owner types in the order they chose, and mail follows its language."""
    chosen = ""
    if setting.owner.date_order != "auto":
        chosen = setting.owner.date_order
    if setting.typed:
        return chosen or rules.language.date_order
    return rules.language.date_order or chosen


def _local_habit(setting: Setting) -> str:
    """The order that is usual where the owner lives, if the writer seems to live there too."""
    offset = setting.now.utcoffset() or timedelta()
    writes_from_america = offset <= _AMERICAN_OFFSET
    zone = setting.owner.timezone
    if writes_from_america and zone.startswith(_MONTH_FIRST_REGIONS):
        return MONTH_FIRST
    if not writes_from_america and zone.startswith(_DAY_FIRST_REGIONS):
        return DAY_FIRST
    return ""


def _may_be_either_half(clock: Phrase, text: str, part_hour: int | None) -> bool:
    """Whether it is "6:00" or "at 7", which may as well be morning as evening."""
    if part_hour is not None or "half" in clock.fields or _has_leading_zero(clock, text):
        return False
    hour = clock.fields.get("hour")
    return hour == 6 or (hour == 7 and "minute" not in clock.fields)


def _has_leading_zero(clock: Phrase, text: str) -> bool:
    return text[clock.start] == "0"


def _time_of_day(clock: Phrase, text: str, part_hour: int | None) -> time:
    hour = _hour(clock, text, part_hour)
    minute = clock.fields.get("minute", 0)
    if "to" in clock.fields:  # "a quarter to 3"
        hour -= 1
        minute = 60 - minute
    if hour == _MIDNIGHT:
        return _LAST_MINUTE
    return time(hour, minute)


def _hour(clock: Phrase, text: str, part_hour: int | None) -> int:
    """The hour on the 24-hour clock, by "pm", by a word such as "evening", or by good sense."""
    if "noon" in clock.fields:
        return clock.fields["noon"]
    hour = clock.fields.get("hour", 0)
    if not 0 < hour <= NOON:
        return hour
    if "half" in clock.fields:
        return hour % NOON + clock.fields["half"]
    if part_hour == _MORNING:
        return hour % NOON
    if part_hour not in (None, NOON):  # "lunchtime" may be either half
        return hour % NOON + NOON
    if hour <= _LAST_AFTERNOON_HOUR and not _has_leading_zero(clock, text):
        return hour + NOON
    return hour
