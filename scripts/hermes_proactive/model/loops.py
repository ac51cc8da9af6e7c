"""A loop: one thing that somebody owes, as the letters of a thread show it."""

from datetime import datetime

from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.people import Address
from hermes_proactive.model.steps import Step
from hermes_proactive.model.values import frozen

CONFIDENT = 0.75  # a loop below this is put as a question, and may not interrupt


@frozen
class Loop:
    """Who owes what to whom, and by when."""

    kind: Kind  # one of `LOOP_KINDS`
    open: bool
    step: Step
    about: tuple[str, ...]  # Message-IDs that raised or changed it, the one that opened it first
    person: Address
    subject: str
    quote: str
    opened_at: datetime
    raised_at: datetime  # when it was last asked for, promised, chased or given a new deadline
    last_at: datetime  # the thread's last message from a person
    due: Due | None = None
    confidence: float = 1.0
    by_owner: bool = False  # whether `quote` is the owner's own sentence
