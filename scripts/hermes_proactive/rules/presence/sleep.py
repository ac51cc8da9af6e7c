"""When the owner goes to sleep, and when they are up again."""

import re
import unicodedata
from datetime import datetime, time
from functools import cache

from hermes_proactive.model.languages import words_in_any_language
from hermes_proactive.model.presence import Seen
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

NOON = time(12)
MORNING_BEGINS = time(5)
LAST_WORDS = minutes(30)  # what is written this soon after a good night is not the morning
LONGEST_GOOD_NIGHT = 200  # characters

# The comma in "thanks, good night", an emoji, or a spaced dash. Quotation marks and question
# marks stay in their clause, so that a quoted or asked "good night" is none.
_BETWEEN_CLAUSES = re.compile(r"""[^\w '"“”«»「」:?-]+| - """)


def is_good_night(text: str) -> bool:
    """Whether a whole clause says so: not "I had a good night" or "say good night to Tom"."""
    if len(text) >= LONGEST_GOOD_NIGHT:
        return False
    text = unicodedata.normalize("NFC", text).lower()
    text = text.replace("’", "'").replace("？", "?")
    for clause in _BETWEEN_CLAUSES.split(text):
        tidied = " ".join(clause.split()).strip(" :-")
        if _good_night().fullmatch(tidied):
            return True
    return False


def sleep_ends(fell_asleep: datetime, settings: Settings, now: datetime) -> datetime | None:
    """The noon at which the sleep mark lapses, or None if it does not hold now."""
    schedule = Schedule(settings)
    day = schedule.day(fell_asleep)
    noon = schedule.at(day, NOON)
    if fell_asleep >= noon:
        noon = schedule.at(day + DAY, NOON)
    if fell_asleep - DAY < now < noon:  # the clock may have been set back
        return noon
    return None


def message_shows_awake(fell_asleep: datetime, settings: Settings, now: datetime) -> bool:
    """Whether a message that the owner writes now means that they are up."""
    clock = now.astimezone(settings.zone).time()
    return MORNING_BEGINS <= clock < NOON and now - fell_asleep > LAST_WORDS


def input_shows_awake(fell_asleep: datetime, settings: Settings, seen: Seen) -> bool:
    """Whether the owner has worked at the desk for long enough, without a break, since the mark."""
    working_since = max(seen.input_since, fell_asleep)
    return seen.input_at - working_since >= minutes(settings.presence.wake_minutes)


@cache
def _good_night() -> re.Pattern[str]:
    """A good night with any fillers around it, in any language: "ok good night then"."""

    def any_of(name: str) -> str:
        return "|".join(words_in_any_language("sleep", name))

    return re.compile(
        f"(?:(?:{any_of('before')}) ?)*(?:{any_of('good_night')})(?: ?(?:{any_of('after')}))*"
    )
