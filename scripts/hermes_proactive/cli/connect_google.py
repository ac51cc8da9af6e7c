"""`connect google`: get a login, find whose it is, choose calendars."""

import sys
from dataclasses import replace
from secrets import token_hex

import click

from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources import google as logins
from hermes_proactive.adapters.sources.google import oauth
from hermes_proactive.adapters.sources.google.calendar import BIRTHDAYS
from hermes_proactive.adapters.sources.google.client import Client, Json, fetch, pages
from hermes_proactive.app.accounts import link
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.settings.sources import GoogleCalendar, GoogleSource
from hermes_proactive.rules.wording.neutral import visible

READ, WRITE = ("gmail.readonly", "calendar.readonly"), ("gmail.compose", "calendar.events")


def _login(runtime: Runtime, given: Json, linked: list[str]) -> logins.Login | None:
    secrets, account = secrets_of(runtime.store.binding), given["account"].strip().lower()
    if given["redirect"]:
        return oauth.finish(given["redirect"], secrets)
    if given["borrow"]:
        lent = logins.skill_login(runtime.home)
        choices = ((READ[0], "gmail.modify"), (READ[1], "calendar"))
        held = [[scope for scope in pair if lent and scope in lent.scopes][:1] for pair in choices]
        if given["write"] or not (lent and any(held)):
            raise oauth.failed(
                "Hermes's google-workspace skill has no login to lend for this.",
                "Leave out --borrow.",
            )
        return replace(
            lent, scopes=(*held[0], *held[1]), emulator=oauth.emulator(), account=account
        )
    if given["write"] or (given["calendar"] and linked and not given["client"]):
        account = account or " ".join(linked)
        if account not in linked:
            raise oauth.failed(
                "Which account?", "Link it for reading first, and name it with --account."
            )
        if not given["write"]:
            return logins.reading_login(secrets, account, runtime.home)
    saved = (logins.load_login(secrets, logins.read_secret(name)) for name in (account, *linked))
    client = (
        None if given["client"] else next((one for one in saved if one and not one.borrowed), None)
    )
    client = client or oauth.read_client(
        given["client"] or click.prompt("Your OAuth client's JSON file")
    )
    client = replace(client, scopes=WRITE if given["write"] else READ, account=account)
    return oauth.consent(client, secrets, not given["no_browser"] and has_desktop())


def _identify(client: Client) -> tuple[str, list[Json]]:
    login, listed = client.login, []
    if {READ[1], "calendar"} & {*login.scopes}:
        found = pages(client.calendar.calendarList().list, showHidden=True, minAccessRole="reader")
        listed = [one for page in found for one in page.get("items", ())]
    if "gmail" in str(login.scopes):
        account = fetch(client.gmail.users().getProfile(userId="me"))["emailAddress"]
    elif listed:
        account = next(one["id"] for one in listed if one.get("primary"))
    else:  # calendar.events cannot name its account, but the main calendar has two names
        events = client.calendar.events().list
        own, named = (
            fetch(events(calendarId=key, singleEvents=True), 404)
            for key in ("primary", login.account)
        )
        account = login.account if own["summary"] == named.get("summary") else "another account"
    if login.account not in ("", account.lower()):
        raise oauth.failed(f"That login is for {account}, not {login.account}, and was not kept.")
    return account.lower(), listed


def _choose(
    listed: list[Json], own: set[str], before: GoogleSource, typed: list[str]
) -> list[GoogleCalendar]:
    kept, names, usual = {one.id: one for one in before.calendars}, dict[str, GoogleCalendar](), []
    for number, item in enumerate(listed, 1):
        key, primary = item["id"], item.get("primary")
        made = item["accessRole"] == "owner" and key.endswith("@group.calendar.google.com")
        shared = not primary and item.get("dataOwner", before.account if made else key) not in own
        name = "" if primary else visible(item.get("summaryOverride") or item.get("summary", ""))
        one = kept.get(key) or GoogleCalendar(id=key, name=name, shared=shared)
        click.echo(f"{number:3}  {name or key}{' (shared: only birthdays count)' * one.shared}")
        names |= dict.fromkeys((name.lower(), key.lower(), str(number)), one)
        if key in kept or (not kept and (not shared or key.endswith(BIRTHDAYS))):
            usual.append(str(number))
    if listed and not typed and sys.stdin.isatty():
        typed = (
            click.prompt("Calendars to read", " ".join(usual) or "none").replace(",", " ").split()
        )
    typed = [name.strip().lower() for name in typed or usual]
    if unknown := {*typed} - {*names, "none"}:
        click.echo(
            f"No calendar is called {', '.join(unknown)}. Choose again with --calendar.", err=True
        )
        typed = usual
    chosen = list(dict.fromkeys(names[name] for name in typed if name != "none"))
    click.echo(f"Calendars read: {', '.join(one.name or one.id for one in chosen) or 'none'}.")
    return chosen


def connect(runtime: Runtime, given: Json) -> None:
    linked = {one.account: one for one in runtime.settings.sources if one.type == "google"}
    if not (login := _login(runtime, given, list(linked))):
        click.echo("Give --calendar there." if given["calendar"] else "")
        return
    client = Client(login)
    with client.reading():
        account, listed = _identify(client)
    entry = linked.get(account) or GoogleSource(type="google", account=account, mail=False)
    click.echo(f"Account: {account}\nGranted: {', '.join(login.scopes)}")
    if len(login.scopes) < 2:
        click.echo(f"{'Calendar' if 'gmail' in login.scopes[0] else 'Gmail'} was not granted.")
    change: dict[str, object]
    if login.scopes[0] in WRITE:
        name, change = (
            logins.write_secret(account),
            {"write_scopes": login.scopes, "grant": token_hex(8)},
        )
    else:
        calendars = _choose(listed, {account, *runtime.owner.addresses}, entry, given["calendar"])
        name, change = (
            logins.read_secret(account),
            {"mail": "gmail" in str(login.scopes), "calendars": calendars},
        )
    login.save(secrets_of(runtime.store.binding), name)
    link(runtime, GoogleSource.model_validate(dict(entry) | change))
    click.echo("Connected.")
