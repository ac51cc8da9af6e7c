"""The owner, and the people whom they write to and meet."""

from collections.abc import Iterable
from dataclasses import field, replace
from datetime import date
from typing import Literal

from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.model.values import frozen
from hermes_proactive.model.workdays import Workdays


@frozen
class Address:
    """A mail address, with the name that came with it."""

    email: str  # lower case
    name: str = ""
    # What the mail said, where that was another form of `email`: "dana+shop@example.com".
    written: str = field(default="", compare=False)

    def known_as(self, email: str) -> "Address":
        """The same person under their usual address."""
        if email == self.email:
            return self
        return replace(self, email=email, written=self.written or self.email)

    def as_written(self) -> "Address":
        """The exact address, which a reply must use."""
        return Address(self.written or self.email, self.name)


@frozen
class Owner:
    """What reading mail and calendars needs to know about the owner."""

    addresses: frozenset[str]  # lower case, aliases included
    timezone: str
    language: str = ENGLISH
    date_order: Literal["auto", "dmy", "mdy"] = "auto"
    workdays: Workdays = Workdays()

    def with_aliases(self, aliases: Iterable[str]) -> "Owner":
        return replace(self, addresses=self.addresses.union(map(str.lower, aliases)))


@frozen
class Person:
    """What is known and has been learned about one correspondent."""

    address: Address
    known: bool = False  # the owner has written to them, or they are a colleague
    only_colleague: bool = False  # they are known, though the owner has not written to them
    sources: tuple[str, ...] = ()  # the sources that showed that
    muted: bool = False
    named_priority: bool = False  # the `priority` setting has them
    kept_priority: bool = False  # the owner kept the claim that they are a priority
    weight: float = 1.0  # multiplies the score of their items
    odds: float = 1.0  # multiplies the odds that a loop with them is wanted
    away_until: date | None = None  # the last day that their out-of-office reply names
    usual_days: int | None = None  # working days in which they answer, where learned
    waiting_days: int | None = None  # working days to allow before calling them late

    @property
    def is_priority(self) -> bool:
        return self.named_priority or self.kept_priority

    @property
    def was_written_to(self) -> bool:
        return self.known and not self.only_colleague
