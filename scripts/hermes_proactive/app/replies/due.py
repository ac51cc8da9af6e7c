"""`due 7 WHEN`: the owner sets, moves or removes a deadline."""

from dataclasses import replace

from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.items import already_closed, refuse
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.due import Due, OwnDue
from hermes_proactive.model.items import Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.reminders.typed import moment_of
from hermes_proactive.rules.replies.vocabulary import means_none
from hermes_proactive.rules.situations.lifecycle import with_own_due


def set_due(turn: Turn, request: Request, item: Item) -> Answer:
    """A snooze ends here, or the new deadline could pass in silence."""
    if not item.is_open:
        return already_closed(turn, item)
    awake = replace(item, state=ItemState.OPEN, snooze=None, found_at=turn.now)
    if item.reminder and item.reminder.repeat is None:
        return _move_reminder(turn, request, awake, item.reminder)
    if not item.kind.traits.is_loop and item.kind != Kind.DEADLINE:
        return refuse(turn, request, item)

    due = None
    if not means_none(request.text):
        when = turn.find_when(request.text)
        if when is None or turn.schedule.deadline(when.due) <= turn.now:
            return tell(turn.runtime, "when", item)
        due = when.due
    saved = turn.save(request, _with_due(turn, awake, due))
    return tell(turn.runtime, "due", saved, due=due)


def _with_due(turn: Turn, item: Item, due: Due | None) -> Item:
    in_mail = item.due
    if item.own_due:
        in_mail = item.own_due.in_mail
    set_at = max(turn.now, item.raised_at or turn.now)  # a sender's clock may be ahead
    return with_own_due(replace(item, due=in_mail), OwnDue(due, set_at, in_mail))


def _move_reminder(turn: Turn, request: Request, item: Item, reminder: Reminder) -> Answer:
    when = turn.find_when(request.text)
    if when is None:
        return tell(turn.runtime, "when", item)
    at = moment_of(when.due, turn.schedule)
    if at <= turn.now:
        return tell(turn.runtime, "when", item)
    moved = replace(item, reminder=replace(reminder, at=at, timed=True), raised_at=turn.now)
    return tell(turn.runtime, "due", turn.save(request, moved), due=at)
