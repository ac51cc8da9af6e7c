"""Add a source to the settings, or take one out with everything that it brought."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.providers import name_of, release, sources_of
from hermes_proactive.app.care.forget import emails_seen, erase_what_was_derived
from hermes_proactive.app.care.hold import jobs_held, sources_held
from hermes_proactive.app.care.nightly import erase_old_copies
from hermes_proactive.app.care.soundness import make_sound
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.removal import remove_source
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import (
    CaldavSource,
    CalendarUrlSource,
    ImapSource,
    OutlookSource,
    SourceSettings,
)
from hermes_proactive.model.sources import REFUSED_LOGIN, Source


def find(settings: Settings, name: str) -> list[SourceSettings]:
    """The entries that the owner means by an account, a calendar's name or a path."""
    as_path = str(Path(name).expanduser().absolute())
    spellings = {name.strip().casefold(), as_path.casefold()}
    found = [entry for entry in settings.sources if name_of(entry).casefold() in spellings]
    if not found:
        linked = ", ".join(name_of(entry) for entry in settings.sources)
        raise Problem("no_such_source", source=name, linked=linked or "nothing")
    return found


def link(runtime: Runtime, entry: SourceSettings) -> None:
    """Add an entry, or replace the one of its type and name.

    Its account becomes one of the owner's addresses.
    """
    others = [old for old in runtime.settings.sources if not _is_same(old, entry)]
    addresses = list(runtime.settings.me)
    if entry.account:
        addresses.append(entry.account)
    _save(runtime, [*others, entry], addresses)


def link_with_secret(
    runtime: Runtime,
    entry: ImapSource | OutlookSource | CaldavSource | CalendarUrlSource,
    secret: str,
    secrets: Secrets,
) -> Sequence[Source]:
    """Link an entry with its password or private address, and end any wait after a refusal."""
    with sources_held(runtime.turns):
        secrets.set(entry.secret_name, secret)
        link(runtime, entry)
        sources = _sources(runtime, entry, secrets)
        for source in sources:
            health = runtime.store.health.get(source.key)
            if health:
                cursor = {**health.cursor, REFUSED_LOGIN: [0, 0]}
                runtime.store.health.put(source.key, replace(health, retry_at=None, cursor=cursor))
    return sources


def unlink(runtime: Runtime, entry: SourceSettings, secrets: Secrets) -> str:
    """Remove an entry, its login, and its data from the store and the backups.

    Its address stays one of the owner's. Returns what the owner should know about the login.
    """
    others = [other for other in runtime.settings.sources if other != entry]
    make_sound(runtime)
    with jobs_held(runtime.home):
        sources = _sources(runtime, entry, secrets)
        now = runtime.clock()
        with runtime.changing():
            seen_before = emails_seen(runtime.store)
            _save(runtime, others, runtime.settings.me)
            for source in sources:
                remove_source(runtime.store, runtime.settings, source.key, now, erase=True)
            gone = seen_before - emails_seen(runtime.store) - runtime.owner.addresses
            erase_what_was_derived(runtime.store, gone)
        erase_old_copies(runtime)
    return release(entry, secrets)


def _is_same(one: SourceSettings, other: SourceSettings) -> bool:
    return one.type == other.type and name_of(one) == name_of(other)


def _sources(runtime: Runtime, entry: SourceSettings, secrets: Secrets) -> Sequence[Source]:
    return sources_of(entry, runtime.home, runtime.settings, runtime.owner, secrets)


def _save(runtime: Runtime, sources: Sequence[SourceSettings], addresses: Sequence[str]) -> None:
    entries = [entry.model_dump(mode="json", exclude_defaults=True) for entry in sources]
    unique_addresses = list(dict.fromkeys(addresses))
    update_settings(runtime.home.config, {"sources": entries, "me": unique_addresses})
    runtime.load_settings()
