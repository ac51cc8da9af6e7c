"""What `connect imap` and `connect calendar` share."""

from dataclasses import replace

import click

from .. import accounts
from ..runtime import Runtime
from ..settings.remote import CalendarUrlSource, ImapSource
from ..wiring import open_entry, secrets_of


def save(runtime: Runtime, entry: ImapSource | CalendarUrlSource, secret: str) -> None:
    secrets, store = secrets_of(runtime.store.binding), runtime.store
    with runtime.turns.lock("sync", 90):
        secrets.set(entry.secret_name, secret)
        accounts.link(runtime, entry)
        (source,) = open_entry(runtime, entry)
        if health := store.health.get(source.key):  # end the wait after a refusal
            store.health.put(source.key, replace(health, retry_at=None, cursor={**health.cursor, "refused": [0, 0]}))
    click.echo(f"Connected {source.label}. The next sync reads it.")
