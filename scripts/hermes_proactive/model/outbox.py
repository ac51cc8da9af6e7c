"""Messages to the owner, and the record of sending them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum, auto

from hermes_proactive.model.values import frozen

INTERRUPTED = "interrupted"  # the reason of a message whose job died while sending it


class Lane(StrEnum):
    """A way of reaching the owner. Each has its own budget and its own manners."""

    DIGEST = auto()
    NUDGE = auto()
    URGENT = auto()
    NOTICE = auto()
    COMPANION = auto()


class Outcome(StrEnum):
    """How far a message has got."""

    QUEUED = auto()
    CLAIMED = auto()  # a job is sending it
    SENT = auto()
    UNKNOWN = auto()  # it may have arrived, so it is never sent again
    NOT_SENT = auto()  # it certainly did not arrive, so its items may be tried again
    WITHDRAWN = auto()  # it was no longer true when its turn came
    SHADOW = auto()  # it would have been sent


@frozen
class Entry:
    """One item in a message."""

    item: int
    beats: tuple[str, ...]  # the names of the item's occasions that the message uses up
    unsure: bool = False  # an earlier message about it may not have arrived


@frozen
class Message:
    """What the gate has decided to say. It is worded only when it is sent."""

    lane: Lane
    entries: tuple[Entry, ...]
    more: tuple[int, ...] = ()  # items that did not fit, and so are not said by it
    counted: bool = True  # against its lane's budget; reminders are not

    def without(self, cut: Sequence[int]) -> "Message":
        """The message once the lines of some items have been cut from it."""
        entries = tuple(entry for entry in self.entries if entry.item not in cut)
        return replace(self, entries=entries, more=(*cut, *self.more))


@frozen
class Posting:
    """A message in the outbox."""

    id: int
    message: Message
    state: Outcome
    at: datetime  # when it was queued, then when it was claimed
    text: str = ""
    reason: str = ""  # the channel's code for a failure
    platform_id: str = ""
    mistimed: bool = False  # it went out while the clock was ahead, so it spends no budget


@frozen
class Mark:
    """The record that one of an item's occasions has been used."""

    beat: str  # the occasion's name
    at: datetime
    unknown: bool = False  # its message may not have arrived
    under_way: bool = False  # its message is queued, or is being sent
    channel_in_doubt: bool = False  # the chat gave no answer, and has confirmed no message since
