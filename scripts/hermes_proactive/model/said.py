"""The impersonal record of what was said. It is kept outside the store, for a restore to read."""

from datetime import datetime

from hermes_proactive.model.outbox import Lane, Outcome
from hermes_proactive.model.values import frozen


@frozen
class SaidItem:
    """One item of a message, under keyed hashes that do not depend on the store's own ids."""

    name: str  # of the item itself
    origin: str  # of what it came from, for when it is found again in other words
    occasions: tuple[str, ...]  # without their episode


@frozen
class SaidMessage:
    """A message that was handed to the channel."""

    at: datetime
    lane: Lane
    counted: bool
    state: Outcome  # sent or unknown
    items: tuple[SaidItem, ...]


@frozen
class SaidBeforeRestore:
    """A message that a restored store knew nothing of."""

    message: SaidMessage
    restored_at: datetime
