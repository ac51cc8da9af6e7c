"""Render the phrases of `templates/LANGUAGE.ini`, with the owner's overrides first, in Jinja's sandbox."""

import re
from datetime import date, datetime
from functools import cache
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from hermes_proactive.model.due import Due
from hermes_proactive.model.log import log
from hermes_proactive.model.people import Address
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.neutral import Worded, disarm, neutral, shorten, visible
from hermes_proactive.rules.wording.phrases import Phrases, shipped

_TITLES = {"dr", "mr", "mrs", "ms", "mme", "m", "prof", "the", "team"}


def _finalize(value: object) -> object:
    """Every value that a template prints is foreign text unless our own wording made it."""
    if isinstance(value, Worded | int | Undefined):
        return value
    text = "" if value is None else str(value)
    # A template's own {{ "on " if ... }} comes through here too, and needs its space.
    return " " * text.startswith(" ") + neutral(text) + " " * text.endswith(" ")


_ENVIRONMENT = ImmutableSandboxedEnvironment(
    finalize=_finalize, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_ENVIRONMENT.filters["short"] = lambda text, length=60: shorten(visible(str(text)), length)


_compile = cache(_ENVIRONMENT.from_string)


def short_name(person: Address | None, *, full: bool = False) -> str:
    """What the owner would call them: a given name where there plainly is one."""
    if person is None:
        return ""
    name = visible(person.name).strip("\"' ")
    if not name or "@" in name:
        return person.email
    if surname_first := re.fullmatch(r"([^\s,]+), ([^\s,]+)(?: \w\.?)?", name):
        name = f"{surname_first[2]} {surname_first[1]}"
    words = name.split()
    given = (
        len(words) == 2
        and words[0].istitle()
        and len(words[0]) > 2
        and words[0].lower().rstrip(".") not in _TITLES
    )
    return words[0] if given and not full else shorten(name, 40)


class Voice:
    """Words things for one owner at one moment."""

    def __init__(self, schedule: Schedule, now: datetime, overrides: Phrases | None = None) -> None:
        self.schedule, self.now = schedule, now
        self.phrases = shipped(schedule.settings.language)
        self._own = overrides or {}
        self._helpers = {
            method.__name__: method for method in (self.day, self.clock, self.when, self.since)
        }

    def say(self, phrase: str, /, **values: Any) -> Worded:
        """An item's fields are values too. An override that fails gives way to the shipped wording."""

        def say(other: str, **more: object) -> Worded:
            return self.say(
                other if "." in other else f"{phrase.partition('.')[0]}.{other}", **values | more
            )

        def render(source: str) -> Worded:
            fields = vars(values["item"]) if "item" in values else {}
            return Worded(
                disarm(_compile(source).render(self._helpers | fields | values, say=say).strip())
            )

        if phrase in self._own:
            try:
                if text := render(self._own[phrase]):
                    return text
            except Exception as error:
                log.warning("template override %s: %s", phrase, type(error).__name__)
        return render(self.phrases[phrase])

    def day(self, value: date | datetime | Due) -> Worded:
        """As the owner would say it: "today", "Thursday", "12 March"."""
        day = self.date_of(value)
        return self.say("time.day", date=day, ahead=(day - self.schedule.day(self.now)).days)

    def clock(self, moment: datetime) -> Worded:
        return Worded(f"{moment.astimezone(self.schedule.zone):%H:%M}")

    def when(self, value: date | datetime | Due) -> Worded:
        """The day, and the time if there is one."""
        moment = (
            value.at if isinstance(value, Due) else value if isinstance(value, datetime) else None
        )
        return (
            self.say("time.when", day=self.day(value), clock=self.clock(moment))
            if moment
            else self.day(value)
        )

    def since(self, moment: datetime) -> Worded:
        """The time if it was today, else the day."""
        return (
            self.clock(moment)
            if self.date_of(moment) == self.date_of(self.now)
            else self.day(moment)
        )

    def date_of(self, value: date | datetime | Due) -> date:
        if isinstance(value, Due):
            return self.schedule.due_day(value)
        return self.schedule.day(value) if isinstance(value, datetime) else value
