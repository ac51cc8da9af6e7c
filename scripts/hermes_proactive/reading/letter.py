"""What is kept of a mail. These are stored as JSON, so a new field needs a default."""

from datetime import datetime

from ..records import Due, Envelope, frozen

CONFIDENT = 0.75  # a loop below this is put as a question, and may not interrupt

CLOSING_STEPS = ("answered", "delivered", "declined", "withdrawn", "handed_off", "became_promise")


@frozen
class Act:
	"""One thing that a sentence does. `acts` lists the kinds."""

	kind: str
	quote: str = ""
	due: Due | None = None
	confidence: float = 1.0
	to: tuple[str, ...] = ()  # words that may be the name of whom it addresses, the nearest first


@frozen
class Confirmation:
	at: datetime
	quote: str


@frozen
class Letter:
	"""A mail after reading: its headers and the few sentences that beliefs rest on."""

	envelope: Envelope
	origin: str = "person"  # or bulk, notification, calendar, auto_reply, bounce
	draft: bool = False
	birthday_wish: str = ""
	meeting: Confirmation | None = None
	acts: tuple[Act, ...] = ()
	says: bool = False  # it states something, beyond manners, questions and excuses
	encloses: bool = False  # it has an attachment or a link
	length: int = 0  # in sentences, greetings left out
	to_list: bool = False  # it went to a mailing list


@frozen
class When:
	"""A time in typed text. `text[start:end]` is the phrase, with its preposition."""

	due: Due
	start: int
	end: int


@frozen
class Analysis:
	own_text: str
	request: bool
	promise: bool
	due: Due | None
