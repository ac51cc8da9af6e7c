"""What an address shows about a person's place in the owner's world."""

from functools import cache

from hermes_proactive.model.languages import read_table
from hermes_proactive.model.people import Owner
from hermes_proactive.model.shipped import TEMPLATES

DOMAINS = TEMPLATES / "domains.toml"
GMAIL = "gmail.com"

_GMAIL_DOMAINS = (GMAIL, "googlemail.com")
_COUNTRY_CODE_LENGTH = 2
# Relays give each correspondent a tag on one such mailbox: "ra+kq81zt@relay.example".
_RELAY_MAILBOXES = ("ra", "reply")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(read_table(DOMAINS)[name])


def domain_of(email: str) -> str:
    return email.rpartition("@")[2]


def organisation_of(email_or_host: str) -> str:
    """The domain that somebody registered: "example.co.uk" for "a@mail.example.co.uk"."""
    labels = domain_of(email_or_host).strip(".").split(".")
    is_national = len(labels) > 1 and len(labels[-1]) == _COUNTRY_CODE_LENGTH
    if is_national and labels[-2] in _listed("second_levels"):
        return ".".join(labels[-3:])
    return ".".join(labels[-2:])


def is_relay_service(email: str) -> bool:
    return organisation_of(email) in _listed("relays")


def is_public(email: str) -> bool:
    """Whether anybody can have an address at this one's domain."""
    organisation = organisation_of(email)
    name, _, _ = organisation.partition(".")
    if name in _listed("public_in_every_country"):
        return True
    return organisation in _listed("public") or is_relay_service(email)


def is_colleague(email: str, owner: Owner) -> bool:
    """Whether an address is at one of the owner's own domains."""
    domain = domain_of(email)
    return any(domain_of(own) == domain for own in owner.addresses) and not is_public(email)


def without_tag(email: str) -> str:
    """An address without the "+shop" that its holder added. A relay's tag names a person."""
    mailbox, _, domain = email.rpartition("@")
    name, _, tag = mailbox.partition("+")
    if not name or name in _RELAY_MAILBOXES or "=" in tag:
        return email
    return f"{name}@{domain}"


def mailbox_of(email: str) -> str:
    """What every spelling of an address has in common. Only Gmail ignores dots."""
    untagged = without_tag(email)
    name, _, domain = untagged.rpartition("@")
    if domain in _GMAIL_DOMAINS:
        return f"{name.replace('.', '')}@{GMAIL}"
    return untagged


def own_address(email: str, owner: Owner) -> str | None:
    """The owner's address of which this one is a spelling, if any."""
    if email in owner.addresses:
        return email
    mailbox = mailbox_of(email)
    return min((own for own in owner.addresses if mailbox_of(own) == mailbox), default=None)
