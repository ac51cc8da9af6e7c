"""The dialogue of `connect google`: get a login, find whose it is, choose calendars."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from secrets import token_hex

import click

from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.sources.google import oauth
from hermes_proactive.adapters.sources.google.account import identify, is_read_by_default
from hermes_proactive.adapters.sources.google.login import (
    CONNECT,
    MANAGE_CALENDARS,
    MANAGE_MAIL,
    READ_CALENDARS,
    READ_MAIL,
    READ_SCOPES,
    WRITE_SCOPES,
    Login,
    load_login,
    read_secret,
    reading_login,
    skill_login,
    write_secret,
)
from hermes_proactive.app.accounts import link
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.calendar_choice import choose_calendars
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings.sources import GoogleSource
from hermes_proactive.model.values import frozen

# For mail and for calendars, the scopes that allow reading, the narrowest first.
_BORROWABLE_SCOPES = ((READ_MAIL, MANAGE_MAIL), (READ_CALENDARS, MANAGE_CALENDARS))


@frozen
class Options:
    """What was typed after `connect google`."""

    client: str | None
    account: str
    calendar: Sequence[str]
    no_browser: bool
    redirect: str | None
    write: bool
    borrow: bool


def connect(runtime: Runtime, secrets: Secrets, options: Options) -> None:
    """Link an account for reading, or add write access to one that is linked."""
    linked = {entry.account: entry for entry in runtime.settings.sources if entry.type == "google"}
    login = _get_login(options, list(linked), runtime.home, secrets)
    if login is None:
        if options.calendar:
            click.echo("Give --calendar there.")
        else:
            click.echo("")
        return

    account = identify(login)
    _show_access(account.address, login)
    entry = linked.get(account.address) or GoogleSource(type="google", account=account.address)
    fields = dict(entry)
    if login.is_for_writing:
        fields.update(write_scopes=login.scopes, grant=token_hex(8))
        login.save(secrets, write_secret(account.address))
    else:
        offered = account.calendars(runtime.owner.addresses)
        chosen = choose_calendars(offered, entry.calendars, options.calendar, is_read_by_default)
        fields.update(mail=login.covers_mail, calendars=chosen)
        login.save(secrets, read_secret(account.address))
    link(runtime, GoogleSource.model_validate(fields))
    click.echo("Connected.")


def _get_login(options: Options, linked: list[str], home: Home, secrets: Secrets) -> Login | None:
    """The login that the options ask for. None when it waits for a run with `--redirect`."""
    account = options.account.strip().lower()
    if options.redirect:
        return oauth.finish(options.redirect, secrets)
    if options.borrow:
        return _borrow(home, account, write=options.write)

    if options.write:
        account = _linked_account(account, linked)
        scopes = WRITE_SCOPES
    elif options.calendar and linked and not options.client:  # only the choice changes
        return reading_login(secrets, _linked_account(account, linked), home)
    else:
        scopes = READ_SCOPES

    client = _oauth_client(options.client, [account, *linked], secrets)
    client = replace(client, scopes=scopes, account=account)
    return _consent(client, secrets, in_browser=not options.no_browser and has_desktop())


def _borrow(home: Home, account: str, *, write: bool) -> Login:
    """The login of Hermes's google-workspace skill, narrowed to what reading needs."""
    lent = skill_login(home)
    if write or lent is None:
        raise Problem("google_connect-nothing_to_borrow")
    scopes = []
    for choices in _BORROWABLE_SCOPES:
        held = [scope for scope in choices if scope in lent.scopes]
        scopes += held[:1]
    if not scopes:
        raise Problem("google_connect-nothing_to_borrow")
    return replace(lent, scopes=tuple(scopes), emulator=oauth.emulator(), account=account)


def _linked_account(named: str, linked: list[str]) -> str:
    """The linked account that is meant. With only one, it need not be named."""
    if not named and len(linked) == 1:
        return linked[0]
    if named not in linked:
        raise Problem("google_connect-which_account")
    return named


def _oauth_client(file: str | None, accounts: list[str], secrets: Secrets) -> Login:
    """The client in the file that was named, else that of an earlier login, else one asked for."""
    if file:
        return oauth.read_client(file)
    for account in accounts:
        saved = load_login(secrets, read_secret(account))
        if saved and not saved.borrowed:
            return saved
    return oauth.read_client(click.prompt("Your OAuth client's JSON file"))


def _consent(client: Login, secrets: Secrets, *, in_browser: bool) -> Login | None:
    if in_browser:
        login = oauth.consent_in_browser(client)
        if login:
            return login

    url = oauth.consent_link(client, secrets)
    click.echo(
        "Open this link and agree. It ends on a page that fails to load: copy that address."
        f"\n\n{url}\n"
    )
    if sys.stdin.isatty():
        return oauth.finish(click.prompt("Address"), secrets)
    click.echo(f"Then run: {CONNECT} --redirect 'ADDRESS'")
    return None


def _show_access(address: str, login: Login) -> None:
    click.echo(f"Account: {address}\nGranted: {', '.join(login.scopes)}")
    if len(login.scopes) > 1:
        return
    if login.covers_mail:
        click.echo("Calendar was not granted.")
    else:
        click.echo("Gmail was not granted.")
