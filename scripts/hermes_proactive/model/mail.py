"""A mail as a source hands it over, before it has been read."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime

from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen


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
