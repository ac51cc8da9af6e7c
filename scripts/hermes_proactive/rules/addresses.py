"""What an address shows about a person's place in the owner's world."""

from hermes_proactive.model.people import Owner

# Anybody can have an address here, so sharing one of these domains means nothing.
_PUBLIC_PROVIDERS = frozenset({"aol.com", "gmail.com", "hotmail.com", "icloud.com", "yahoo.com"})


def domain_of(email: str) -> str:
    return email.rpartition("@")[2]


def is_colleague(email: str, owner: Owner) -> bool:
    """Whether an address is at one of the owner's own domains."""
    domain = domain_of(email)
    if domain in _PUBLIC_PROVIDERS:
        return False
    return any(domain_of(own) == domain for own in owner.addresses)
