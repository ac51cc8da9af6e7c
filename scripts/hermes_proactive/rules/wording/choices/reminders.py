"""Choose the sentence of a reminder, and the words for the rule by which it repeats."""

from hermes_proactive.model.languages import words
from hermes_proactive.model.repeats import LAST_DAY, Repeat, Unit
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase

_MONDAY_TO_FRIDAY = (0, 1, 2, 3, 4)


def _reminder(phrase: Phrase) -> str:
    reminder = phrase.item.reminder
    if phrase.item.just_now or (reminder and not reminder.timed):
        sentence = phrase.variant("now")
    else:
        sentence = phrase.variant("other_time")
    if reminder is None or reminder.repeat is None:
        return sentence
    rule = phrase.say("repeats.rule", repeat=reminder.repeat)
    return phrase.say("repeats.reminder", sentence=sentence, rule=rule)


def _rule(phrase: Phrase) -> str:
    """Such as "every 2 weeks on Monday, Thursday". The sentence before it has the hour."""
    repeat: Repeat = phrase["repeat"]
    period = phrase.say(f"{repeat.unit}-one")
    if repeat.every > 1:
        period = phrase.say(f"{repeat.unit}-several", count=repeat.every)

    if repeat.weekdays == _MONDAY_TO_FRIDAY:
        return phrase.say("on-weekdays", period=period)
    if repeat.weekdays:
        names = words(phrase.language, "wording")["weekdays"]
        days = ", ".join(names[day] for day in repeat.weekdays)
        return phrase.say("on-days", period=period, days=days)
    if repeat.unit != Unit.MONTH:
        return period
    if repeat.month_day == LAST_DAY:
        return phrase.say("on-last_day", period=period)
    return phrase.say("on-date", period=period, date=repeat.month_day)


CHOICES: Choices = {
    "items.reminder": _reminder,
    "repeats.rule": _rule,
}
