"""A login at Google, and where it is kept. Reading and writing each have their own."""

from __future__ import annotations

import json
from dataclasses import asdict, field, replace
from typing import TYPE_CHECKING

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.sources import opaque
from hermes_proactive.model.values import frozen

if TYPE_CHECKING:
    from hermes_proactive.model.ports import Secrets

CONNECT = "hermes-proactive connect google"

SCOPE_PREFIX = "https://www.googleapis.com/auth/"
READ_MAIL = "gmail.readonly"
READ_CALENDARS = "calendar.readonly"
WRITE_MAIL = "gmail.compose"
WRITE_EVENTS = "calendar.events"
READ_SCOPES = (READ_MAIL, READ_CALENDARS)
WRITE_SCOPES = (WRITE_MAIL, WRITE_EVENTS)

# The broader scopes of Hermes's google-workspace skill, which allow reading too.
MANAGE_MAIL = "gmail.modify"
MANAGE_CALENDARS = "calendar"


@frozen
class Login:
    """An OAuth client, and the access that the owner has given it."""

    client_id: str
    client_secret: str = field(repr=False)
    refresh_token: str = field(default="", repr=False)
    scopes: tuple[str, ...] = ()  # as granted, without the prefix
    emulator: str = ""  # the loopback address that issued it: a token goes only to its issuer
    borrowed: str = ""  # a hash of the token of Hermes's skill, which stays in its own file
    account: str = ""

    @property
    def covers_mail(self) -> bool:
        return any(scope.startswith("gmail") for scope in self.scopes)

    @property
    def is_for_writing(self) -> bool:
        return any(scope in WRITE_SCOPES for scope in self.scopes)

    @property
    def scope_urls(self) -> list[str]:
        return [SCOPE_PREFIX + scope for scope in self.scopes]

    @property
    def renewal_command(self) -> str:
        """The command that gets this login anew."""
        return connect_command(self.account, write=self.is_for_writing, borrow=bool(self.borrowed))

    def url(self, host: str) -> str:
        """The root address of one of Google's hosts, or of its stand-in."""
        if self.emulator:
            return f"{self.emulator}/{host}/"
        return f"https://{host}/"

    def save(self, secrets: Secrets, name: str) -> None:
        """Keep it in the secret store. A borrowed token is not copied."""
        fields = asdict(self)
        if self.borrowed:
            fields["refresh_token"] = ""
        secrets.set(name, json.dumps(fields))


def read_secret(account: str) -> str:
    """The name under which an account's login for reading is kept."""
    return f"google-{opaque(account)}"


def write_secret(account: str) -> str:
    """The name under which an account's login for writing is kept."""
    return f"google-write-{opaque(account)}"


def connect_command(account: str, *, write: bool = False, borrow: bool = False) -> str:
    """What the owner runs to log in."""
    words = [CONNECT]
    if write:
        words.append("--write")
    if account:
        words.append(f"--account {account}")
    if borrow:
        words.append("--borrow")
    return " ".join(words)


def login_lost(name: str, account: str, command: str) -> SourceProblem:
    """A problem that only a new login mends. It is the whole account's, not one calendar's."""
    return SourceProblem(name, needs_login=True, label=account, command=command)


def load_login(secrets: Secrets, name: str) -> Login | None:
    """A saved login. None if it is missing or damaged."""
    try:
        fields = json.loads(secrets.get(name) or "")
        fields["scopes"] = tuple(fields["scopes"])
        return Login(**fields)
    except (ValueError, TypeError, KeyError):
        return None


def skill_login(home: Home) -> Login | None:
    """The login of Hermes's google-workspace skill, if it has one."""
    try:
        saved = json.loads((home.root / "google_token.json").read_bytes())
        return Login(
            client_id=saved["client_id"],
            client_secret=saved["client_secret"],
            refresh_token=saved["refresh_token"],
            scopes=tuple(scope.removeprefix(SCOPE_PREFIX) for scope in saved["scopes"]),
            borrowed=opaque(saved["refresh_token"]),
        )
    except (OSError, ValueError, TypeError, KeyError):
        return None


def reading_login(secrets: Secrets, account: str, home: Home) -> Login:
    """The login with which an account is read, with its token even if that is borrowed."""
    login = load_login(secrets, read_secret(account))
    if login is None:
        raise login_lost("google_login-missing", account, connect_command(account))
    login = replace(login, account=account)
    if not login.borrowed:
        return login

    lent = skill_login(home)
    if lent is None or lent.borrowed != login.borrowed:  # a new token may be another account's
        raise login_lost("google_login-borrowed", account, login.renewal_command)
    return replace(login, refresh_token=lent.refresh_token)
