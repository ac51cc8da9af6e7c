"""A loop: one thing that somebody owes, as the letters of a thread show it."""

from datetime import datetime

from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.people import Address
from hermes_proactive.model.steps import Step
from hermes_proactive.model.values import frozen

# A loop's confidence is the chance that its owner wants to hear of it. From these levels on:
WORTH_LISTING = 0.1  # it is an item, and `/nudge` shows it
WORTH_A_LINE = 0.5  # it is said once in a digest, as a question
CONFIDENT = 0.75  # it is stated, may interrupt, and may be said again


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
    last_at: datetime  # of the last letter that changed it
    due: Due | None = None
    ends: Due | None = None  # the moment that it asks about, with which it ends
    confidence: float = 1.0
    by_owner: bool = False  # whether `quote` is the owner's own sentence
    forged: bool = False  # its first letter is not from whom it says


@frozen
class Closing:
    """A loop that has ended though no letter shows it. Later letters no longer act on it."""

    at: datetime
    kind: Kind
    opener: str  # the Message-ID of its first letter
    quote: str
