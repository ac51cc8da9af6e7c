"""Add a source to the settings, or take one out with everything that it brought."""

from collections.abc import Sequence
from pathlib import Path

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.sources.registry import release
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import remove_source
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.wiring import open_entries, secrets_of


def name_of(entry: SourceSettings) -> str:
    if entry.type == "google" or entry.type == "imap":
        return entry.account
    return entry.name if entry.type == "calendar_url" else entry.path


def _save(runtime: Runtime, sources: Sequence[SourceSettings], me: Sequence[str]) -> None:
    entries = [entry.model_dump(mode="json", exclude_defaults=True) for entry in sources]
    update_settings(runtime.home.config, {"sources": entries, "me": list(dict.fromkeys(me))})
    runtime.load_settings()


def link(runtime: Runtime, entry: SourceSettings) -> None:
    """Add the entry, or replace the one of its type and name. Its account becomes one of the owner's addresses."""
    settings = runtime.settings
    others = [
        old for old in settings.sources if (old.type, name_of(old)) != (entry.type, name_of(entry))
    ]
    _save(runtime, [*others, entry], [*settings.me, *filter(None, [entry.account])])


def find(runtime: Runtime, name: str) -> list[SourceSettings]:
    spellings = {name.strip().casefold(), str(Path(name).expanduser().absolute()).casefold()}
    if found := [
        entry for entry in runtime.settings.sources if name_of(entry).casefold() in spellings
    ]:
        return found
    linked = ", ".join(map(name_of, runtime.settings.sources)) or "nothing"
    raise Problem("no_such_source", f"No source is called {name}.", f"Linked now: {linked}.")


def unlink(runtime: Runtime, entry: SourceSettings) -> str:
    """Returns what the owner should know about the login. The address stays theirs."""
    settings = runtime.settings
    with runtime.turns.lock("sync", 90) as held:
        if not held:
            raise Problem("sync_running", "A sync is still running.", "Try again in a minute.")
        keys = [source.key for source in open_entries(runtime, entry)]
        with runtime.changing():
            _save(runtime, [other for other in settings.sources if other != entry], settings.me)
            for key in keys:
                remove_source(runtime, key, erase=True)
    return release(entry, secrets_of(runtime.store.binding))
