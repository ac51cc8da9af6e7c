"""Record presence."""

from ..presence.probe import probe
from ..presence.recording import record
from ..runtime import Runtime


def run(runtime: Runtime) -> None:
	with runtime.turns.lock("snapshot") as held:
		if held:
			record(runtime, probe(runtime.settings.presence, runtime.clock())[0])
