"""Mail's side of the situations: the items that the loops of a thread make."""

from datetime import datetime

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.rules.schedule import DAY, Schedule


def worth_keeping(letter: Letter) -> bool:
    """Drafts and bulk mail can neither open nor settle anything."""
    return not letter.draft and letter.origin != Origin.BULK


def loop_key(kind: Kind, thread: int) -> str:
    """A thread has at most one item of each kind."""
    return f"{kind}:{thread}"


def loop_item(loop: Loop, thread: int) -> Item:
    return Item(
        key=loop_key(loop.kind, thread),
        kind=loop.kind,
        thread=thread,
        subject=loop.subject,
        about=loop.about,
        person=loop.person,
        quote=loop.quote,
        by_owner=loop.by_owner,
        step=loop.step,
        opened_at=loop.opened_at,
        raised_at=loop.raised_at,
        last_at=loop.last_at,
        due=loop.due,
        confidence=loop.confidence,
    )


def is_backlog(loop: Loop, first_sync: datetime, schedule: Schedule) -> bool:
    """Whether a loop was already old at the first sync, with no deadline ahead."""
    if loop.due and schedule.deadline(loop.due) > first_sync:
        return False
    age = first_sync - loop.last_at
    return age >= DAY * schedule.settings.timing.backlog_days
