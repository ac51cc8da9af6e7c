"""The commands `connect imap` and `connect outlook`. Each saves nothing unless its logins work."""

import re
import ssl
import sys
from secrets import token_hex
from typing import Any, TypeVar

import click
from click import argument, echo, option

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.imap import microsoft
from hermes_proactive.adapters.sources.imap.access import connect_command, has_grant
from hermes_proactive.adapters.sources.imap.presets import (
    is_microsoft_domain,
    preset_for_domain,
    preset_for_host,
    presets,
)
from hermes_proactive.app import accounts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.common import ask_secret, profile, warn
from hermes_proactive.cli.connect import connect
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.settings.sources import ImapSource, OutlookSource

Mailbox = TypeVar("Mailbox", ImapSource, OutlookSource)

STARTTLS_PORT = 143
SMTP_TLS_PORT = 465
SMTP_STARTTLS_PORTS = (25, 587)
NO_SMTP = "none"
PRESET_NAMES = ", ".join(presets())

MICROSOFT_SIGN_IN = "https://login.microsoftonline.com"
OUTLOOK_IMAP = "outlook.office365.com"
PERSONAL_SMTP = "smtp-mail.outlook.com:587"
WORK_SMTP = "smtp.office365.com:587"

# "mail.example.com:143", "[::1]:143"
_HOST_AND_PORT = re.compile(r"(?:(?P<name>[^:]+)|\[(?P<address>.+)\]):(?P<port>\d+)")
# Found inside whatever was copied with it.
_CLIENT_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

_write_option = option(
    "--write/--read-only", default=None, help="Allow the replies that you approve, or end that."
)


@connect.command()
@argument("address", required=False)
@option("--host", help=f"The server as HOST or HOST:PORT, or one of {PRESET_NAMES}.")
@option("--port", type=int, help="Default: 993.")
@option("--starttls", is_flag=True, help="Default: whichever the port speaks.")
@option("--user", help="If it is not the address.")
@option("--ca-file", type=click.Path(resolve_path=True), help="Your own server's PEM certificate.")
@_write_option
@option("--smtp-host", help=f"With --write: HOST or HOST:PORT, or `{NO_SMTP}` for drafts alone.")
@option("--smtp-port", type=int, help=f"Default: {SMTP_TLS_PORT}.")
def imap(
    address: str | None,
    host: str | None,
    write: bool | None,
    smtp_host: str | None,
    smtp_port: int | None,
    **options: Any,
) -> None:
    """Link a mailbox. Its app password is asked for, or read from standard input."""
    if (smtp_host or smtp_port) and not write:
        raise click.UsageError("--smtp-host and --smtp-port go with --write.")
    with profile() as runtime:
        account = _account(runtime.settings, address, ImapSource)
        old = _linked(runtime.settings, account, ImapSource)
        host, port = _server(host, account, old)
        options["port"] = options["port"] or port
        entry = _imap_entry(account, host, old, options)
        if write:
            entry = _with_smtp(entry, smtp_host or _usual_smtp(entry), smtp_port)

        password_name = _password_name(entry.host)
        password = ask_secret(f"The {password_name}")
        try:
            entry = _entry_that_logs_in(entry, password)
        except SourceProblem as problem:
            if not problem.needs_login:
                raise
            said = problem.facts["said"]
            raise Problem("imap_login-connect", said=said, password=password_name) from None
        if write:
            entry = _entry_that_sends(entry, password)
        _save(runtime, entry, old, password, write=write)


@connect.command()
@argument("address", required=False)
@option("--client-id", help="Your app registration's Application (client) ID. Needed once.")
@option("--tenant", help="Its Directory (tenant) ID, if it is for your organization alone.")
@_write_option
@option("--smtp-host", help=f"With --write: `{NO_SMTP}` for drafts alone, or another HOST:PORT.")
@option("--host", help="Another IMAP server than Microsoft's, as HOST:PORT.")
@option("--sign-in", metavar="URL", help="Another sign-in service than Microsoft's.")
@option("--ca-file", type=click.Path(resolve_path=True), help="Their PEM certificate.")
def outlook(address: str | None, write: bool | None, smtp_host: str | None, **options: Any) -> None:
    """Link Outlook.com or Microsoft 365 mail: see references/outlook.md."""
    if smtp_host and not write:
        raise click.UsageError("--smtp-host goes with --write.")
    with profile() as runtime:
        account = _account(runtime.settings, address, OutlookSource)
        old = _linked(runtime.settings, account, OutlookSource)
        entry = _outlook_entry(account, old, options)
        sending = write is None and bool(entry.smtp_host)
        if write:
            sending = (smtp_host or "").lower() != NO_SMTP
        signed_in = microsoft.sign_in(entry, sending=sending, show=_show_code)
        token = signed_in.tokens.access
        try:
            _try_login(entry, token)
        except SourceProblem as problem:
            if problem.code not in ("imap_login", "imap_down"):
                raise
            said = problem.facts["said"]
            raise Problem("outlook_connect-imap", account=account, said=said) from None

        if write:
            usual = PERSONAL_SMTP if signed_in.is_personal else WORK_SMTP
            entry = _with_smtp(entry, smtp_host or _saved_smtp(entry) or usual, None)
            entry = _entry_that_sends(entry, token)
        _save(runtime, entry, old, signed_in.tokens.as_secret(), write=write)
        if old is None:
            echo("Its calendar is linked by its published address: see references/outlook.md.")


# What was typed


def _account(settings: Settings, typed: str | None, kind: type[Mailbox]) -> str:
    """The address that was typed, else one asked for. One that is linked is offered first."""
    linked: list[str] = [entry.account for entry in settings.sources if isinstance(entry, kind)]
    address = typed or click.prompt("Mail address", default=[*linked, *settings.me][0])
    return parse_settings({"me": address, "timezone": "UTC"}, "The address").me[0]


def _linked(settings: Settings, account: str, kind: type[Mailbox]) -> Mailbox | None:
    for entry in settings.sources:
        if isinstance(entry, kind) and entry.account == account:
            return entry
    return None


def _validated(kind: type[Mailbox], fields: dict[str, Any]) -> Mailbox:
    """Check typed values as config.json would be checked."""
    data = {"me": fields["account"], "timezone": "UTC", "sources": [fields]}
    (entry,) = parse_settings(data, f"connect {fields['type']}").sources
    assert isinstance(entry, kind)
    return entry


def _host_and_port(typed: str) -> tuple[str, int | None]:
    host = typed.strip().lower()
    found = _HOST_AND_PORT.fullmatch(host)
    if found:
        return found["name"] or found["address"], int(found["port"])
    return host, None


def _server(typed: str | None, account: str, old: ImapSource | None) -> tuple[str, int | None]:
    """The host, and its port if one was typed with it.

    It is the one that was typed, else the one used before, else the domain's, else one asked for.
    """
    if not typed and old:
        typed = old.host
    host, port = _host_and_port(typed or _server_of_domain(account.partition("@")[2]))
    if host in ("outlook", OUTLOOK_IMAP):
        raise Problem("imap_oauth")
    if host in presets():
        host = presets()[host].host
    return host, port


def _server_of_domain(domain: str) -> str:
    if is_microsoft_domain(domain):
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
    return _validated(ImapSource, fields)


def _password_name(host: str) -> str:
    preset = preset_for_host(host)
    if preset:
        return f"app password ({preset.password_page})"
    return "password"


def _outlook_entry(
    account: str, old: OutlookSource | None, options: dict[str, Any]
) -> OutlookSource:
    """The entry for an account. It keeps what no option changes."""
    fields: dict[str, Any] = {
        "type": "outlook",
        "account": account,
        "host": OUTLOOK_IMAP,
        "authority": f"{MICROSOFT_SIGN_IN}/common",
    }
    if old:
        fields = old.model_dump()
    if options["client_id"] or not old:
        fields["client_id"] = _client_id(options["client_id"])
    service, _, tenant = fields["authority"].rpartition("/")
    service = (options["sign_in"] or service).rstrip("/")
    tenant = (options["tenant"] or tenant).strip()
    fields["authority"] = f"{service}/{tenant}"
    if options["host"]:
        fields["host"], port = _host_and_port(options["host"])
        if port:
            fields["port"] = port
    if options["ca_file"]:
        fields["ca_file"] = options["ca_file"]
    return _validated(OutlookSource, fields)


def _client_id(typed: str | None) -> str:
    typed = typed or click.prompt("Application (client) ID, as in references/outlook.md")
    found = _CLIENT_ID.search(typed.lower())
    if found is None:
        raise Problem("outlook_connect-no_client", typed=typed)
    return found[0]


def _show_code(page: str, code: str) -> None:
    echo(f"On any device, open {page} and enter the code {code}")
    echo("Waiting for you. If the page asks for an administrator: see references/outlook.md.")


def _saved_smtp(entry: Mailbox) -> str:
    if not entry.smtp_host:
        return ""
    return f"[{entry.smtp_host}]:{entry.smtp_port}"


def _usual_smtp(entry: ImapSource) -> str:
    """The server used before, else the preset's. A script that names none gets drafts alone."""
    if entry.smtp_host:
        return _saved_smtp(entry)
    preset = preset_for_host(entry.host)
    if preset:
        return preset.smtp
    if not sys.stdin.isatty():
        return NO_SMTP
    return str(click.prompt(f"SMTP server (HOST or HOST:PORT), or `{NO_SMTP}` for drafts alone"))


def _with_smtp(entry: Mailbox, server: str, typed_port: int | None) -> Mailbox:
    if server.lower() in presets():
        server = presets()[server.lower()].smtp
    host, port = _host_and_port(server)
    port = typed_port or port or SMTP_TLS_PORT
    if host == NO_SMTP:
        host = ""
    smtp = {"smtp_host": host, "smtp_port": port, "smtp_starttls": port in SMTP_STARTTLS_PORTS}
    return _validated(type(entry), entry.model_dump() | smtp)


# Trying it


def _greets_in_plain_text(problem: Problem) -> bool:
    """Whether TLS failed for a reason other than the certificate. No login is made without TLS."""
    return type(problem.__cause__) is ssl.SSLError


def _entry_that_logs_in(entry: ImapSource, password: str) -> ImapSource:
    """The entry, with STARTTLS if its port needs that."""
    try:
        _try_login(entry, password)
    except SourceProblem as problem:
        if entry.starttls or not _greets_in_plain_text(problem):
            raise
        entry = entry.model_copy(update={"starttls": True})
        _try_login(entry, password)
    return entry


def _try_login(entry: Mailbox, password: str) -> None:
    from hermes_proactive.adapters.sources.imap.folders import live_folders
    from hermes_proactive.adapters.sources.imap.session import session

    with session(entry, password) as client:
        client.select_folder("INBOX", readonly=True)
        folders = live_folders(client)
    if not any(folder.holds_sent_mail for folder in folders):
        warn("no Sent folder was found. Your answers count only if this server has them.")


def _entry_that_sends(entry: Mailbox, password: str) -> Mailbox:
    """The entry, with STARTTLS if its SMTP port needs that. Nothing is sent."""
    from hermes_proactive.adapters.smtp import smtp_session

    if not entry.smtp_host:
        return entry
    try:
        with smtp_session(entry, password):
            return entry
    except Problem as problem:
        if entry.smtp_starttls or not _greets_in_plain_text(problem):
            raise Problem("smtp_connect", problem=problem) from None
    return _entry_that_sends(entry.model_copy(update={"smtp_starttls": True}), password)


# Saving it


def _save(
    runtime: Runtime, entry: Mailbox, old: Mailbox | None, login: str, *, write: bool | None
) -> None:
    """Link the entry. With neither --write nor --read-only, a grant for the same servers stays."""
    secrets = secrets_of(runtime.store.binding)
    if write:
        entry = entry.model_copy(update={"grant": token_hex(8)})
        secrets.set(entry.write_secret_name, entry.grant)
    elif write is False or not has_grant(entry, secrets):
        entry = _with_smtp(entry, NO_SMTP, None).model_copy(update={"grant": ""})
    accounts.link_with_secret(runtime, entry, login, secrets)

    if old:
        kept = {entry.secret_name}
        if entry.grant:
            kept.add(entry.write_secret_name)
        for name in {old.secret_name, old.write_secret_name} - kept:
            secrets.delete(name)
    echo(f"Connected {entry.account}. The next sync reads it.")
    if write:
        _explain_grant(runtime, entry)


def _explain_grant(runtime: Runtime, entry: Mailbox) -> None:
    if not entry.smtp_host:
        echo("Replies that you approve are saved in Drafts.")
        echo(f"To send them: {connect_command(entry)} --write --smtp-host HOST")
    elif runtime.settings.actions.send:
        echo(f"Replies that you approve are sent through {entry.smtp_host}.")
    else:
        echo("Replies that you approve are saved in Drafts.")
        echo(f'To send them, put "actions": {{"send": true}} in {runtime.home.config}')
    echo(
        "This one login can read and write alike. --write is a rule that hermes-proactive keeps, "
        "not a limit that your provider enforces."
    )
