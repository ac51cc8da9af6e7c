"""Build the real `Runtime`: the one place where the adapters are put together.

An adapter is imported when it is first used, since most processes need few of them.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from hermes_proactive.adapters.profile import open_store, secrets_of
from hermes_proactive.adapters.short_process import variables_for_child
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app.confirmed import take_up_confirmations
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.home import Home
from hermes_proactive.model.platforms import CONSOLE
from hermes_proactive.model.ports import Channel, Model
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.model.sources import Source
from hermes_proactive.model.writes import Grants

EXECUTOR_SECONDS = 45
# Takes the folder of this very code as its first argument, and leaves the rest to the executor.
_START_EXECUTOR = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import hermes_proactive.executor.__main__"
)


def open_sources(runtime: Runtime) -> Sequence[Source]:
    return open_entries(runtime, *runtime.settings.sources)


def open_entries(runtime: Runtime, *entries: SourceSettings) -> Sequence[Source]:
    """The sources of some entries of the settings. One that is listed twice is opened once."""
    from hermes_proactive.adapters.providers import sources_of

    owner = runtime.owner
    secrets = secrets_of(runtime.store.binding)
    sources = {}
    for entry in entries:
        for source in sources_of(entry, runtime.home, runtime.settings, owner, secrets):
            sources[source.key] = source
    return list(sources.values())


def _grants(settings: Settings) -> Grants:
    from hermes_proactive.adapters.providers import grants_of

    return grants_of(settings)


def _channel(runtime: Runtime) -> Channel:
    from hermes_proactive.adapters.host.channel import Console, HermesChannel
    from hermes_proactive.app import destination

    if runtime.settings.channel == CONSOLE:
        return Console()
    return HermesChannel(runtime.home, destination.current(runtime))


def _model(runtime: Runtime) -> Model | None:
    """Hermes's language model, if the owner wants one for wording."""
    from hermes_proactive.adapters.host.hermes import find_hermes
    from hermes_proactive.adapters.host.language_model import HermesModel

    if not runtime.settings.wording.model:
        return None
    hermes = find_hermes(runtime.home)
    if hermes is None:
        return None
    return HermesModel(hermes)


def start_executor(runtime: Runtime, outbox_id: int) -> None:
    """Run one approved write in a child process, and wait for it.

    The child is given only the id, and its row says how it went. It has a process group of its
    own, so that it outlives the gateway.
    """
    import subprocess

    from hermes_proactive.adapters.host.hermes import NO_WINDOW

    python = [sys.executable, "-I", "-X", "utf8"]
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(
            [*python, "-c", _START_EXECUTOR, str(PACKAGE.parent), str(outbox_id)],
            input=b"",
            capture_output=True,
            timeout=EXECUTOR_SECONDS,
            env={**variables_for_child(), "HERMES_HOME": str(runtime.home.root)},
            start_new_session=True,
            creationflags=NO_WINDOW,
        )


@contextmanager
def open_runtime(home: Home) -> Iterator[Runtime]:
    """Open a profile with the real clock, sources, channel, model and executor."""
    with open_store(home) as store:
        runtime = Runtime(
            home=home,
            store=store,
            turns=Turns(home),
            clock=lambda: datetime.now(UTC),
            open_sources=open_sources,
            open_channel=_channel,
            open_model=_model,
            start_executor=start_executor,
            grants_of=_grants,
        )
        take_up_confirmations(runtime)
        yield runtime
