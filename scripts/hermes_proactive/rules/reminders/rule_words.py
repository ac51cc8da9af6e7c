"""Find the words that make a reminder repeat. They are in each language's `words/repeats.toml`.

Every text here is plain (see `reading/text.py`).
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hermes_proactive.model.languages import language_codes, pattern_for_any, words
from hermes_proactive.model.repeats import LAST_DAY, Unit
from hermes_proactive.model.settings.types import WEEKDAYS
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.reading.patterns import PLACEHOLDER

TOPIC = "repeats"
_WEEK = range(7)

_Words = Mapping[str, Any]


@frozen
class RulePhrase:
    """The words of a rule, and as much of the rule as they give."""

    start: int
    end: int
    unit: Unit
    every: int
    weekdays: tuple[int, ...]
    month_day: int | None
    part_of_day: str  # "morning" in "every morning", which is for the reader of times


def find_rule(text: str, working_days: tuple[str, ...]) -> RulePhrase | None:
    """The longest rule in a text, in any language."""
    working = tuple(sorted({WEEKDAYS.index(name) for name in working_days}))
    found = []
    for code in language_codes():
        language = words(code, TOPIC)
        for entry in language.get("rules", ()):
            for match in re.finditer(_filled(entry["pattern"], language), text):
                found.append(_phrase(match, entry, language, working))
    return max(found, key=lambda phrase: phrase.end - phrase.start, default=None)


def signs(name: str, text: str) -> Iterator[re.Match[str]]:
    """Where a text has an entry of one of the lists of signs, in any language."""
    return re.finditer(pattern_for_any(TOPIC, name), text)


def _filled(pattern: str, language: _Words) -> str:
    """A pattern with the language's parts, and its list of weekdays, in place of their names."""
    weekday = f"(?:{'|'.join(language['weekdays'])})"
    join = f"(?:{language['weekday_range']}|{language['weekday_join']})"
    parts = {**language["parts"], "weekdays": f"(?P<weekdays>{weekday}(?:{join}{weekday})*)"}
    return re.sub(PLACEHOLDER, lambda name: _filled(parts[name[1]], language), pattern)


def _phrase(
    match: re.Match[str], entry: _Words, language: _Words, working: tuple[int, ...]
) -> RulePhrase:
    groups = match.groupdict("")
    every = entry.get("every", 1)
    if groups.get("count"):
        every = _number(groups["count"], language)

    month_day = None
    if groups.get("day"):
        month_day = _number(groups["day"], language)
    elif groups.get("last"):
        month_day = LAST_DAY

    weekdays = _named_weekdays(groups.get("weekdays", ""), language)
    if entry.get("days") == "working":
        weekdays = working
    elif entry.get("days") == "off":
        weekdays = tuple(day for day in _WEEK if day not in working)

    return RulePhrase(
        start=match.start(),
        end=match.end(),
        unit=Unit(entry["unit"]),
        every=every,
        weekdays=weekdays,
        month_day=month_day,
        part_of_day=groups.get("part") or entry.get("part", ""),
    )


def _number(typed: str, language: _Words) -> int:
    if typed.isdecimal():
        return int(typed)
    return int(language["numbers"][typed])


def _named_weekdays(text: str, language: _Words) -> tuple[int, ...]:
    """The days of a list such as "monday and thursday" or "mon-fri"."""
    any_day = "|".join(f"(?P<day{day}>{name})" for day, name in enumerate(language["weekdays"]))
    days: list[int] = []
    position = 0
    for found in re.finditer(any_day, text):
        day = int(str(found.lastgroup).removeprefix("day"))
        if re.fullmatch(language["weekday_range"], text[position : found.start()]):
            while days[-1] != day:
                days.append((days[-1] + 1) % len(_WEEK))
        days.append(day)
        position = found.end()
    return tuple(sorted(set(days)))
