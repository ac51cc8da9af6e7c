"""What the use cases need from the outside. `wiring` gives the real ones, `replay` its own."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, Protocol

from hermes_proactive.model.values import frozen

Clock = Callable[[], datetime]  # aware, in UTC


@frozen
class Receipt:
    """`not_sent` only when that is certain: it is the one outcome that allows another try."""

    outcome: Literal["sent", "not_sent", "unknown"]
    reason: str = ""  # an impersonal code
    message_id: str = ""  # the platform's


class Channel(Protocol):
    def send(self, text: str) -> Receipt:
        """Try once. Never raises."""


class Model(Protocol):
    def complete(self, prompt: str) -> str | None:
        """Text in, text out, with no tools and no memory. None after a failure or a time-out."""


class Secrets(Protocol):
    """Small named values of one profile, kept outside it. Raises `Problem` when the place cannot be reached."""

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...

    def delete(self, name: str) -> None: ...
