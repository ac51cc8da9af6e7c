"""The sources of a Google account, and which of them may be written to.

Google's client is slow to import, so that waits for the first pull.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from hermes_proactive.adapters.sources.google.login import WRITE_EVENTS, WRITE_MAIL, reading_login
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, opaque

if TYPE_CHECKING:
    from hermes_proactive.adapters.sources.google.client import Client
    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings import Settings
    from hermes_proactive.model.settings.sources import GoogleCalendar, GoogleSource
    from hermes_proactive.model.writes import Grants


def google_sources(
    entry: GoogleSource, home: Home, settings: Settings, owner: Owner, secrets: Secrets
) -> Sequence[Source]:
    """An account's calendars, then its mail: they are quick, and leave the time to a backfill."""

    @cache  # one access token serves them all
    def shared_client() -> Client:
        from hermes_proactive.adapters.sources.google.client import Client

        return Client(reading_login(secrets, entry.account, home))

    def read_calendar(calendar: GoogleCalendar, pull: Pull) -> Iterator[Batch]:
        from hermes_proactive.adapters.sources.google.calendar import pull_calendar

        client = shared_client().on_own_connection()
        with client.reading():
            yield from pull_calendar(client, calendar, owner, settings.reading.horizon_days, pull)

    def read_mail(pull: Pull) -> Iterator[Batch]:
        from hermes_proactive.adapters.sources.google.gmail import Mailbox

        client = shared_client().on_own_connection()
        with client.reading():
            yield from Mailbox(client, pull).pull(settings)

    sources = [
        Source(
            key=_calendar_key(entry, calendar),
            account=entry.account,
            medium="calendar",
            label=_calendar_label(entry, calendar),
            pull=partial(read_calendar, calendar),
        )
        for calendar in entry.calendars
    ]
    if entry.mail:
        mailbox = Source(
            key=_mail_key(entry),
            account=entry.account,
            medium="mail",
            label=entry.account,
            pull=read_mail,
        )
        sources.append(mailbox)
    return sources


def google_grants(entry: GoogleSource) -> Grants:
    """What `connect google --write` allowed. Somebody else's calendar is never written to."""
    from hermes_proactive.model.writes import Grant  # here, since a pull has no use for it

    if not entry.grant:
        return {}
    grant = Grant(entry.grant, uid_suffix="@google.com")
    grants = {}
    if WRITE_MAIL in entry.write_scopes:
        grants[_mail_key(entry)] = grant
    if WRITE_EVENTS in entry.write_scopes:
        for calendar in entry.calendars:
            if not calendar.shared:
                grants[_calendar_key(entry, calendar)] = grant
    return grants


def _mail_key(entry: GoogleSource) -> str:
    return opaque("google", entry.account, "")


def _calendar_key(entry: GoogleSource, calendar: GoogleCalendar) -> str:
    return opaque("google", entry.account, calendar.id)


def _calendar_label(entry: GoogleSource, calendar: GoogleCalendar) -> str:
    name = calendar.name or "Calendar"
    if entry.mail:
        return f"{name} ({entry.account})"
    return f"{name} ({entry.account}, without Gmail)"
