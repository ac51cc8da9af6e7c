"""Link and unlink live mailboxes and calendars."""

import re
import ssl
from collections.abc import Collection
from itertools import count
from typing import Any

import click
from click import argument, echo, option

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import name_of
from hermes_proactive.adapters.sources.imap.presets import (
    preset_for_domain,
    preset_for_host,
    presets,
)
from hermes_proactive.app import accounts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.common import ask_secret, cli, profile, warn
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.settings.sources import CalendarUrlSource, ImapSource
from hermes_proactive.model.sources import Pull

STARTTLS_PORT = 143
MICROSOFT_DOMAINS = ("outlook", "hotmail", "live", "msn")  # under any country's ending
PRESET_NAMES = ", ".join(presets())

_CALENDAR_SCHEME = re.compile(r"^(webcals?|https):", re.IGNORECASE)
# "mail.example.com:143", "[::1]:143"
_HOST_AND_PORT = re.compile(r"(?:(?P<name>[^:]+)|\[(?P<address>.+)\]):(?P<port>\d+)")


@cli.group()
def connect() -> None:
    """Link a live mailbox or calendar."""


@connect.command()
@argument("address", required=False)
@option("--host", help=f"The server as HOST or HOST:PORT, or one of {PRESET_NAMES}.")
@option("--port", type=int, help="Default: 993.")
@option("--starttls", is_flag=True, help="Default: whichever the port speaks.")
@option("--user", help="If it is not the address.")
@option("--ca-file", type=click.Path(resolve_path=True), help="Your own server's PEM certificate.")
def imap(address: str | None, host: str | None, **options: Any) -> None:
    """Link a mailbox, read-only. Its app password is asked for, or read from standard input."""
    with profile() as runtime:
        address = address or click.prompt("Mail address", default=runtime.settings.me[0])
        account = _validated("The address", address).me[0]
        old = _linked_mailbox(runtime.settings, account)
        host, port = _server(host, account, old)
        options["port"] = options["port"] or port
        entry = _imap_entry(account, host, old, options)

        password_name = _password_name(entry.host)
        password = ask_secret(f"The {password_name}")
        entry = _entry_that_logs_in(entry, password, password_name)
        _save(runtime, entry, password)
        if old and old.secret_name != entry.secret_name:
            _secrets(runtime).delete(old.secret_name)


def _validated(what: str, address: str, **more: object) -> Settings:
    """Check typed values as config.json would be checked. An error names `what`."""
    return parse_settings({"me": address, "timezone": "UTC", **more}, what)


def _linked_mailbox(settings: Settings, account: str) -> ImapSource | None:
    for entry in settings.sources:
        if entry.type == "imap" and entry.account == account:
            return entry
    return None


def _server(typed: str | None, account: str, old: ImapSource | None) -> tuple[str, int | None]:
    """The host, and its port if one was typed with it.

    It is the one that was typed, else the one used before, else the domain's, else one asked for.
    """
    if not typed and old:
        typed = old.host
    host = (typed or _server_of_domain(account.partition("@")[2])).strip().lower()
    port = None
    found = _HOST_AND_PORT.fullmatch(host)
    if found:
        host = found["name"] or found["address"]
        port = int(found["port"])
    if host in presets():
        host = presets()[host].host
    return host, port


def _server_of_domain(domain: str) -> str:
    if domain.partition(".")[0] in MICROSOFT_DOMAINS:
        raise Problem("imap_oauth")
    preset = preset_for_domain(domain)
    if preset:
        return preset.host
    return str(click.prompt(f"IMAP server (HOST or HOST:PORT), or one of {PRESET_NAMES}"))


def _imap_entry(
    account: str, host: str, old: ImapSource | None, options: dict[str, Any]
) -> ImapSource:
    """The entry for a mailbox. On the same server, it keeps what no option changes."""
    fields: dict[str, object] = {"type": "imap", "account": account, "host": host}
    if old and old.host == host:
        fields = old.model_dump()
    fields.update({name: value for name, value in options.items() if value})
    if options["port"] or options["starttls"]:
        fields["port"] = options["port"] or STARTTLS_PORT
        fields["starttls"] = options["starttls"] or options["port"] == STARTTLS_PORT

    (entry,) = _validated("connect imap", account, sources=[fields]).sources
    assert isinstance(entry, ImapSource)
    return entry


def _password_name(host: str) -> str:
    preset = preset_for_host(host)
    if preset:
        return f"app password ({preset.password_page})"
    return "password"


def _entry_that_logs_in(entry: ImapSource, password: str, password_name: str) -> ImapSource:
    """The entry, with STARTTLS if its port greets in plain text. No login is made without TLS."""
    try:
        _try_login(entry, password, password_name)
    except SourceProblem as problem:
        is_not_tls = type(problem.__cause__) is ssl.SSLError
        if entry.starttls or not is_not_tls:
            raise
        entry = entry.model_copy(update={"starttls": True})
        _try_login(entry, password, password_name)
    return entry


def _try_login(entry: ImapSource, password: str, password_name: str) -> None:
    from hermes_proactive.adapters.sources.imap.folders import live_folders
    from hermes_proactive.adapters.sources.imap.session import session

    try:
        with session(entry, password) as client:
            client.select_folder("INBOX", readonly=True)
            folders = live_folders(client)
    except SourceProblem as problem:
        if problem.needs_login:
            said = problem.facts["said"]
            raise Problem("imap_login-connect", said=said, password=password_name) from None
        raise
    if not any(folder.holds_sent_mail for folder in folders):
        warn("no Sent folder was found. Your answers count only if this server has them.")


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


def _save(runtime: Runtime, entry: ImapSource | CalendarUrlSource, secret: str) -> None:
    (source,) = accounts.link_with_secret(runtime, entry, secret, _secrets(runtime))
    echo(f"Connected {source.label}. The next sync reads it.")
