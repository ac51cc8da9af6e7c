"""A mail after reading: what is kept of it."""

from datetime import datetime

from hermes_proactive.model.acts import ActKind, Origin
from hermes_proactive.model.due import Due
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.values import frozen


@frozen
class Act:
    """One thing that a sentence does."""

    kind: ActKind
    quote: str = ""
    due: Due | None = None
    confidence: float = 1.0
    to: tuple[str, ...] = ()  # words that may be the name of whom it addresses, the nearest first


@frozen
class Confirmation:
    """A meeting that a mail agrees to, and the sentence that does."""

    at: datetime
    quote: str


@frozen
class Letter:
    """A mail after reading: its headers and the few sentences that beliefs rest on."""

    envelope: Envelope
    origin: Origin = Origin.PERSON
    draft: bool = False
    birthday_wish: str = ""
    meeting: Confirmation | None = None
    acts: tuple[Act, ...] = ()
    says: bool = False  # it states something, beyond manners, questions and excuses
    encloses: bool = False  # it has an attachment or a link
    length: int = 0  # in sentences, greetings left out
    to_list: bool = False  # it went to a mailing list


@frozen
class Analysis:
    """What the `analyze` command says of one text."""

    own_text: str
    request: bool
    promise: bool
    due: Due | None
