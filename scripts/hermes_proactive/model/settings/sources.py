"""Which mailboxes and calendars are read."""

from hashlib import sha256
from typing import Annotated, Literal

from pydantic import Field

from hermes_proactive.model.settings.types import Email, Section


def _secret_name(prefix: str, identity: str) -> str:
    """The name under which a source's secret is kept. It gives no address away."""
    digest = sha256(identity.encode()).hexdigest()
    return f"{prefix}-{digest[:16]}"


class GoogleCalendar(Section):
    """One calendar of a Google account."""

    id: Annotated[str, Field(min_length=1)]
    """Google's id for it."""
    name: str = ""
    """What notices call it."""
    shared: bool = False
    """Somebody else's: only its birthdays and anniversaries count, and it makes no clash."""


class GoogleSource(Section):
    """Gmail and the calendars of one Google account."""

    type: Literal["google"]
    """Made by `connect google`."""
    account: Email
    """The account's address."""
    mail: bool = True
    """Whether Gmail is read; false when you did not grant it."""
    calendars: tuple[GoogleCalendar, ...] = ()
    """The calendars that are read."""
    write_scopes: tuple[str, ...] = ()
    """A record of what `connect google --write` was granted. Editing it grants nothing."""
    grant: str = ""
    """Changes at each such login."""


class ImapSource(Section):
    """A mailbox on an IMAP server."""

    type: Literal["imap"]
    """Made by `connect imap`."""
    account: Email
    """The account's address."""
    host: Annotated[str, Field(pattern=r"^[\w.:-]+$")]
    """The server. Another one needs the password again."""
    port: Annotated[int, Field(ge=1, le=65535)] = 993
    """Its port."""
    starttls: bool = False
    """Whether TLS begins with STARTTLS."""
    user: str = ""
    """The login name, if it is not the address."""
    ca_file: str = ""
    """A PEM certificate to trust instead of the usual ones."""

    @property
    def secret_name(self) -> str:
        return _secret_name("imap", f"{self.account} {self.host}")


class CalendarUrlSource(Section):
    """A calendar feed. Its address is a secret, and so is kept with the keys."""

    type: Literal["calendar_url"]
    """Made by `connect calendar`."""
    name: str
    """What you call it."""
    account: Email | None = None
    """Which of `me` it belongs to; the first by default."""

    @property
    def secret_name(self) -> str:
        return _secret_name("calendar", self.name)


class FileSource(Section):
    """Mail or a calendar in files on this machine."""

    type: Literal["mail", "calendar"]
    """`mail` for an mbox, a Maildir, an .eml file or a folder of these; `calendar` for an
    .ics file or folder."""
    path: Annotated[str, Field(min_length=1)]
    """Where it is; `~` is the home folder."""
    account: Email | None = None
    """Which of `me` it belongs to; the first by default."""


SourceSettings = Annotated[
    FileSource | GoogleSource | ImapSource | CalendarUrlSource, Field(discriminator="type")
]
