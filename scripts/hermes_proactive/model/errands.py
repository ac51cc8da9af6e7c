"""What an organisation, a group letter or the owner's own note wants done by a date."""

from enum import StrEnum, auto

from hermes_proactive.model.due import Due
from hermes_proactive.model.values import frozen


class Matter(StrEnum):
    """What is to be done. The values are stored, and name its phrase and its word lists.

    Of two that one sentence shows, the earlier here is meant.
    """

    TRIAL = auto()  # decide, before a trial turns into a subscription
    ACCEPT = auto()  # a changed flight or booking
    RENEWS = auto()  # decide, before it renews by itself
    RENEW = auto()
    SIGN = auto()
    RETURN = auto()  # a form, or something borrowed
    PAY = auto()
    CONFIRM = auto()
    NOTE = auto()  # whatever the owner wrote to themselves


@frozen
class Errand:
    """One thing to be done by a date. None of an organisation's words are kept."""

    matter: Matter
    due: Due
    amount: str = ""  # a currency and a number: "EUR 212.40"
    note: str = ""  # the owner's own sentence


@frozen
class Receipt:
    """A mail's word that some matters are dealt with."""

    matters: tuple[Matter, ...]
    amounts: tuple[str, ...] = ()  # all that it names
