"""What a resting sync job leaves behind, so that its sources can be asked without the store.

Loading the store and the settings' classes costs more than asking a server. So the note holds a
plain copy of the few settings that a source reads, and the real sources are built from that.
"""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from hermes_proactive.adapters.cipher import KEY_NAME, Cipher, load_keys
from hermes_proactive.adapters.providers import sources_of
from hermes_proactive.adapters.quick.marks import SealedNote
from hermes_proactive.adapters.secrets import open_secrets
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Cursor, Source

if TYPE_CHECKING:
    from hermes_proactive.adapters.store import Store
    from hermes_proactive.model.settings import Settings

_SEALED_AS = ("notes", "sync")  # in place of a table and a row
_SETTINGS_OF_SOURCES = {"me", "sources", "reading", "retention"}


def seal_note(store: Store, settings: Settings, owner: Owner) -> SealedNote:
    """The sources, and where each has left off, under the store's key."""
    copy = settings.model_dump(mode="json", include=_SETTINGS_OF_SOURCES)
    for entry, fields in zip(settings.sources, copy["sources"], strict=True):
        fields["secret_name"] = getattr(entry, "secret_name", "")
    content = {
        "settings": copy,
        "addresses": sorted(owner.addresses),
        "timezone": owner.timezone,
        "cursors": {health.key: health.cursor for health in store.health.all()},
    }
    sealed = store.cipher.seal(*_SEALED_AS, json.dumps(content).encode())
    return SealedNote(
        profile=store.binding.profile,
        secrets=store.binding.secrets,
        content=b64encode(sealed).decode(),
    )


def open_note(note: SealedNote, home: Home) -> list[tuple[Source, Cursor]]:
    """Each source with its cursor. Raises if the note or the key is not what it was."""
    secrets = open_secrets(note.secrets, note.profile)
    cipher = Cipher(note.profile, load_keys(secrets.get(KEY_NAME) or ""))
    content = json.loads(cipher.open(*_SEALED_AS, b64decode(note.content)))
    settings = _with_attributes(content["settings"])
    owner = Owner(frozenset(content["addresses"]), content["timezone"])

    sources = {}
    for entry in settings.sources:
        for source in sources_of(entry, home, settings, owner, secrets):
            sources[source.key] = source
    return [(sources[key], cursor) for key, cursor in content["cursors"].items()]


def _with_attributes(value: object) -> Any:
    """JSON whose objects are read as the settings are: `settings.reading.horizon_days`."""
    if isinstance(value, Mapping):
        return SimpleNamespace(**{name: _with_attributes(one) for name, one in value.items()})
    if isinstance(value, list):
        return tuple(map(_with_attributes, value))
    return value
