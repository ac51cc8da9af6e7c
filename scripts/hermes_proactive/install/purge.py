"""Remove every trace of ours from a profile, however broken it is."""

import shutil
from collections.abc import Iterator
from contextlib import suppress

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.processes import stop_jobs
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import release
from hermes_proactive.adapters.secrets import wipe
from hermes_proactive.adapters.store.database import Binding, read_binding
from hermes_proactive.app.care.backups import last_backed_up_binding
from hermes_proactive.app.learning.projection import withdraw
from hermes_proactive.install.uninstall import uninstall
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


def purge(home: Home) -> Iterator[str]:
    """Remove everything, and yield a sentence for each thing that went.

    The state folder goes last, so that after a failure this can be run again.
    """
    binding = own_secrets(home)
    try:
        withdraw(home)
    except Problem as problem:
        yield str(problem)
    yield from uninstall(home)
    stop_jobs(home)
    if binding is not None:
        yield from _give_up_logins(home, binding)
        wipe(binding.secrets, binding.profile)
        yield f"Removed the key and logins from {binding.secrets}."
    if home.state.exists():
        shutil.rmtree(home.state)
        yield f"Removed {home.state}."


def own_secrets(home: Home) -> Binding | None:
    """The binding that says where this profile's secrets are.

    None if nothing says so, and for a cloned profile, whose secrets are the original's.
    """
    binding = _last_known_binding(home)
    if binding is None or not binding.belongs_in(home.root):
        return None
    return binding


def _last_known_binding(home: Home) -> Binding | None:
    """The store's binding or, if the store is damaged or gone, that of a backup."""
    with suppress(Problem):
        return read_binding(home.store)
    return last_backed_up_binding(home)


def _give_up_logins(home: Home, binding: Binding) -> Iterator[str]:
    """Give up each source's login, as far as that is possible, and yield what there is to say."""
    try:
        settings = read_settings(home.config)
    except Problem:
        return
    for entry in settings.sources:
        with suppress(Problem):
            report = release(entry, secrets_of(binding))
            if report:
                yield report
