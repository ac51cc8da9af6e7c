"""What the sources showed, as the store keeps it. A new field needs a default."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from typing import Any

from hermes_proactive.model.events import Event
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.values import frozen


@frozen
class Copy:
    """Where one source holds a letter."""

    source: str
    ref: str
    account: str
    link: str = ""
    handle: Mapping[str, str] = field(default_factory=dict)


@frozen
class StoredLetter:
    """A letter and its copies. It outlives them: a deleted answer has still been given."""

    letter: Letter
    copies: tuple[Copy, ...]


@frozen
class Booking:
    """An event as one calendar holds it."""

    source: str
    ref: str
    account: str
    event: Event


@frozen
class Coverage:
    """The part of a mailbox that is known in full while its older mail is still being read."""

    since: datetime
    until: datetime


@frozen
class Health:
    """How far a source has been read, and how the last tries went."""

    key: str
    first_at: datetime
    cursor: Mapping[str, Any] = field(default_factory=dict)
    tried_at: datetime | None = None
    read_at: datetime | None = None  # the last complete pass
    complete: bool = False  # whether the last try was one
    has_more: bool = False  # the last try ended only because its time was up
    coverage: Coverage | None = None
    failing_since: datetime | None = None
    failed_seconds: float = 0  # while we were running
    retry_at: datetime | None = None
    code: str = ""
    cause: str = ""
    fix: str = ""
    needs_login: bool = False


@frozen
class Rereading:
    """How far one mailbox's recent mail has been read again, since the reader last changed."""

    version: int  # of the reader
    old_until: datetime | None = None  # an older reader had read the mail up to this moment
    before: datetime | None = None  # the next slice ends here; None when there is no next
    refs: tuple[str, ...] = ()  # the slice under way
