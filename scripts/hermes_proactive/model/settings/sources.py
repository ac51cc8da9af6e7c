"""Which mailboxes and calendars are read."""

from hashlib import sha256
from typing import Annotated, Literal
from urllib.parse import urlsplit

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


class MailServer(Section):
    """What the mailboxes that are reached over IMAP and SMTP have in common."""

    type: str
    account: Email
    """The account's address."""
    host: Annotated[str, Field(pattern=r"^[\w.:-]+$")]
    """The server. Another one needs the login again."""
    port: Annotated[int, Field(ge=1, le=65535)] = 993
    """Its port."""
    starttls: bool = False
    """Whether TLS begins with STARTTLS."""
    user: str = ""
    """The login name, if it is not the address."""
    ca_file: str = ""
    """A PEM certificate to trust instead of the usual ones."""
    smtp_host: Annotated[str, Field(pattern=r"^[\w.:-]*$")] = ""
    """The server that sends replies. Without one they are saved as drafts. Another one needs
    `--write` again."""
    smtp_port: Annotated[int, Field(ge=1, le=65535)] = 465
    """Its port."""
    smtp_starttls: bool = False
    """Whether its TLS begins with STARTTLS."""
    grant: str = ""
    """Changes at each `--write`. Editing it grants nothing."""

    @property
    def secret_name(self) -> str:
        return _secret_name(self.type, f"{self.account} {self.host}")

    @property
    def write_secret_name(self) -> str:
        """Holds a copy of `grant`, which so counts only for the servers that it was given for."""
        return _secret_name(f"{self.type}-write", f"{self.account} {self.host} {self.smtp_host}")


class ImapSource(MailServer):
    """A mailbox on an IMAP server, with a password."""

    type: Literal["imap"]
    """Made by `connect imap`."""


class OutlookSource(MailServer):
    """A mailbox at Outlook.com or Microsoft 365."""

    type: Literal["outlook"]
    """Made by `connect outlook`."""
    client_id: Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
    """The Application (client) ID of your app registration."""
    authority: Annotated[str, Field(pattern=r"^https://[\w.:-]+/[\w.-]+$")]
    """Where you sign in, with the tenant at its end. Another one needs the login again."""

    @property
    def secret_name(self) -> str:
        return _secret_name(self.type, f"{self.account} {self.host} {self.authority}")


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


class CaldavCalendar(Section):
    """One calendar on a CalDAV server."""

    id: Annotated[str, Field(pattern=r"^https?://")]
    """Its address."""
    name: str
    """What notices and previews call it."""
    shared: bool = False
    """Somebody else's, or read-only: only its birthdays and anniversaries count."""


class CaldavSource(Section):
    """The calendars of one account on a CalDAV server."""

    type: Literal["caldav"]
    """Made by `connect caldav`."""
    name: Annotated[str, Field(min_length=1)]
    """What you call it."""
    account: Email
    """Which of `me` it belongs to."""
    url: Annotated[str, Field(pattern=r"^https?://")]
    """Where its calendars were looked for."""
    user: str = ""
    """The login name, if it is not the address."""
    ca_file: str = ""
    """A PEM certificate to trust instead of the usual ones."""
    calendars: tuple[CaldavCalendar, ...] = ()
    """The calendars that are read, each with `id`, `name` and `shared`. `book` uses the first of
    your own. One on another server needs the password again."""
    aliases: tuple[str, ...] = ()
    """The addresses under which the server knows you."""
    schedules: bool = False
    """Whether the server tells guests and organisers of a change."""
    grant: str = ""
    """Changes at each `connect caldav --write`. Editing it grants nothing."""

    @property
    def secret_name(self) -> str:
        return _secret_name("caldav", self._login)

    @property
    def write_secret_name(self) -> str:
        return _secret_name("caldav-write", self._login)

    @property
    def _login(self) -> str:
        """All that its password is for, so that no edit sends the password elsewhere."""
        urls = [self.url, *(calendar.id for calendar in self.calendars)]
        hosts = sorted({urlsplit(url).netloc for url in urls})
        return " ".join([self.name, self.user or self.account, *hosts])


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
    FileSource | GoogleSource | ImapSource | OutlookSource | CaldavSource | CalendarUrlSource,
    Field(discriminator="type"),
]
