"""Link and unlink live mailboxes and calendars."""

import re
from collections.abc import Collection
from itertools import count
from typing import Any

import click
from click import argument, echo, option

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import name_of
from hermes_proactive.app import accounts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.common import ask_secret, cli, profile
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import CalendarUrlSource
from hermes_proactive.model.sources import Pull

_CALENDAR_SCHEME = re.compile(r"^(webcals?|https):", re.IGNORECASE)


@cli.group()
def connect() -> None:
    """Link a live mailbox or calendar."""


@connect.command()
@argument("url", required=False)
@option("--name", help="What to call it. An existing name gets the new address.")
def calendar(url: str | None, name: str | None) -> None:
    """Link a calendar's private https or webcal address.

    Left out, it is asked for or read from standard input.
    """
    from hermes_proactive.adapters.sources.calendars.webcal import read_url

    with profile() as runtime:
        url = url or ask_secret("Calendar address")
        url = _CALENDAR_SCHEME.sub("https:", url.strip(" <>'\""))
        if not url.startswith("https://") or "://" in (name or ""):
            raise click.UsageError(
                "The address must begin with https:// or webcal://, and is not the name."
            )
        entry = _calendar_entry(runtime.settings, _secrets(runtime), url, name)

        days = runtime.settings.reading.horizon_days
        first_pull = Pull(cursor={}, now=runtime.clock(), known=set)
        advice = Problem("calendar_advice-nothing_saved")
        (batch,) = read_url(url, first_pull, runtime.owner, days, advice)
        echo(f"Events in the next {days} days: {len(batch.events)}.")
        _save(runtime, entry, url)


def _calendar_entry(
    settings: Settings, secrets: Secrets, url: str, name: str | None
) -> CalendarUrlSource:
    """The linked calendar of that name or, with no name, of that address. Otherwise a new one."""
    linked = {entry.name: entry for entry in settings.sources if entry.type == "calendar_url"}
    if name:
        name = name.strip()
        return linked.get(name) or CalendarUrlSource(type="calendar_url", name=name)
    for entry in linked.values():
        if secrets.get(entry.secret_name) == url:
            return entry
    return CalendarUrlSource(type="calendar_url", name=_unused_name(linked))


def _unused_name(taken: Collection[str]) -> str:
    names = (f"calendar-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


@connect.command()
@option("--client", metavar="FILE", help="Your OAuth client's JSON. Needed once.")
@option("--account", default="", help="Accept only this address.")
@option("--calendar", multiple=True, help="A name, or `none`. Repeatable.")
@option("--no-browser", is_flag=True, help="Print the link.")
@option("--redirect", metavar="URL", help="Where that link ended.")
@option("--write", is_flag=True, help="Grant the drafts and events that you approve.")
@option("--borrow", is_flag=True, help="Read with the google-workspace skill's login.")
def google(**options: Any) -> None:
    """Link Gmail and Google Calendar: see references/google.md."""
    from hermes_proactive.cli import connect_google  # Google's client is slow to import

    with profile() as runtime:
        connect_google.connect(runtime, _secrets(runtime), connect_google.Options(**options))


@cli.command()
@argument("name")
def disconnect(name: str) -> None:
    """Unlink an account, calendar or path, give up its login, and delete what was read from it."""
    with profile() as runtime:
        for entry in accounts.find(runtime.settings, name):
            about_login = accounts.unlink(runtime, entry, _secrets(runtime))
            echo(f"Disconnected {name_of(entry)} and deleted its data. {about_login}".strip())


def _secrets(runtime: Runtime) -> Secrets:
    return secrets_of(runtime.store.binding)


def _save(runtime: Runtime, entry: CalendarUrlSource, secret: str) -> None:
    (source,) = accounts.link_with_secret(runtime, entry, secret, _secrets(runtime))
    echo(f"Connected {source.label}. The next sync reads it.")
