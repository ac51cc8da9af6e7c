"""A mail after reading: what is kept of it."""

from collections.abc import Mapping
from dataclasses import field
from datetime import date, datetime, time

from hermes_proactive.model.acts import ActKind, Origin
from hermes_proactive.model.due import Due
from hermes_proactive.model.errands import Errand, Receipt
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

# Raise it when the reader has become better, and recent mail will be read again.
READER_VERSION = 2


@frozen
class Act:
    """One thing that a sentence does."""

    kind: ActKind
    quote: str = ""
    due: Due | None = None
    confidence: float = 1.0  # that the rules give it
    to: tuple[str, ...] = ()  # words that may be the name of whom it addresses, the nearest first
    phrasing: float = 0  # the log-odds, by its words alone, that somebody will wait on it
    ends: Due | None = None  # the moment that it asks about, as in "Lunch today?"
    stands_apart: bool = False  # it is an entry of a list, or begins with "also"


@frozen
class Confirmation:
    """A meeting that a mail agrees to, and the sentence that does."""

    at: datetime
    quote: str


@frozen
class Arranging:
    """A mail's part in finding a time to meet, short of naming the agreed time in full."""

    offers: tuple[datetime, ...] = ()  # the times that it proposes
    assents: bool = False  # it says yes
    # What its yes singles out of the times offered: "Thursday is fine", "3pm then".
    day: date | None = None
    clock: time | None = None
    calls_off: bool = False


@frozen
class Agreement:
    """A time at which the owner has agreed by mail to meet somebody."""

    at: datetime
    person: Address
    message_id: str  # of the mail that settled it


@frozen
class Letter:
    """A mail after reading: its headers and the few sentences that beliefs rest on."""

    envelope: Envelope
    origin: Origin = Origin.PERSON
    draft: bool = False
    birthday_wish: str = ""
    meeting: Confirmation | None = None
    arranging: Arranging | None = None
    away_until: date | None = None  # the last day that an out-of-office reply names
    acts: tuple[Act, ...] = ()
    says: bool = False  # it states something, beyond manners, questions and excuses
    encloses: bool = False  # it has an attachment or a link
    length: int = 0  # in sentences, greetings left out
    to_list: bool = False  # it went to a mailing list
    is_reply: bool = False
    is_forward: bool = False
    is_signed: bool = False  # its text ends with the sender's name
    files: tuple[str, ...] = ()  # the names of its first attachments
    fingerprint: tuple[int, ...] = ()  # see `rules/reading/topics.py`
    tone: Mapping[str, int] = field(default_factory=dict)  # how many social or selling words
    first_day: date | None = None  # the nearest day to come that its opening names
    errands: tuple[Errand, ...] = ()  # what an organisation, or the owner's note, wants by a date
    receipt: Receipt | None = None
    reader_version: int = 1


@frozen
class Analysis:
    """What the `analyze` command says of one text."""

    own_text: str
    request: bool
    promise: bool
    due: Due | None
