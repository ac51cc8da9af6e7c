"""The `--secrets` option, and telling the owner where their key is."""

from pathlib import Path

import click

from hermes_proactive.adapters.cipher import KEY_NAME
from hermes_proactive.adapters.key_folder import folder_outside
from hermes_proactive.adapters.profile import BESIDE_STORE, PLAIN_PLACES, Place, exposing_copy
from hermes_proactive.adapters.secrets import IN_FILE, IN_VARIABLE, KEYRING, keyring_works, lock_of
from hermes_proactive.adapters.store.database import read_binding
from hermes_proactive.model.home import Home

_CHOICES = "keyring|file|file:PATH|env:NAME|profile"
_NO_PLACE = (
    "Only the profile's folder lasts here. Name a secret of yours that locks the key, as file:PATH "
    f"or env:NAME. Or type {BESIDE_STORE}, to accept that a copy of the folder opens the store"
)


def _as_place(typed: str) -> Place:
    if typed in PLAIN_PLACES or typed.startswith((IN_FILE, IN_VARIABLE)):
        return typed
    raise click.BadParameter(f"choose one of {_CHOICES}")


secrets_option = click.option(
    "--secrets",
    type=_as_place,
    metavar=_CHOICES,
    help=(
        "Where the key is kept. Default: the keyring if cron can reach it, or else a file outside "
        "the profile. file:PATH and env:NAME keep it in the profile, locked by that secret of "
        "yours; profile keeps it there unlocked."
    ),
)


def ask_if_no_place(home: Home, wanted: Place | None) -> Place | None:
    """Let the owner choose, if a new key would have nowhere to go."""
    if home.store.exists() or wanted not in (None, "file") or folder_outside(home):
        return wanted
    if wanted is None and keyring_works():
        return None
    return str(click.prompt(_NO_PLACE, value_proc=_as_place))


def say_where_key_is(home: Home) -> None:
    binding = read_binding(home.store)
    lock = lock_of(binding.secrets)
    path = Path(binding.secrets, KEY_NAME)
    if binding.secrets == KEYRING:
        where = "the system keyring"
    elif lock:
        where = f"the file {path}, locked by {lock}, which Hermes's gateway must be able to read"
    else:
        where = f"the file {path}, which only you can read"
    click.echo(f"Key: in {where}. The store cannot be opened without it.")

    exposing = exposing_copy(home, binding)
    if exposing:
        click.echo(
            f"A copy of {exposing} holds the key too, and so opens the store. To lock the key, "
            "run recovery-key, then recover --secrets file:PATH with a secret file of yours."
        )
