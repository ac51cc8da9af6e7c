"""The owner, and the people whom they write to and meet."""

from typing import Literal

from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.model.values import frozen
from hermes_proactive.model.workdays import Workdays


@frozen
class Address:
    """A mail address, with the name that came with it."""

    email: str  # lower case
    name: str = ""


@frozen
class Owner:
    """What reading mail and calendars needs to know about the owner."""

    addresses: frozenset[str]  # lower case, aliases included
    timezone: str
    language: str = ENGLISH
    date_order: Literal["auto", "dmy", "mdy"] = "auto"
    workdays: Workdays = Workdays()


@frozen
class Person:
    """What is known and has been learned about one correspondent."""

    address: Address
    known: bool = False  # the owner has written to them
    sources: tuple[str, ...] = ()  # the sources that showed that
    muted: bool = False
    weight: float = 1.0  # multiplies the score of their items
    odds: float = 1.0  # multiplies the odds that a loop with them is wanted
    usual_days: int | None = None  # working days in which they answer, where learned
    waiting_days: int | None = None  # working days to allow before calling them late
