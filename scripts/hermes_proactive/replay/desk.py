"""The owner's desk in a replay."""

from hermes_proactive.app.presence.recording import record
from hermes_proactive.model.presence import Snapshot
from hermes_proactive.replay.scenario import PresenceStep
from hermes_proactive.replay.stage import Stage

_LONGEST_APP_NAME = 200


class Desk:
    """Gives the snapshots that a desktop would give while a presence step holds."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._presence: PresenceStep | None = None
        self._last_input = stage.now

    def set(self, presence: PresenceStep | None) -> None:
        """Change what the owner is doing. None means that there is no signal."""
        previous = self._presence
        was_idle = previous is not None and previous.idle
        if not was_idle:
            self._last_input = self.stage.now
        if previous is not None and presence is None:
            self._record(Snapshot(at=self.stage.now, idle_seconds=None))
        self._presence = presence

    def snapshot(self) -> None:
        """Record this minute, as the snapshot job would."""
        presence = self._presence
        if presence is None:
            return
        now = self.stage.now
        idle_seconds = 0.0
        if presence.idle:
            idle_seconds = (now - self._last_input).total_seconds()
        snapshot = Snapshot(
            at=now,
            idle_seconds=idle_seconds,
            app=presence.app[:_LONGEST_APP_NAME],
            remote=presence.remote,
        )
        self._record(snapshot)

    def _record(self, snapshot: Snapshot) -> None:
        record(self.stage.runtime, snapshot)
