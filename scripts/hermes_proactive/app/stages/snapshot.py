"""The snapshot job: record presence."""

from hermes_proactive.adapters.desktop.probe import probe
from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.runtime import Runtime


def run(runtime: Runtime) -> None:
    with runtime.turns.lock("snapshot") as held:
        if held:
            record(runtime, probe(runtime.settings.presence, runtime.clock())[0])
