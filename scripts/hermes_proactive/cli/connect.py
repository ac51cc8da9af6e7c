"""Link and unlink live mailboxes and calendars."""

import re
from dataclasses import replace
from typing import Any

import click
from click import argument, echo, option

from hermes_proactive.adapters.config_file import parse_settings
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.app import accounts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.common import ask_secret, cli, profile, warn
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import CalendarUrlSource, ImapSource
from hermes_proactive.model.sources import Pull
from hermes_proactive.wiring import open_entries


@cli.group()
def connect() -> None:
    """Link a live mailbox or calendar."""


# The server, the domains that it serves, and where its app password is made.
PROVIDERS = {
    "gmail": ("imap.gmail.com", "gmail.com googlemail.com", "myaccount.google.com/apppasswords"),
    "fastmail": ("imap.fastmail.com", "fastmail.com fastmail.fm", "Settings > Privacy & Security"),
    "icloud": (
        "imap.mail.me.com",
        "icloud.com me.com mac.com",
        "account.apple.com > Sign-In and Security",
    ),
    "yahoo": (
        "imap.mail.yahoo.com",
        "yahoo.com ymail.com yahoo.fr yahoo.co.uk",
        "Account security",
    ),
    "qq": ("imap.qq.com", "qq.com foxmail.com", "设置 > 账户 > 授权码"),
    "163": ("imap.163.com", "163.com", "设置 > 授权码"),
    "126": ("imap.126.com", "126.com", "设置 > 授权码"),
    "naver": ("imap.naver.com", "naver.com", "보안설정 > 2단계 인증"),
}


@connect.command()
@argument("address", required=False)
@option("--host", help=f"The server, or one of {', '.join(PROVIDERS)}.")
@option("--port", type=int, help="Default: 993.")
@option("--starttls", is_flag=True, help="The default on port 143.")
@option("--user", help="If it is not the address.")
@option("--ca-file", type=click.Path(resolve_path=True), help="Your own server's PEM certificate.")
def imap(address: str | None, host: str | None, **given: Any) -> None:
    """Link a mailbox, read-only. Its app password is asked for, or read from standard input."""
    from hermes_proactive.adapters.sources.imap.session import folders, session

    with profile() as runtime:
        address = address or click.prompt("Mail address", default=runtime.settings.me[0])
        base = {"me": address, "timezone": "UTC"}
        account = parse_settings(base, "The address").me[0]
        old = next(
            (e for e in runtime.settings.sources if e.type == "imap" and e.account == account), None
        )
        host = (host or (old.host if old else _host(account.partition("@")[2]))).strip().lower()
        host, _, place = PROVIDERS.get(host) or next(
            (p for p in PROVIDERS.values() if p[0] == host), (host, "", "")
        )
        fields = (
            old.model_dump()
            if old and old.host == host
            else {"type": "imap", "account": account, "host": host}
        )
        fields |= {name: value for name, value in given.items() if value}
        if given["port"] or given["starttls"]:
            fields |= {
                "port": given["port"] or 143,
                "starttls": given["starttls"] or given["port"] == 143,
            }
        (entry,) = parse_settings(base | {"sources": [fields]}, "connect imap").sources
        assert isinstance(entry, ImapSource)
        what = f"app password ({place})" if place else "password"
        password = ask_secret(f"The {what}")
        with session(
            entry, password, f"Turn IMAP on, and check the {what}. Nothing was saved."
        ) as client:
            client.select_folder("INBOX", readonly=True)
            if not any(folders(client).values()):
                warn("no Sent folder was found. Your answers count only if this server has them.")
        save(runtime, entry, password)
        if old and old.secret_name != entry.secret_name:
            secrets_of(runtime.store.binding).delete(old.secret_name)


def _host(domain: str) -> str:
    if domain.partition(".")[0] in ("outlook", "hotmail", "live", "msn"):
        raise Problem(
            "imap_oauth",
            "Microsoft no longer takes passwords over IMAP.",
            "Use a local copy: setup --mail.",
        )
    known = next((name for name in PROVIDERS if domain in PROVIDERS[name][1].split()), "")
    return known or str(click.prompt(f"IMAP server, or one of {', '.join(PROVIDERS)}"))


@connect.command()
@argument("url", required=False)
@option("--name", help="What to call it. An existing name gets the new address.")
def calendar(url: str | None, name: str | None) -> None:
    """Link a calendar's private https or webcal address. Left out, it is asked for or read from standard input."""
    from hermes_proactive.adapters.sources.calendars.webcal import read_url

    with profile() as runtime:
        url = re.sub(
            r"(?i)^(webcals?|https):",
            "https:",
            (url or ask_secret("Calendar address")).strip(" <>'\""),
        )
        if not url.startswith("https://") or "://" in (name or ""):
            raise click.UsageError(
                "The address must begin with https:// or webcal://, and is not the name."
            )
        settings, secrets = runtime.settings, secrets_of(runtime.store.binding)
        linked = {old.name: old for old in settings.sources if old.type == "calendar_url"}
        names = (
            [name.strip()]
            if name
            else [old for old in linked if secrets.get(linked[old].secret_name) == url]
        )
        names += [new for n in range(len(linked) + 1) if (new := f"calendar-{n + 1}") not in linked]
        fix = "Copy the calendar's private iCal address. Nothing was saved."
        (batch,) = read_url(
            url, Pull({}, runtime.clock(), set), runtime.owner, settings.reading.horizon_days, fix
        )
        echo(f"Events in the next {settings.reading.horizon_days} days: {len(batch.events)}.")
        save(
            runtime,
            linked.get(names[0]) or CalendarUrlSource(type="calendar_url", name=names[0]),
            url,
        )


@connect.command()
@option("--client", metavar="FILE", help="Your OAuth client's JSON. Needed once.")
@option("--account", default="", help="Accept only this address.")
@option("--calendar", multiple=True, help="A name, or `none`. Repeatable.")
@option("--no-browser", is_flag=True, help="Print the link.")
@option("--redirect", metavar="URL", help="Where that link ended.")
@option("--write", is_flag=True, help="Grant the drafts and events that you approve.")
@option("--borrow", is_flag=True, help="Read with the google-workspace skill's login.")
def google(**given: object) -> None:
    """Link Gmail and Google Calendar: see references/google.md."""
    from hermes_proactive.cli.connect_google import connect

    with profile() as runtime:
        connect(runtime, given)


def save(runtime: Runtime, entry: ImapSource | CalendarUrlSource, secret: str) -> None:
    secrets, store = secrets_of(runtime.store.binding), runtime.store
    with runtime.turns.lock("sync", 90):
        secrets.set(entry.secret_name, secret)
        accounts.link(runtime, entry)
        (source,) = open_entries(runtime, entry)
        if health := store.health.get(source.key):  # end the wait after a refusal
            store.health.put(
                source.key,
                replace(health, retry_at=None, cursor={**health.cursor, "refused": [0, 0]}),
            )
    echo(f"Connected {source.label}. The next sync reads it.")


@cli.command()
@argument("name")
def disconnect(name: str) -> None:
    """Unlink an account, calendar or path, give up its login, and delete what was read from it."""
    with profile() as runtime:
        for entry in accounts.find(runtime, name):
            login = accounts.unlink(runtime, entry)
            echo(f"Disconnected {accounts.name_of(entry)} and deleted its data. {login}".strip())
