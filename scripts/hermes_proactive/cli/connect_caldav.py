"""The dialogue of `connect caldav`: find the server, log in, choose calendars."""

import sys
from secrets import token_hex
from typing import Any
from urllib.parse import urlsplit

import click
from click import argument, echo, option

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import release
from hermes_proactive.adapters.sources.caldav.presets import (
    NEXTCLOUD,
    PROVIDER_NAMES,
    SERVERS,
    server_url,
)
from hermes_proactive.adapters.sources.imap.presets import presets
from hermes_proactive.app import accounts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.calendar_choice import choose_calendars
from hermes_proactive.cli.common import ask_secret, profile, warn
from hermes_proactive.cli.connect import connect
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.settings.sources import CaldavCalendar, CaldavSource
from hermes_proactive.model.values import frozen

NEXTCLOUD_PASSWORD_PAGE = "Personal settings > Security"


@frozen
class Options:
    """What was typed after `connect caldav`."""

    address: str | None
    provider: str | None
    url: str | None
    user: str | None
    name: str | None
    ca_file: str | None
    calendar: tuple[str, ...]
    write: bool | None  # None keeps the access that there is


@connect.command()
@argument("address", required=False)
@option("--provider", type=click.Choice(PROVIDER_NAMES, case_sensitive=False))
@option("--url", help="The address of your Nextcloud, or of any other CalDAV server.")
@option("--user", help="If it is not the mail address.")
@option("--name", help="What to call it. An existing name connects that account again.")
@option("--calendar", multiple=True, help="A name. Repeatable; `book` uses the first.")
@option(
    "--ca-file",
    type=click.Path(resolve_path=True, exists=True),
    help="Your own server's PEM certificate.",
)
@option(
    "--write/--read-only", default=None, help="Allow the changes that you approve, or end that."
)
def caldav(**typed: Any) -> None:
    """Link the calendars of iCloud, Fastmail, Nextcloud or another CalDAV server.

    The app password is asked for, or read from standard input.
    """
    options = Options(**typed)
    with profile() as runtime:
        old = _meant(runtime.settings, options)
        entry = _entry(runtime.settings, options, old)
        old = old or _linked(runtime.settings).get(entry.name)
        entry = _with_earlier_choices(entry, old)

        password = ask_secret(f"The app password{_password_page(entry.url)}")
        entry = _with_calendars(entry, password, options)
        _explain(_save(runtime, entry, password, old, write=options.write))


def _linked(settings: Settings) -> dict[str, CaldavSource]:
    return {entry.name: entry for entry in settings.sources if entry.type == "caldav"}


def _meant(settings: Settings, options: Options) -> CaldavSource | None:
    """The linked account that the options name, if they name no server of their own."""
    linked = _linked(settings)
    if options.name:
        return linked.get(options.name.strip())
    if options.url or options.provider:
        return None
    address = (options.address or "").strip().lower()
    fitting = [entry for entry in linked.values() if address in ("", entry.account)]
    if len(fitting) > 1:
        raise click.UsageError(f"Say which with --name ({', '.join(linked)}), or give a new --url.")
    if not fitting:
        return None
    may_mean_a_new_one = options.write is None and not address and sys.stdin.isatty()
    if may_mean_a_new_one and not click.confirm(f"Connect {fitting[0].name} again?", default=True):
        return None
    return fitting[0]


def _entry(settings: Settings, options: Options, old: CaldavSource | None) -> CaldavSource:
    """The account as the options describe it, with what they leave out taken over or asked for."""
    address = options.address or (old and old.account)
    address = address or click.prompt("Mail address", default=settings.me[0])
    account = parse_settings({"me": address, "timezone": "UTC"}, "The address").me[0]
    user = options.user or ""
    if old and not (options.url or options.provider):
        url = old.url
    else:
        url, was_asked_for = _url(account, options)
        if was_asked_for and not user and url not in SERVERS.values():
            user = click.prompt("Login name", default=account)

    name = (options.name or "").strip() or (old and old.name)
    return CaldavSource(
        type="caldav",
        name=name or _usual_name(settings, account, url),
        account=account,
        url=url,
        user=user.strip(),
        ca_file=options.ca_file or "",
    )


def _url(account: str, options: Options) -> tuple[str, bool]:
    """Where to look for calendars, and whether that had to be asked for."""
    if options.url:
        return server_url(options.url, options.provider), False
    provider = options.provider or _provider_of(account)
    if provider in SERVERS:
        return SERVERS[provider], False

    typed = provider or click.prompt(f"The server's address, or one of {', '.join(PROVIDER_NAMES)}")
    provider = typed.strip().lower()
    if provider == NEXTCLOUD:
        typed = click.prompt("The address of your Nextcloud")
    return SERVERS.get(provider) or server_url(typed, provider), True


def _provider_of(account: str) -> str | None:
    domain = account.partition("@")[2]
    return next((name for name in SERVERS if domain in presets()[name].domains), None)


def _usual_name(settings: Settings, account: str, url: str) -> str:
    """The provider or the host, with the address if another account has that name."""
    for entry in _linked(settings).values():
        if (entry.account, entry.url) == (account, url):
            return entry.name
    by_url = {known: name for name, known in SERVERS.items()}
    name = by_url.get(url) or urlsplit(url).netloc
    taken = _linked(settings).get(name)
    if taken and taken.account != account:
        return f"{name}/{account}"
    return name


def _with_earlier_choices(entry: CaldavSource, old: CaldavSource | None) -> CaldavSource:
    """On the same server, an entry keeps what no option changes."""
    if old is None or old.url != entry.url:
        return entry
    kept = {
        "user": entry.user or old.user,
        "ca_file": entry.ca_file or old.ca_file,
        "calendars": old.calendars,
    }
    return entry.model_copy(update=kept)


def _password_page(url: str) -> str:
    for name, known in SERVERS.items():
        if url == known:
            return f" ({presets()[name].password_page})"
    if url.endswith("/remote.php/dav/"):
        return f" ({NEXTCLOUD_PASSWORD_PAGE})"
    return ""


def _with_calendars(entry: CaldavSource, password: str, options: Options) -> CaldavSource:
    """Log in, and complete the entry with what the server has and the owner chooses."""
    from hermes_proactive.adapters.sources.caldav.discovery import discover
    from hermes_proactive.adapters.sources.caldav.server import Server

    server = Server(entry, password)
    try:
        with server.session:
            found = discover(server)
    except SourceProblem as problem:
        if problem.needs_login:
            raise Problem("caldav_login-connect", user=entry.user or entry.account) from None
        raise

    chosen = choose_calendars(found.calendars, entry.calendars, options.calendar, _is_usually_read)
    if not chosen:
        raise click.UsageError("No calendar was chosen, so nothing was saved.")
    completed = {
        "calendars": tuple(chosen),
        "aliases": tuple(address for address in found.addresses if address != entry.account),
        "schedules": found.schedules,
    }
    return entry.model_copy(update=completed)


def _is_usually_read(calendar: CaldavCalendar) -> bool:
    """The owner's own, and the read-only one in which Nextcloud keeps contacts' birthdays."""
    return not calendar.shared or "birthday" in calendar.id.lower()


def _save(
    runtime: Runtime,
    entry: CaldavSource,
    password: str,
    old: CaldavSource | None,
    *,
    write: bool | None,
) -> CaldavSource:
    """Link the entry. With neither --write nor --read-only, a grant for the same servers stays."""
    secrets = secrets_of(runtime.store.binding)
    if write is None:
        write = bool(secrets.get(entry.write_secret_name))
    if write:
        entry = entry.model_copy(update={"grant": token_hex(8)})
        secrets.set(entry.write_secret_name, password)
    else:
        secrets.delete(entry.write_secret_name)
    accounts.link_with_secret(runtime, entry, password, secrets)
    if old and old.secret_name != entry.secret_name:
        release(old, secrets)
    return entry


def _explain(entry: CaldavSource) -> None:
    echo(f"Connected {entry.name}. The next sync reads it.")
    if not entry.grant:
        echo("It is read-only. With --write, it can take the changes that you approve.")
        return

    own = [calendar for calendar in entry.calendars if not calendar.shared]
    if not own:
        warn("none of these calendars is your own, so nothing can be written.")
        return
    echo(f"What you approve can now be written. `book` uses {own[0].name}.")
    echo("This password can read and write alike: --write is a rule that hermes-proactive keeps.")
    if not entry.schedules:
        warn("this server sends no invitations, so nobody hears of your answers and changes.")
