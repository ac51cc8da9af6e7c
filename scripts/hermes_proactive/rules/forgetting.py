"""Who is meant by a name, and which values mention them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace

from pydantic import BaseModel

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Address

# Whether a text names someone. Texts are given in lower case.
Names = Callable[[str], bool]

# A mention does not begin inside a word or an address: "su.priya@example.org" is someone other
# than "priya@example.org". Letters of other scripts do not count, since those use no spaces.
MENTION_START = r"(?<![a-z0-9])(?<![a-z0-9][._+-])"
# Nor does it end inside a word: "tom beckers" is not "tom becker".
MENTION_END = r"(?![a-z0-9])"

# From here on Unicode holds the scripts of East Asia, in which a full name has no space.
_FIRST_EAST_ASIAN = chr(0x2E80)


def _leaves(value: object) -> Iterator[str | Address]:
    """Every text and every address in a stored value, however deep it lies."""
    if isinstance(value, str | Address):
        yield value
    elif isinstance(value, Mapping):
        yield from _leaves(list(value.items()))
    elif isinstance(value, tuple | list | set | frozenset):
        for member in value:
            yield from _leaves(member)
    elif isinstance(value, BaseModel):
        yield from _leaves(list(vars(value).values()))
    elif is_dataclass(value):
        for field in fields(value):
            yield from _leaves(getattr(value, field.name))


def addresses_in(value: object) -> Iterator[Address]:
    """Every address in a stored value, with its name, in lower case."""
    for leaf in _leaves(value):
        if isinstance(leaf, Address):
            yield Address(email=leaf.email.lower(), name=leaf.name.lower())


def mentions(value: object, names: Names) -> bool:
    """Whether any text in a stored value names someone."""
    texts = []
    for leaf in _leaves(value):
        if isinstance(leaf, Address):
            texts.append(leaf.email)
            texts.append(leaf.name)
        else:
            texts.append(leaf.replace("\n", " "))  # a name may be wrapped
    return names("\n".join(texts).lower())


def naming_any(terms: Sequence[str]) -> Names:
    """A test for these addresses and full names."""
    alternatives = "|".join(re.escape(term) for term in terms)
    pattern = re.compile(f"{MENTION_START}(?:{alternatives}){MENTION_END}")

    def names(text: str) -> bool:
        return pattern.search(text) is not None

    return names


def terms_for(who: str, known: Collection[Address], own_emails: Collection[str]) -> list[str]:
    """The addresses, then the full names, of the person whom the owner has typed.

    `known` holds everyone in the store, in lower case. The owner cannot be forgotten.
    """
    who = " ".join(who.lower().split())
    own_names = {person.name for person in known if person.email in own_emails}
    if who in own_emails or who in own_names:
        raise Problem("forget_owner")

    others = [person for person in known if person.email not in own_emails]
    emails = _emails_of(who, others)
    full_names = set()
    for person in others:
        if person.email in emails and _is_full_name(person.name):
            full_names.add(person.name)
    full_names -= own_names

    # One person may write from several addresses.
    emails |= {person.email for person in others if person.name in full_names}
    return sorted(emails) + sorted(full_names)


def _emails_of(who: str, people: Collection[Address]) -> set[str]:
    """The addresses that an address, a name, or a word of just one person's name stands for."""
    exact = {person.email for person in people if who in (person.email, person.name)}
    if "@" in who:
        return exact | {who}
    if exact:
        return exact

    partial = [person for person in people if who in person.name.split()]
    if not partial:
        raise Problem("forget_whom", who=who)
    emails = {person.email for person in partial}
    names = {person.name for person in partial}
    if len(names) > 1:
        raise Problem("forget_whom-several", who=who, addresses=", ".join(sorted(emails)))
    return emails


def _is_full_name(name: str) -> bool:
    """A given name alone belongs to too many people to be searched for."""
    if "@" in name:
        return False
    if len(name.split()) > 1:
        return True
    return len(name) > 1 and name[0] >= _FIRST_EAST_ASIAN


def people_without(people: Sequence[Address], names: Names) -> tuple[Address, ...]:
    return tuple(person for person in people if not mentions(person, names))


def letter_without(letter: Letter, names: Names) -> Letter | None:
    """A letter without them among its recipients. None if it is from, only to, or about them."""
    before = letter.envelope
    envelope = replace(
        before,
        to=people_without(before.to, names),
        cc=people_without(before.cc, names),
        reply_to=people_without(before.reply_to, names),
    )
    if before.to and not envelope.to:
        return None
    letter = replace(letter, envelope=envelope)
    if mentions(letter, names):
        return None
    return letter


def event_without(event: Event, names: Names) -> Event | None:
    """An event without them among its guests. None if it is theirs, or about them."""
    event = replace(event, guests=people_without(event.guests, names))
    if mentions(event, names):
        return None
    return event
