"""The writer behind a group, a forwarder or an alias relay that has rewritten a mail's From."""

from dataclasses import replace
from email.utils import parseaddr

from hermes_proactive.model.mail import Mail, Trust
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.addresses import (
    domain_of,
    is_colleague,
    is_public,
    is_relay_service,
    organisation_of,
)
from hermes_proactive.rules.identity.authentication import providers_checks
from hermes_proactive.rules.reading.patterns import lazy

_MAX_NAME = 200
# The headers by which alias relays mark what they pass on.
ALIAS_RELAY_HEADERS = (
    "x-simplelogin-type",
    "x-simplelogin-envelope-to",
    "x-anonaddy-original-sender",
    "x-anonaddy-original-to",
    "duck-original-from",
    "x-icloud-hme",
)
# The headers in which groups and forwarders keep the From that they replaced.
_ORIGINAL_FROM_HEADERS = (
    "x-original-from",
    "x-google-original-from",
    "original-from",
    "x-original-sender",
)

_VIA = lazy(r"(?i) [(\[]?via .*")  # "'Tom Becker' via Works", "Tom Becker (via Works)"
# "Tom Becker - tom at example.com", "Tom Becker 'tom(a)example.com'"
_SPELT_ADDRESS = lazy(r"(?: - | ['(])[\w.+-]+(?: at |\(a\)|@)[\w.-]+['\)]?$")


def unwrapped(mail: Mail, owner: Owner) -> Mail:
    """A mail as its writer sent it, as far as the headers show that."""
    if any(name in mail.headers for name in ALIAS_RELAY_HEADERS):
        return _without_alias_relay(mail)
    writer = _writer(mail)
    if writer is None:
        return mail

    envelope = mail.envelope
    if _relay_is_believed(mail, writer, owner):
        return replace(mail, envelope=replace(envelope, sender=writer))
    if "list-id" in mail.headers:  # it stays the list's own, and so can still answer something
        return mail
    return replace(mail, envelope=replace(envelope, sender=writer, trust=Trust.FORGED))


def _without_alias_relay(mail: Mail) -> Mail:
    """The owner answers through the relay, so the address that it gives a person is theirs."""
    envelope = mail.envelope
    sender = envelope.sender
    alias, _, domain = sender.email.partition("@")
    for answered in envelope.reply_to[:1]:  # "alias+tom=example.com@relay.example"
        if answered.email.startswith(f"{alias}+") and domain_of(answered.email) == domain:
            sender = replace(sender, email=answered.email)
    sender = replace(sender, name=_SPELT_ADDRESS.sub("", sender.name[:_MAX_NAME]))

    headers = dict(mail.headers)
    if "x-simplelogin-original-list-unsubscribe" not in headers:
        headers.pop("list-unsubscribe", None)  # the relay's own, which switches the alias off
    return replace(mail, envelope=replace(envelope, sender=sender), headers=headers)


def _writer(mail: Mail) -> Address | None:
    """Who wrote a mail whose From was rewritten. None if it was not."""
    envelope = mail.envelope
    shown = envelope.sender
    name = _VIA.sub("", shown.name[:_MAX_NAME]).strip("'\" ")
    for header in _ORIGINAL_FROM_HEADERS:
        _, email = parseaddr(mail.headers.get(header, "")[: 2 * _MAX_NAME].lower())
        if "@" in email and email != shown.email:
            return Address(email, name)

    # Mailman and its like keep the writer only in Reply-To.
    if "list-id" in mail.headers and _VIA.search(shown.name[:_MAX_NAME]):
        for person in envelope.reply_to:
            if person.email != shown.email:
                return Address(person.email, name)
    return None


def _relay_is_believed(mail: Mail, writer: Address, owner: Owner) -> bool:
    """Anybody can claim to pass on somebody's mail. Where none is checked, nor is the From."""
    relay = mail.envelope.sender.email
    if not providers_checks(mail, owner) or is_relay_service(relay) or is_colleague(relay, owner):
        return True
    return organisation_of(relay) == organisation_of(writer.email) and not is_public(relay)
