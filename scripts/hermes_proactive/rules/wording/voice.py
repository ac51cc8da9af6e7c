"""Say a phrase in the owner's language, with their own wording first."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from hermes_proactive.model.due import Due
from hermes_proactive.model.log import log
from hermes_proactive.model.platforms import SLASH_COMMAND, platform_of
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.choices import (
    actions,
    chat,
    deadlines,
    dream,
    items,
    messages,
    reminders,
    time,
    why,
)
from hermes_proactive.rules.wording.choices.phrase import Phrase
from hermes_proactive.rules.wording.names import Names
from hermes_proactive.rules.wording.neutral import Worded, disarm
from hermes_proactive.rules.wording.phrases import Phrases, shipped
from hermes_proactive.rules.wording.sandbox import render

CHOICES = {
    **actions.CHOICES,
    **chat.CHOICES,
    **deadlines.CHOICES,
    **dream.CHOICES,
    **items.CHOICES,
    **messages.CHOICES,
    **reminders.CHOICES,
    **time.CHOICES,
    **why.CHOICES,
}


class Voice:
    """Words things for one owner at one moment."""

    def __init__(
        self,
        schedule: Schedule,
        now: datetime,
        overrides: Phrases | None = None,
        names: Names | None = None,
    ) -> None:
        self.names = names or Names()
        self.schedule = schedule
        self.now = now
        self._language = schedule.settings.language
        self._shipped = shipped(self._language)
        self._overrides = overrides or {}
        self._command = platform_of(schedule.settings.channel).command

    def knows(self, name: str) -> bool:
        """Whether a phrase of this name ships."""
        return name in CHOICES or name in self._shipped

    def say(self, name: str, /, **values: Any) -> Worded:
        """The phrase `TOPIC.NAME` with its gaps filled. The fields of `item` are values too.

        The owner's override comes first. Without one, or if it fails, a phrase with several
        wordings goes to its function in `choices`, and any other is rendered as it ships.
        """
        phrase = Phrase(name, values, language=self._language, speak=self.say)
        own_wording = self._say_override(phrase)
        if own_wording:
            return own_wording
        if name in CHOICES:
            chosen = CHOICES[name](phrase)
            return Worded(disarm(chosen))
        return self._render(self._shipped[name], phrase)

    def day(self, value: date | datetime | Due) -> Worded:
        """The day as the owner would say it: "today", "Thursday", "12 March"."""
        return self.say("time.day", date=self.date_of(value), ahead=self._days_ahead(value))

    def on(self, value: date | datetime | Due) -> Worded:
        """The day as an adverb: "yesterday", "on Thursday"."""
        return self.say("time.on", day=self.day(value), ahead=self._days_ahead(value))

    def clock(self, moment: datetime) -> Worded:
        """The time on the owner's clock: "17:00"."""
        local = moment.astimezone(self.schedule.zone)
        return Worded(f"{local:%H:%M}")

    def when(self, value: date | datetime | Due) -> Worded:
        """The day, with the time or the part of the day if one was named."""
        if isinstance(value, Due) and value.part:
            ahead = self._days_ahead(value)
            return self.say("time.part", day=self.day(value), ahead=ahead, part=value.part)
        moment = _moment_of(value)
        if moment is None:
            return self.day(value)
        return self.say("time.when", day=self.day(value), clock=self.clock(moment))

    def since(self, moment: datetime) -> Worded:
        """The time if it was today, else the day."""
        if self.date_of(moment) == self.date_of(self.now):
            return self.clock(moment)
        return self.day(moment)

    def date_of(self, value: date | datetime | Due) -> date:
        """The day on the owner's calendar."""
        if isinstance(value, Due):
            return self.schedule.due_day(value)
        if isinstance(value, datetime):
            return self.schedule.day(value)
        return value

    def _days_ahead(self, value: date | datetime | Due) -> int:
        return (self.date_of(value) - self.date_of(self.now)).days

    def _say_override(self, phrase: Phrase) -> Worded | None:
        if phrase.name not in self._overrides:
            return None
        try:
            return self._render(self._overrides[phrase.name], phrase)
        except Exception as error:  # an owner's template can fail in any way
            log.warning("template override %s: %s", phrase.name, type(error).__name__)
            return None

    def _render(self, template: str, phrase: Phrase) -> Worded:
        """Fill a template's gaps. Its hints show our command as it is typed on this platform."""
        return render(template.replace(SLASH_COMMAND, self._command), self._gaps(phrase))

    def _gaps(self, phrase: Phrase) -> Mapping[str, object]:
        """Everything that a template can name."""
        return {
            "day": self.day,
            "on": self.on,
            "clock": self.clock,
            "when": self.when,
            "since": self.since,
            **phrase.values,
            "say": phrase.say,
        }


def _moment_of(value: date | datetime | Due) -> datetime | None:
    if isinstance(value, Due):
        return value.at
    if isinstance(value, datetime):
        return value
    return None
