"""One address for each mailbox, however a mail spells it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.addresses import GMAIL, domain_of, mailbox_of, own_address

Dots = tuple[int, ...]  # where the dots stand in a Gmail address


class DotsByMailbox(Protocol):
    """Remembers how each Gmail address was first spelt, without holding the address."""

    def get(self, key: str) -> Dots | None: ...

    def put(self, key: str, value: Dots) -> None: ...


class DotsInMemory(dict[str, Dots]):
    def put(self, key: str, value: Dots) -> None:
        self[key] = value


class Spellings:
    """Spells addresses without their tags, and a Gmail address as it was first seen.

    `is_on_record` tells the addresses under which something is stored already. They stay.
    """

    def __init__(
        self, owner: Owner, dots: DotsByMailbox, is_on_record: Callable[[str], object]
    ) -> None:
        self._owner = owner
        self._dots = dots
        self._is_on_record = is_on_record

    def of(self, person: Address) -> Address:
        own = own_address(person.email, self._owner)
        if own:
            return person.known_as(own)
        usual = self._usual(person.email)
        if usual == person.email or self._is_on_record(person.email):
            return person
        return person.known_as(usual)

    def in_letter(self, letter: Letter) -> Letter:
        return replace(letter, envelope=with_people(letter.envelope, self.of))

    def _usual(self, email: str) -> str:
        mailbox = mailbox_of(email)
        if domain_of(mailbox) != GMAIL:
            return mailbox
        dots = self._dots.get(mailbox)
        if dots is None:
            name, _, _ = email.replace("+", "@").partition("@")
            dots = tuple(place for place, letter in enumerate(name) if letter == ".")
            self._dots.put(mailbox, dots)
        letters = list(mailbox)
        for place in dots:
            letters.insert(place, ".")
        return "".join(letters)


def with_people(envelope: Envelope, change: Callable[[Address], Address]) -> Envelope:
    """An envelope with a change made to everybody on it."""
    return replace(
        envelope,
        sender=change(envelope.sender),
        to=tuple(map(change, envelope.to)),
        cc=tuple(map(change, envelope.cc)),
        reply_to=tuple(map(change, envelope.reply_to)),
    )
