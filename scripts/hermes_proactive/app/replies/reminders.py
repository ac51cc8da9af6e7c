"""`/nudge add`: a reminder in the owner's own words."""

from uuid import uuid4

from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.reminders.typed import Unclear, read_reminder


def add(turn: Turn, request: Request) -> Answer:
    """Add a reminder. The agent's words may come from a mail, so they are not the owner's own."""
    reminder = read_reminder(request.text, turn.schedule, turn.runtime.owner, turn.now)
    if isinstance(reminder, Unclear):
        return tell(turn.runtime, reminder)

    item = Item(
        key=f"reminder:{uuid4()}",
        kind=Kind.REMINDER,
        opened_at=turn.now,
        by_owner=request.actor == Actor.OWNER,
        reminder=reminder,
    )
    saved = turn.save(request, item)
    if reminder.timed:
        return tell(turn.runtime, "add", saved)
    return tell(turn.runtime, "add_for_digest", saved)
