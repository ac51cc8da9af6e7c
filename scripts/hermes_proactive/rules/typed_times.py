"""A time that the owner typed, where its meaning depends on their settings."""

import re
from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.due import Due, When
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading.dates import find_when
from hermes_proactive.rules.replies.vocabulary import any_of, simplified
from hermes_proactive.rules.schedule import Schedule

_END_OF_DAY = f"(?i){any_of('end_of_day')}"


def typed_when(text: str, schedule: Schedule, owner: Owner, now: datetime) -> When | None:
    """The last time in a text. "End of day" is the hour of a deadline, while that is ahead."""
    when = find_when(text, now, owner)
    if when is None or when.due.at:
        return when
    if not re.search(_END_OF_DAY, simplified(text[when.start : when.end])):
        return when
    at = schedule.deadline(when.due)
    if at <= now:
        return None
    return replace(when, due=Due(when.due.day, at))
