"""What the use cases need from the outside. `wiring` gives the real ones, `replay` its own."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol, runtime_checkable

from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.values import frozen
from hermes_proactive.model.writes import Proposal, WriteResult

Clock = Callable[[], datetime]  # aware, in UTC


@frozen
class Receipt:
    """How one try at sending a message ended.

    It is `NOT_SENT` only when that is certain, as no other outcome allows another try.
    """

    outcome: Outcome  # SENT, NOT_SENT or UNKNOWN
    reason: str = ""  # an impersonal code
    message_id: str = ""  # the platform's


class Channel(Protocol):
    """The owner's private chat."""

    def send(self, text: str) -> Receipt:
        """Try once. Never raises."""


class Model(Protocol):
    """A language model, which only ever drafts wording."""

    def complete(self, prompt: str) -> str | None:
        """Text in, text out, with no tools and no memory. None after a failure or a time-out."""


class Writer(Protocol):
    """Makes approved writes at one provider. Only the executor has one."""

    def perform(self, proposal: Proposal) -> WriteResult:
        """Try once, with a single request that changes anything."""

    def happened(self, proposal: Proposal) -> bool:
        """Look for a write whose answer was lost. It only reads, and False proves nothing."""


@runtime_checkable
class Filer(Protocol):
    """A writer whose provider may keep no copy of what it sends. Both calls may be repeated."""

    def file_copy(self, proposal: Proposal) -> None:
        """Put a sent reply in the Sent folder, unless it is there. Raises `Problem`."""

    def remove_double(self, proposal: Proposal) -> None:
        """Take that copy out again if the provider has since filed its own."""


class Secrets(Protocol):
    """Small named values of one profile, kept outside it.

    Each method raises `Problem` when their place cannot be reached.
    """

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...

    def delete(self, name: str) -> None: ...
