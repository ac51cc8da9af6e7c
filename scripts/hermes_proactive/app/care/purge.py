"""Remove every trace of ours from a profile, however broken it is."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import release
from hermes_proactive.adapters.secrets import wipe
from hermes_proactive.adapters.store.copies import scratch_beside, unpack_backup
from hermes_proactive.adapters.store.database import Binding, read_binding
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


def _bindings(home: Home) -> Iterator[Binding]:
    with suppress(Problem):
        yield read_binding(home.store)
    for backup in sorted(home.backups.glob("*.zip"), reverse=True):
        with suppress(Problem), scratch_beside(home.store) as folder:
            unpack_backup(backup, folder / "store.db")
            yield read_binding(folder / "store.db")


def own_secrets(home: Home) -> Binding | None:
    """None for a cloned profile too: those keys are the original's."""
    binding = next(_bindings(home), None)
    return binding if binding and Path(binding.home) == home.root.resolve() else None


def _stop_jobs(home: Home) -> None:
    running = []
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or ()
        with suppress(psutil.Error):
            ours = any(
                word == "hermes_proactive.jobs" or "run_module('hermes_proactive.jobs'" in word
                for word in words
            )
            if (
                ours
                and Path(process.environ().get("HERMES_HOME", "")).resolve() == home.root.resolve()
            ):
                process.terminate()
                running.append(process)
    psutil.wait_procs(running, timeout=10)


def purge(home: Home) -> Iterator[str]:
    """Yields what went. The state folder goes last, so that after a failure this can be run again."""
    from hermes_proactive.app.learning.projection import withdraw
    from hermes_proactive.install.uninstall import uninstall

    binding = own_secrets(home)
    try:
        withdraw(home)
    except Problem as problem:
        yield str(problem)
    yield from uninstall(home)
    _stop_jobs(home)
    if binding:
        with suppress(Problem):
            for entry in read_settings(home.config).sources:
                with suppress(Problem):
                    yield from filter(None, [release(entry, secrets_of(binding))])
        wipe(binding.secrets, binding.profile)
        yield f"Removed the key and logins from {binding.secrets}."
    if home.state.exists():
        shutil.rmtree(home.state)
        yield f"Removed {home.state}."
