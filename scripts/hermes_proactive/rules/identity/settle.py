"""Settle who sent a mail and to whom, before its words are read."""

from dataclasses import replace

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Filed, Mail, Trust
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.addresses import own_address
from hermes_proactive.rules.identity import delivery, relays
from hermes_proactive.rules.identity.authentication import trust_of
from hermes_proactive.rules.identity.names import given_name_first
from hermes_proactive.rules.identity.spellings import with_people

# Of two copies of a mail, the later replaces the earlier only if it ranks higher.
_RANK = {Trust.FORGED: 0, Trust.UNCHECKED: 1, Trust.VERIFIED: 1, Trust.SENT: 2}


def identified(mail: Mail, owner: Owner) -> Mail:
    """A mail from its real writer, with its trust, and the owner under their own address."""
    is_own = own_address(mail.envelope.sender.email, owner) is not None
    if mail.filed == Filed.SENT and is_own:
        mail = replace(mail, envelope=replace(mail.envelope, trust=Trust.SENT))
    else:
        mail = replace(mail, envelope=replace(mail.envelope, trust=trust_of(mail, owner)))
        mail = relays.unwrapped(mail, owner)
    aliases = delivery.aliases_among_recipients(mail, owner)

    def settled(person: Address) -> Address:
        if "," in person.name:
            person = replace(person, name=given_name_first(person.name))
        if person.email in aliases:
            return person.known_as(min(owner.addresses, default=person.email))
        return person.known_as(own_address(person.email, owner) or person.email)

    return replace(mail, envelope=with_people(mail.envelope, settled))


def as_far_as_believed(letter: Letter, owner: Owner) -> Letter:
    """A forged letter teaches nothing, and one in the owner's name is kept no more than spam."""
    if not letter.envelope.is_forged:
        return letter
    if letter.envelope.sender.email in owner.addresses:
        return Letter(envelope=letter.envelope, origin=Origin.BULK)
    return replace(letter, birthday_wish="", meeting=None)


def is_better_copy(letter: Letter, other: Letter) -> bool:
    """Whether a letter should replace another that has its Message-ID."""
    standing = (_RANK[letter.envelope.trust], letter.reader_version)
    return standing > (_RANK[other.envelope.trust], other.reader_version)
