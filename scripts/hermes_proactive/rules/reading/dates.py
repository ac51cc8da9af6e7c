"""The days and moments that a text names, relative to when it was written."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hermes_proactive.model.due import Due, When
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading.grammar import Grammar, Phrase, grammar
from hermes_proactive.rules.reading.languages import detect, script_of
from hermes_proactive.rules.reading.text import plain

Fields = Mapping[str, int]

MINUTES, HOURS, WORKING_DAYS, DAYS, WEEKS, FORTNIGHTS, MONTHS, YEARS = range(
    1, 9
)  # the field `unit`
_FRIDAY, _SATURDAY = 4, 5
_NEAR = timedelta(60)


def resolve_day(kind: str, fields: Fields, today: date) -> date | None:
    """None means past, impossible or unsure."""
    try:
        day = _KINDS[kind](fields, today)
    except (ValueError, OverflowError, IndexError):
        return None
    return day if day and day >= today else None


def numeric_day(fields: Fields, today: date, order: str, habit: str) -> date | None:
    """A date such as 4/5. Without an `order`, the one reading that is possible or near wins, and then `habit`."""
    a, b = fields["a"], fields["b"]
    dmy, mdy = (
        resolve_day("date", {**fields, "d": day, "m": month}, today)
        for day, month in ((a, b), (b, a))
    )
    if max(a, b) > 12 or a == b:
        return dmy or mdy
    if order or "dot" in fields:
        return mdy if order == "mdy" else dmy
    near = [day for day in (dmy, mdy) if day and day - today <= _NEAR]
    return near[0] if len(near) == 1 else {"dmy": dmy, "mdy": mdy}.get(habit)


def fits(fields: Fields, day: date) -> bool:
    return fields.get("wd", fields.get("short", day.weekday())) == day.weekday()


def _month(today: date, ahead: int) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, 1)


def _last_day(month: date) -> date:
    return _month(month, 1) - timedelta(1)


def _in_month(fields: Fields, today: date, pick: Callable[[date], date]) -> date:
    """Without a year, a day that is only a little behind is past rather than next year's."""
    month = fields.get("m", fields.get("mm"))
    if month is None:
        return pick(_month(today, fields.get("shift", 0)))
    if (year := fields.get("y", today.year + 1 if "following" in fields else None)) is not None:
        return pick(date(year if year > 99 else year + (2000 if year < 70 else 1900), month, 1))
    first = date(today.year - (month - today.month > 10), month, 1)
    return pick(first.replace(year=first.year + (today - _last_day(first) > _NEAR * 0.75)))


def _date(fields: Fields, today: date) -> date | None:
    day = _in_month(
        {"shift": fields["d"] < today.day, **fields},
        today,
        lambda month: month.replace(day=fields["d"]),
    )
    return day + timedelta(("after" in fields) - ("eve" in fields)) if fits(fields, day) else None


def _nth(fields: Fields, today: date) -> date | None:
    def pick(first: date) -> date:
        days = [
            day
            for index in range(_last_day(first).day)
            if fits(fields, day := first + timedelta(index))
        ]
        return days[max(fields.get("nth", 0), 0) - 1]

    return _in_month(fields, today, pick)


def _weekday(fields: Fields, today: date) -> date | None:
    ahead = fields.get("wd", fields.get("short", 0)) - today.weekday()
    if "next" in fields or "coming" in fields:  # "mercredi prochain", on a Tuesday, is either
        return None if "coming" in fields and ahead == 1 else today + timedelta(ahead + 7)
    if "shift" in fields or "this" in fields:  # at the weekend, "this week" is the next
        return today + timedelta(
            ahead, weeks=fields.get("shift") or (ahead < 0 and today.weekday() >= _SATURDAY)
        )
    extra = ("plus" in fields) + 2 * ("fortnight" in fields)
    return today + timedelta(ahead % 7 or 7 * (not extra), weeks=extra + fields.get("n", 1) - 1)


def _span(fields: Fields, today: date) -> date | None:
    count, unit = fields.get("n", 1), fields.get("unit", DAYS)
    if unit == WORKING_DAYS:
        days = (today + timedelta(index) for index in range(1, 2 * count + 3))
        return [today, *(day for day in days if day.weekday() < _SATURDAY)][count]
    if unit in (MONTHS, YEARS):
        month = _month(today, count * (12 if unit == YEARS else 1))
        return month.replace(day=min(today.day, _last_day(month).day))
    return today + timedelta(count * {WEEKS: 7, FORTNIGHTS: 14}.get(unit, 1))


def _holiday(fields: Fields, today: date) -> date | None:
    day = date(
        fields.get("y", today.year + ("following" in fields)), *divmod(fields["holiday"], 100)
    )
    return _offset(fields, day.replace(year=day.year + (day < today and "y" not in fields)))


def _offset(fields: Fields, day: date) -> date | None:
    return _span(fields, day) if "unit" in fields else day


_KINDS: dict[str, Callable[[Fields, date], date | None]] = {
    "date": _date,
    "day": _date,
    "nth": _nth,
    "weekday": _weekday,
    "relative": lambda fields, today: _offset(
        fields, today + timedelta(fields.get("days", 0) + 7 * ("plus" in fields))
    ),
    "span": _span,
    "week_end": lambda fields, today: _weekday(
        {"wd": _FRIDAY, "shift": fields.get("shift", 0)}, today
    ),
    "weekend": lambda _, today: today + timedelta(6 - today.weekday()),
    "month_end": lambda fields, today: _in_month(fields, today, _last_day),
    "next_week": lambda _, today: today + timedelta(7 - today.weekday()),
    "holiday": _holiday,
    "past": lambda *_: None,
}


_ZONES = {
    "utc|gmt": "UTC",
    "bst|uk time": "Europe/London",
    "ces?t|(paris|berlin) time|베를린 ?시간|柏林时间": "Europe/Paris",
    "e[sd]t|et(?= ?([,.;!?)]|$|on |to[dm]))|eastern": "America/New_York",
    "p[sd]?t|pacific": "America/Los_Angeles",
    "kst|한국 ?시간": "Asia/Seoul",
    "北京时间": "Asia/Shanghai",
}
_ZONE = rf" \(?({'|'.join(_ZONES)})\b\)?(?![+-]\d)"
_LIMIT = r"^(within|by|before|sous|d'ici|avant)|\b(eo[dwmb]|cob|end of)\b|[内前안내전]$"  # deadlines in themselves


class Mention(NamedTuple):
    due: Due | None  # None if it is past, vague or ambiguous
    start: int
    end: int
    deadline: bool  # "by Friday"
    aside: bool  # it dates something else: "Friday's meeting"
    dayless: bool  # only a clock time


class Setting(NamedTuple):
    now: datetime
    owner: Owner
    typed: bool = False

    @classmethod
    def of_mail(cls, sent_at: datetime, owner: Owner) -> "Setting":
        """An offset says nothing of clock changes ahead, so the owner's zone stands in where it agrees."""
        local = sent_at.replace(tzinfo=ZoneInfo(owner.timezone))
        return cls(local if local.utcoffset() == sent_at.utcoffset() else sent_at, owner)


def find_due(text: str, sent_at: datetime, owner: Owner) -> Due | None:
    found = _in_any_language(text, Setting.of_mail(sent_at, owner))
    return min(found, key=lambda one: (not one.deadline, one.aside)).due if found else None


def find_when(text: str, now: datetime, owner: Owner) -> When | None:
    """For what the owner types: "3pm", "2h", "demain 15h30"."""
    found = _in_any_language(
        text, Setting(now.astimezone(ZoneInfo(owner.timezone)), owner, typed=True)
    )
    best = max(found, key=lambda one: (not one.aside, one.start), default=None)
    if best is None or best.due is None:
        return None
    if not best.due.at and (
        bare := re.fullmatch(r" +([01]?\d|2[0-3])[ .!]*", text[best.end :])
    ):  # "friday 12"
        hour = int(bare[1])
        at = datetime.combine(
            best.due.day, time(hour + 12 if 1 <= hour <= 5 else hour), ZoneInfo(owner.timezone)
        )
        return When(Due(best.due.day, at), best.start, len(text)) if at > now else None
    return When(best.due, best.start, best.end)


def _in_any_language(text: str, setting: Setting) -> list[Mention]:
    """A short text hardly shows its language, so the one that understands more of it wins."""
    text = plain(text[:4000])
    first = script_of(text) or detect(text, setting.owner.language).code
    codes = (first, "fr" if first == "en" else "en")[: 1 + (len(text) < 60 or setting.typed)]
    readings = (mentions(text, code, setting) for code in codes)
    return [
        one
        for one in max(readings, key=lambda found: sum(one.end - one.start for one in found))
        if one.due
    ]


def mentions(text: str, code: str, setting: Setting) -> list[Mention]:
    rules, end = grammar(code), 0
    groups: list[dict[str, Phrase]] = []
    for phrase in rules.phrases(text, typed=setting.typed):
        role = phrase.kind if phrase.kind in ("clock", "part", "weekday") else "day"
        gap, last = text[end : phrase.start], groups[-1] if groups else {role: phrase}
        if role in ("day", "weekday") and last.keys() & {"day", "weekday"}:  # "tomorrow (Friday)"
            joined = gap.strip(" ,(") in ("", "le")
        else:
            joined = rules.joins(re.sub(f"^{_ZONE}", "", gap))
        if joined and role not in last:
            last[role] = phrase
        else:
            groups.append({role: phrase})
        end = phrase.end
    return [found for group in groups if (found := _mention(group, text, rules, setting))]


def _mention(
    group: dict[str, Phrase], text: str, rules: Grammar, setting: Setting
) -> Mention | None:
    phrases, dayless = list(group.values()), not group.keys() & {"day", "weekday"}
    start, end = phrases[0].start, phrases[-1].end
    if note := re.match(rf"{_ZONE}|\)| ?\([월화수목금토일]\)", text[end : end + 16]):
        end += note.end() * (note[0] != ")" or "(" in text[start:end])
    by, by_after = rules.near("by", text, start), rules.near("by_after", text, end)
    before, after = (
        by or rules.near("on", text, start),
        by_after or rules.near("on_after", text, end),
    )
    last = not text[end:].strip(" .!?")
    supported = (
        before
        or after
        or (last and (setting.typed or not text[:start].strip()))
        or text[start:][:3] == "le "
    )
    weak = len(phrases) == 1 and phrases[0].weak
    if (weak and not supported) or (
        dayless and not setting.typed and ("clock" not in group or (weak and not by_after))
    ):
        return None
    deadline = bool(
        by or by_after or any(rules.near("by", text, phrase.start) for phrase in phrases[1:])
    )
    deadline = deadline or any(
        re.search(_LIMIT, text[phrase.start : phrase.end]) for phrase in phrases
    )
    aside = not deadline and bool(
        rules.near("aside", text, start) or rules.near("aside_after", text, end)
    )
    try:
        due = _due(
            group,
            text,
            rules,
            _zoned(setting, text[max(0, start - 8) : end]) if "clock" in group else setting,
        )
    except (ValueError, OverflowError):
        due = None
    return Mention(
        due,
        before.start() if before else start,
        after.end() if after else end,
        deadline,
        aside,
        dayless,
    )


def _zoned(setting: Setting, words: str) -> Setting:
    zone = next(
        (
            zone
            for names, zone in _ZONES.items()
            if re.search(rf"(?<![a-z])({names})(?![a-z])", words)
        ),
        None,
    )
    return setting._replace(now=setting.now.astimezone(ZoneInfo(zone))) if zone else setting


def _due(group: dict[str, Phrase], text: str, rules: Grammar, setting: Setting) -> Due | None:
    named, now = group.get("day") or group.get("weekday"), setting.now
    if named and named.kind == "span":
        count = named.fields.get("n", 1)
        unit = named.fields.get("unit", MINUTES if count == 30 else DAYS)  # "half an hour" has none
        if unit <= HOURS:
            length = timedelta(
                minutes=count * (60 if unit == HOURS else 1) + named.fields.get("min", 0)
            )
            at = (
                (now.astimezone(UTC) + length)
                .astimezone(now.tzinfo)
                .replace(second=0, microsecond=0)
            )
            return Due(at.date(), at)
    day = _day(named, rules, setting) if named else now.date()
    if day is None or ("weekday" in group and not fits(group["weekday"].fields, day)):
        return None
    part = group.get("part", named)  # "tonight" holds its own
    hour = rules.part_of_day(text[part.start : part.end]) if part else None
    if "clock" not in group and not (setting.typed and hour):
        return Due(day)
    clock = _clock(group["clock"], text, hour) if "clock" in group else time(hour or 0)
    at = datetime.combine(day, clock, now.tzinfo)
    if (
        not setting.typed
        and _either_half(group["clock"], text, hour)
        and at.replace(hour=clock.hour % 12) > now
    ):
        return Due(day)
    at += timedelta(at <= now and setting.typed and not named)
    return Due(at.date(), at) if at > now else Due(day) if named and not setting.typed else None


def _day(phrase: Phrase, rules: Grammar, setting: Setting) -> date | None:
    today, owner = setting.now.date(), setting.owner
    if phrase.kind == "numeric":
        chosen = owner.date_order.replace("auto", "")
        order = (
            (chosen or rules.source["order"])
            if setting.typed
            else (rules.source["order"] or chosen)
        )
        # English goes by where the owner lives, if the writer seems to live there too.
        western = (setting.now.utcoffset() or timedelta()) <= timedelta(hours=-4)
        regions = ("America", "US") if western else ("Europe", "Australia", "Africa")
        habit = ("mdy" if western else "dmy") * owner.timezone.startswith(regions)
        return numeric_day(phrase.fields, today, order, habit)
    if phrase.kind == "weekend" and setting.typed:
        return resolve_day("weekday", {"wd": 5}, today)
    return (
        resolve_day(phrase.kind, phrase.fields, today)
        if phrase.kind != "next_week" or setting.typed
        else None
    )


def _either_half(phrase: Phrase, text: str, part: int | None) -> bool:
    """Whether it is "6:00" or "at 7", which may as well be morning as evening."""
    fields = phrase.fields
    bare = part is None and "half" not in fields and text[phrase.start] != "0"
    return bare and (fields.get("h") == 6 or (fields.get("h") == 7 and "min" not in fields))


def _clock(phrase: Phrase, text: str, part: int | None) -> time:
    fields = phrase.fields
    hour, minute = fields.get("noon", fields.get("h", 0)), fields.get("min", 0)
    half = fields.get("half", None if part in (None, 12) else 12 * (part != 9))
    if "noon" not in fields and 0 < hour <= 12:
        if half is not None:
            hour = hour % 12 + half
        elif hour <= 6 and text[phrase.start] != "0":  # nobody means "by 3" at night
            hour += 12
    if "to" in fields:
        hour, minute = hour - 1, 60 - minute
    return time(23, 59) if hour == 24 else time(hour, minute)
