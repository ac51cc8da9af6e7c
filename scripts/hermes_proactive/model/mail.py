"""A mail as a source hands it over, before it has been read."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from enum import Enum, StrEnum, auto

from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

# The headers that servers add on a mail's way, each above the last. Their order matters.
TRACE_HEADERS = ("received", "authentication-results", "delivered-to")


class Trust(StrEnum):
    """How far the From of a mail can be believed. The values are stored."""

    FORGED = auto()  # it failed the checks of the owner's provider
    UNCHECKED = auto()  # it failed nothing, and passed nothing
    VERIFIED = auto()  # the owner's provider found that it comes from that domain
    SENT = auto()  # it lies in the owner's Sent folder


class Filed(Enum):
    """What the folder or the label of a mail says about it."""

    ELSEWHERE = auto()
    SENT = auto()
    BULK = auto()  # the provider has sorted it as an advert


@frozen
class Envelope:
    """The headers that say who wrote to whom, when, and in answer to what."""

    message_id: str  # with its angle brackets; made from the content when the mail has none
    sent_at: datetime  # in the message's own offset
    sender: Address
    to: tuple[Address, ...] = ()
    cc: tuple[Address, ...] = ()
    reply_to: tuple[Address, ...] = ()
    subject: str = ""
    parents: tuple[str, ...] = ()  # References, then In-Reply-To
    conversations: tuple[str, ...] = ()  # its thread, as the provider or Outlook numbers it
    trust: Trust = Trust.UNCHECKED

    @property
    def is_forged(self) -> bool:
        return self.trust == Trust.FORGED


@frozen
class Mail:
    """A whole message. It lives only until it has been read, and is never stored."""

    envelope: Envelope
    text: str = ""  # the text/plain body; for a delivery report, its readable parts joined
    html: str = ""
    # The first value of each header, unfolded, by its lower-case name.
    headers: Mapping[str, str] = field(default_factory=dict)
    attachments: tuple[str, ...] = ()
    content_types: tuple[str, ...] = ()  # of every part, outermost first
    enclosed_ids: tuple[str, ...] = ()  # Message-IDs of attached or returned messages
    draft: bool = False
    trace: tuple[tuple[str, str], ...] = ()  # each of `TRACE_HEADERS` with its value, topmost first
    filed: Filed = Filed.ELSEWHERE
