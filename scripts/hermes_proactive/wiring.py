"""Put the real edges together."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from os import environ

from hermes_proactive.adapters.host.channel import open_channel
from hermes_proactive.adapters.host.hermes import NO_WINDOW, find_hermes
from hermes_proactive.adapters.host.language_model import HermesModel
from hermes_proactive.adapters.profile import open_store, secrets_of
from hermes_proactive.adapters.providers import grants_of, sources_of
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Model
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.model.sources import Source


def open_sources(runtime: Runtime) -> Sequence[Source]:
    return open_entries(runtime, *runtime.settings.sources)


def open_entries(runtime: Runtime, *entries: SourceSettings) -> Sequence[Source]:
    owner, secrets = runtime.owner, secrets_of(runtime.store.binding)
    found = (
        one
        for entry in entries
        for one in sources_of(entry, runtime.home, runtime.settings, owner, secrets)
    )
    return list({source.key: source for source in found}.values())


def _model(runtime: Runtime) -> Model | None:
    hermes = find_hermes(runtime.home) if runtime.settings.wording.model else None
    return HermesModel(hermes) if hermes else None


def start_executor(runtime: Runtime, outbox_id: int) -> None:
    """A child that is given only the id; its row says how it went. In a session of its own, it outlives the gateway."""
    start = (
        "import sys; sys.path.insert(0, sys.argv.pop(1)); import hermes_proactive.executor.__main__"
    )
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(
            [sys.executable, "-I", "-X", "utf8", "-c", start, str(PACKAGE.parent), str(outbox_id)],
            input=b"",
            capture_output=True,
            timeout=45,
            env={**environ, "HERMES_HOME": str(runtime.home.root)},
            start_new_session=True,
            creationflags=NO_WINDOW,
        )


@contextmanager
def open_runtime(home: Home) -> Iterator[Runtime]:
    with open_store(home) as store:
        yield Runtime(
            home=home,
            store=store,
            turns=Turns(home),
            clock=lambda: datetime.now(UTC),
            open_sources=open_sources,
            open_channel=lambda runtime: open_channel(home, runtime.settings.channel),
            open_model=_model,
            start_executor=start_executor,
            grants_of=grants_of,
        )
