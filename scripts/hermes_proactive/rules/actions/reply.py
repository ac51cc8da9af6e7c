"""Plan a reply. Its recipients, thread and account come from the headers, never from a model."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.observations import Copy, StoredLetter
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.writes import Grants, Refusal, Write, WriteVerb
from hermes_proactive.rules.actions.showable import LONGEST_LINE, safe_address, safe_line

MOST_REFERENCES = 20

# What to suggest for an item that has no mail to reply to. For any other kind it is `book`.
_VERB_INSTEAD = {Kind.CONFLICT: Verb.MOVE, Kind.INVITE: Verb.ACCEPT}

# These are safe in a header as they stand.
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^{|}~-]+@[\w.-]+", re.ASCII)  # o'neil+x@example.org
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")  # printable ASCII in one pair of angle brackets
_SPACE_OR_CONTROL = re.compile(r"[ \x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


@frozen
class Replier:
    """The owner, as the one who replies."""

    addresses: Set[str]
    recent_senders: Sequence[Address]  # newest first; the owner's display name is found here
    grants: Grants
    send_as: Mapping[str, Set[str]]  # by the source's key, the addresses that it may send from
    sends: bool  # if not, a reply is saved as a draft

    def address(self, email: str) -> Address:
        """One of the owner's addresses, with the name under which it last wrote."""
        for sender in self.recent_senders:
            if sender.email == email:
                return safe_address(sender)
        return Address(email)


def plan_reply(item: Item, thread: Sequence[StoredLetter], replier: Replier, body: str) -> Write:
    """Reply to everyone on the last mail in which the item's person took part."""
    answered = _mail_to_answer(item, thread, replier.addresses)
    mail = answered.letter.envelope
    to, cc = _recipients(mail, replier.addresses)
    if not to or not all(_ADDRESS.fullmatch(person.email) for person in to + cc):
        raise Refusal("unshowable")

    used = _own_addresses_on(mail, replier.addresses)
    copy = max(
        answered.copies, key=lambda copy: (copy.source in replier.grants, copy.account in used)
    )
    grant = replier.grants.get(copy.source)
    verb = WriteVerb.SAVE
    if replier.sends and (grant is None or grant.sends):
        verb = WriteVerb.SEND
    subject = _reply_subject(mail.subject)
    return Write(
        verb=verb,
        account=copy.account,
        source=copy.source,
        handle=copy.handle,
        title=safe_line(subject),
        subject=subject,
        sender=replier.address(_sender(used, copy, replier)),
        to=to,
        cc=cc,
        body=body,
        parents=_references(mail),
        thread=message_ids(thread),
    )


def _reply_subject(subject: str) -> str:
    """The mail's own subject, on one line. Gmail takes any other for a new conversation."""
    line = _SPACE_OR_CONTROL.sub(" ", subject[:LONGEST_LINE]).strip()
    if line.lower().startswith("re:"):
        return line
    return f"Re: {line}".strip()


def _own_addresses_on(mail: Envelope, own: Set[str]) -> list[str]:
    """The address from which the owner wrote a mail, or those at which it reached them.

    Each is followed by its plain form, as few providers send from one with a +tag.
    """
    people = mail.to + mail.cc
    if mail.sender.email in own:
        people = (mail.sender,)
    addresses = []
    for person in people:
        if person.email in own:
            addresses += [person.as_written().email, person.email]
    return addresses


def _sender(used: Sequence[str], copy: Copy, replier: Replier) -> str:
    """The address by which the others know the owner, if this account may send from it."""
    for address in used:
        may_send = address == copy.account or address in replier.send_as.get(copy.source, ())
        if may_send and _ADDRESS.fullmatch(address):
            return address
    return copy.account


def message_ids(thread: Sequence[StoredLetter]) -> tuple[str, ...]:
    """The Message-ID of every mail in a thread."""
    return tuple(stored.letter.envelope.message_id for stored in thread)


def _mail_to_answer(item: Item, thread: Sequence[StoredLetter], own: Set[str]) -> StoredLetter:
    """The last mail with the item's person on it, or else the last that any person wrote."""
    written = [
        stored for stored in thread if stored.copies and stored.letter.origin == Origin.PERSON
    ]
    if not item.forged:  # or a forger could join the thread, and choose who gets the reply
        written = [stored for stored in written if not stored.letter.envelope.is_forged]
    if not written or item.person is None:
        raise Refusal("unfit", verb=_VERB_INSTEAD.get(item.kind, Verb.BOOK))
    for stored in reversed(written):
        mail = stored.letter.envelope
        if item.person.email in _others([mail.sender, *mail.to, *mail.cc], own):
            return stored
    return written[-1]


def _recipients(mail: Envelope, own: Set[str]) -> tuple[tuple[Address, ...], tuple[Address, ...]]:
    """To and Cc of a reply to all. One to the owner's own mail goes to that mail's recipients."""
    if mail.sender.email in own:
        to = _others(mail.to, own) or _others(mail.cc, own)
    else:
        to = _others(mail.reply_to, own) or _others([mail.sender], own)
    everyone = _others(mail.to + mail.cc, own)
    cc = [person for email, person in everyone.items() if email not in to]
    return tuple(to.values()), tuple(cc)


def _others(people: Iterable[Address], own: Set[str]) -> dict[str, Address]:
    """Everyone but the owner, once, by address, and each spelt as in the mail."""
    others = [person for person in people if person.email not in own]
    return {person.email: safe_address(person.as_written()) for person in others}


def _references(mail: Envelope) -> tuple[str, ...]:
    newest = [*mail.parents, mail.message_id][-MOST_REFERENCES:]
    return tuple(message_id for message_id in newest if _MESSAGE_ID.fullmatch(message_id))
