"""Whose errands and receipts belong together, and since when that sender has written."""

from collections.abc import Iterable
from datetime import datetime

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.addresses import is_public, mailbox_of, organisation_of


def sender_of(envelope: Envelope, owner: Owner) -> str:
    """A firm counts by its domain, because it bills from one address and thanks from another."""
    email = envelope.sender.email
    if email in owner.addresses:
        return f"note:{envelope.message_id}"  # each stands alone
    if is_public(email):
        return f"sender:{mailbox_of(email)}"
    return f"sender:{organisation_of(email)}"


def senders_with_errands(letters: Iterable[Letter], owner: Owner) -> set[str]:
    """The senders of those letters that have an errand or a receipt."""
    return {sender_of(one.envelope, owner) for one in letters if one.errands or one.receipt}


def first_mails(letters: Iterable[Letter], owner: Owner) -> dict[str, datetime]:
    """When each sender first wrote without wanting anything by a date."""
    first: dict[str, datetime] = {}
    for letter in letters:
        envelope = letter.envelope
        if envelope.is_forged or letter.errands or envelope.sender.email in owner.addresses:
            continue
        sender = sender_of(envelope, owner)
        first[sender] = min(envelope.sent_at, first.get(sender, envelope.sent_at))
    return first
