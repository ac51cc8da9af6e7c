"""Choose how a day is named."""

from collections.abc import Mapping

from hermes_proactive.model.due import DayPart
from hermes_proactive.model.languages import words
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase

WEEK = 7
_NEAREST_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}


def _weekday(phrase: Phrase) -> str:
    names: list[str] = words(phrase.language, "wording")["weekdays"]
    index: int = phrase["date"].weekday()
    return names[index]


def _date(phrase: Phrase) -> str:
    """A day and its month. A birthday has no year, and comes as a mapping of the two."""
    date = phrase["date"]
    if not isinstance(date, Mapping):
        date = {"month": date.month, "day": date.day}
    month_names = words(phrase.language, "wording")["months"]
    month = month_names[date["month"] - 1]
    if date["day"] == 1:
        return phrase.variant("first", month=month)
    return phrase.variant("other", month=month)


def _day(phrase: Phrase) -> str:
    ahead = phrase["ahead"]
    if ahead in _NEAREST_DAYS:
        return phrase.variant(_NEAREST_DAYS[ahead])
    if not _weekday_is_clear(phrase):
        return phrase.variant("far")
    if ahead < 0:
        return phrase.variant("past_weekday")
    return phrase.variant("coming_weekday")


def _weekday_is_clear(phrase: Phrase) -> bool:
    """Whether the weekday alone tells a speaker of the language which day is meant."""
    ahead: int = phrase["ahead"]
    if words(phrase.language, "wording").get("weekday_means_this_week"):
        weekday: int = phrase["date"].weekday()
        return 0 <= weekday - ahead < WEEK
    return abs(ahead) < WEEK


def _on(phrase: Phrase) -> str:
    """A day as an adverb: "yesterday", but "on Monday"."""
    day: str = phrase["day"]
    if phrase["ahead"] in _NEAREST_DAYS:
        return day
    return phrase.variant("other")


def _part(phrase: Phrase) -> str:
    """A part of a day, as the sender named it. A day that goes by its date does without."""
    day: str = phrase["day"]
    if abs(phrase["ahead"]) >= WEEK:
        return day
    if phrase["ahead"] == 0 and phrase["part"] != DayPart.FIRST_THING:
        return phrase.variant(f"{phrase['part']}_today")
    return phrase.variant(phrase["part"])


CHOICES: Choices = {
    "time.on": _on,
    "time.part": _part,
    "time.weekday": _weekday,
    "time.date": _date,
    "time.day": _day,
}
