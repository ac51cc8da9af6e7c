"""Gmail and Google Calendar, and their logins. Google's client is imported at the first pull."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, field, replace
from functools import cache, partial
from typing import Any

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import GoogleCalendar, GoogleSource
from hermes_proactive.model.sources import Batch, Pull, Source, opaque
from hermes_proactive.model.values import frozen

SCOPE_PREFIX = "https://www.googleapis.com/auth/"
CONNECT = "hermes-proactive connect google"


@frozen
class Login:
    client_id: str
    client_secret: str = field(repr=False)
    refresh_token: str = field(default="", repr=False)
    scopes: tuple[str, ...] = ()  # as granted, without the prefix
    emulator: str = ""  # the loopback address that issued it: a token goes only to its issuer
    borrowed: str = ""  # a hash of the token of Hermes's skill, which stays in its own file
    account: str = ""

    def url(self, host: str) -> str:
        return f"{self.emulator or 'https:/'}/{host}/"

    def save(self, secrets: Secrets, name: str) -> None:
        secrets.set(
            name, json.dumps(asdict(replace(self, refresh_token="") if self.borrowed else self))
        )


def read_secret(account: str) -> str:
    return f"google-{opaque(account)}"


def write_secret(account: str) -> str:
    return f"google-write-{opaque(account)}"


def load_login(secrets: Secrets, name: str) -> Login | None:
    try:
        fields = json.loads(secrets.get(name) or "")
        return Login(**fields | {"scopes": tuple(fields["scopes"])})
    except (ValueError, TypeError, KeyError):
        return None


def login_lost(cause: str, account: str = "", borrowed: str = "") -> SourceProblem:
    fix = f"Run: {CONNECT}{account and ' --account '}{account}{borrowed and ' --borrow'}"
    return SourceProblem("google_login", cause, fix, needs_login=True, label=account)


def skill_login(home: Home) -> Login | None:
    try:
        saved = json.loads((home.root / "google_token.json").read_bytes())
        scopes = tuple(scope.removeprefix(SCOPE_PREFIX) for scope in saved["scopes"])
        token = saved["refresh_token"]
        return Login(
            saved["client_id"], saved["client_secret"], token, scopes, borrowed=opaque(token)
        )
    except (OSError, ValueError, TypeError, KeyError):
        return None


def reading_login(secrets: Secrets, account: str, home: Home) -> Login:
    if not (login := load_login(secrets, read_secret(account))):
        raise login_lost("Its login is missing.", account)
    if login.borrowed:
        lent = skill_login(home)
        if not lent or lent.borrowed != login.borrowed:  # a new token may be another account's
            raise login_lost("The login borrowed from Hermes has changed.", account, login.borrowed)
        login = replace(login, refresh_token=lent.refresh_token)
    return replace(login, account=account)


def google_sources(
    entry: GoogleSource, home: Home, settings: Settings, owner: Owner, secrets: Secrets
) -> Sequence[Source]:
    @cache  # one access token serves them all
    def client() -> Any:
        from hermes_proactive.adapters.sources.google.client import Client

        return Client(reading_login(secrets, account, home))

    def read(calendar: GoogleCalendar | None, pull: Pull) -> Iterator[Batch]:
        from hermes_proactive.adapters.sources.google.calendar import pull_calendar
        from hermes_proactive.adapters.sources.google.gmail import Mailbox

        with client().reading():
            if calendar:
                yield from pull_calendar(
                    client(), calendar, owner, settings.reading.horizon_days, pull
                )
            else:
                yield from Mailbox(client(), pull).pull(settings)

    def source(one: GoogleCalendar | None) -> Source:
        label = (
            f"{one.name or 'Calendar'} ({account}{'' if entry.mail else ', without Gmail'})"
            if one
            else account
        )
        key = opaque("google", account, one.id if one else "")
        return Source(key, account, "calendar" if one else "mail", label, partial(read, one))

    account = entry.account
    # Calendars are quick, and leave the rest of the slice to a backfill.
    return [*map(source, entry.calendars), *([source(None)] if entry.mail else [])]
