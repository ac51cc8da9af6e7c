"""A scenario's desktop."""

from ..presence.attention import Snapshot
from ..presence.recording import record
from .scenario import PresenceStep
from .stage import Stage


class Desk:
	def __init__(self, stage: Stage) -> None:
		self.stage, self._input_at = stage, stage.now
		self._step: PresenceStep | None = None

	def set(self, presence: PresenceStep | None) -> None:
		if not (self._step and self._step.idle):
			self._input_at = self.stage.now
		if self._step and not presence:
			record(self.stage.runtime, Snapshot(at=self.stage.now, idle_seconds=None))
		self._step = presence

	def snapshot(self) -> None:
		if step := self._step:
			now = self.stage.now
			idle = (now - self._input_at).total_seconds() if step.idle else 0
			record(self.stage.runtime, Snapshot(at=now, idle_seconds=idle, app=step.app[:200], remote=step.remote))
