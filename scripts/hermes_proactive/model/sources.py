"""The interface between a mailbox or calendar and `sync`."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import field
from datetime import datetime
from typing import Any, Literal

from hermes_proactive.model.events import Event
from hermes_proactive.model.mail import Mail
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

# Where a source left off. It is JSON, is stored encrypted, and is empty on the first pull.
Cursor = Mapping[str, Any]

# The entry in which a source may note a refused login: the hours to wait, and since when.
# Connecting again resets it.
REFUSED_LOGIN = "refused"
# The entry in which a mailbox lists the addresses that it may send from, if it knows them.
SEND_AS = "send_as"


def opaque(*parts: str) -> str:
    """A stable ref or key that reveals no path, address or title, as refs are not encrypted."""
    joined = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.sha256(joined).hexdigest()[:24]


@frozen
class Arrival:
    """A mail that a source has read."""

    ref: str  # unique within the source
    mail: Mail
    link: str = ""  # built by our own code, never taken from the mail
    handle: Mapping[str, str] = field(default_factory=dict)  # what a writer needs to reply


@frozen
class Unreadable:
    """A mail, event or file that a source could not read."""

    ref: str
    name: str  # the file, or the place in it
    reason: str


@frozen
class Batch:
    """Changes that are committed in one transaction together with `cursor`.

    Giving any of them twice is harmless.
    """

    cursor: Cursor
    mails: tuple[Arrival, ...] = ()
    events: Mapping[str, Event] = field(default_factory=dict)  # by ref; new or changed
    gone: tuple[str, ...] = ()  # refs that were deleted, trashed or marked as spam
    skipped: tuple[str, ...] = ()  # refs left unread on purpose; they count as known
    unreadable: tuple[Unreadable, ...] = ()  # these count as known too, until given again or gone
    correspondents: tuple[Address, ...] = ()  # people the owner wrote to, in mail that is not read
    aliases: tuple[str, ...] = ()  # further addresses of the owner
    # Where a mailbox is read newest first: all that it has received since then has now been given.
    whole_since: datetime | None = None


@frozen
class Pull:
    """What a source is told before it reads."""

    cursor: Cursor
    now: datetime
    # Every ref committed so far. Its cost grows with the mailbox, so an idle pull never calls it.
    known: Callable[[], set[str]]


@frozen
class Source:
    """One mailbox or calendar.

    `pull` yields what changed since the cursor, in batches of a few seconds' work at most. The
    caller may stop after any batch and resume from its cursor. Only a pass that runs to the end
    makes the source fresh. One that cannot get there raises `SourceProblem`. It runs in a thread
    of its own, perhaps beside other sources, and the caller sets its deadline.

    After a reset of its cursor, a mailbox gives again the recent mail that `known` lacks, and
    reports as gone only what has left it.
    """

    key: str  # stable and opaque; made from the account and the place
    account: str  # the owner's address that it belongs to
    medium: Literal["mail", "calendar"]
    label: str  # what a notice calls it
    pull: Callable[[Pull], Iterator[Batch]]
    write_command: str = ""  # what the owner would run to allow writes, if anything would
    in_memory: bool = False  # it cannot keep anybody waiting, so it needs no thread
