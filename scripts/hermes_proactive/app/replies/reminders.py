"""`/nudge add`: a reminder in the owner's own words."""

import re
from datetime import UTC, datetime, time
from uuid import uuid4

from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.due import Due, When
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.replies.vocabulary import any_of
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.neutral import visible

LONGEST_REMINDER = 200  # characters, without its time
MORNING = time(9)  # for a reminder that names only a day

# "remind me to " in "remind me to call Tom".
_LEAD_IN = f"(?i)^{any_of('reminder_lead_ins')}"


def add(turn: Turn, request: Request) -> Answer:
    """Add a reminder. It needs a short text and a time that is still ahead."""
    text = visible(request.text[: 4 * LONGEST_REMINDER])
    when = turn.find_when(text)
    if when is None:
        return tell(turn.runtime, "when")

    title = _title(text, when)
    start = _moment(when.due, turn.schedule)
    if not title or len(title) > LONGEST_REMINDER or start <= turn.now:
        return tell(turn.runtime, "when")

    reminder = Item(
        key=f"reminder:{uuid4()}",
        kind=Kind.REMINDER,
        opened_at=turn.now,
        reminder=Reminder(text=title, at=start),
    )
    return tell(turn.runtime, "add", turn.save(request, reminder))


def _title(text: str, when: When) -> str:
    """What is left of the text without its time and its lead-in."""
    before = text[: when.start]
    after = text[when.end :]
    rest = visible(f"{before} {after}").strip(" ,.:，。")
    return re.sub(_LEAD_IN, "", rest)


def _moment(due: Due, schedule: Schedule) -> datetime:
    if due.at:
        return due.at.astimezone(UTC)
    return schedule.at(due.day, MORNING)
