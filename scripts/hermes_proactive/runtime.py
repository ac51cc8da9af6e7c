"""Everything that a job or a reply works with. `wiring` builds the real one and `replay` a virtual one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from .errors import Problem
from .home import Home
from .records import Owner, frozen
from .schedule import Schedule
from .settings import Settings
from .settings.load import read_settings
from .sources import Source
from .store import Store
from .turns import Turns

Clock = Callable[[], datetime]  # aware, in UTC


@frozen
class Receipt:
	"""`not_sent` only when that is certain: it is the one outcome that allows another try."""

	outcome: Literal["sent", "not_sent", "unknown"]
	reason: str = ""  # an impersonal code
	message_id: str = ""  # the platform's


class Channel(Protocol):
	def send(self, text: str) -> Receipt:
		"""Try once. Never raises."""


class Model(Protocol):
	def complete(self, prompt: str) -> str | None:
		"""Text in, text out, with no tools and no memory. None after a failure or a time-out."""


class Secrets(Protocol):
	"""Small named values of one profile, kept outside it. Raises `Problem` when the place cannot be reached."""

	def get(self, name: str) -> str | None: ...

	def set(self, name: str, value: str) -> None: ...

	def delete(self, name: str) -> None: ...


def owner_of(settings: Settings, aliases: Sequence[str] = ()) -> Owner:
	addresses = frozenset((*settings.me, *aliases))
	return Owner(addresses, settings.timezone, settings.language, settings.reading.date_order)


@dataclass(kw_only=True)
class Runtime:
	home: Home
	store: Store
	turns: Turns
	clock: Clock
	open_sources: Callable[["Runtime"], Sequence[Source]]  # no I/O until a source is pulled
	open_channel: Callable[["Runtime"], Channel]
	open_model: Callable[["Runtime"], Model | None] = lambda _: None
	start_executor: Callable[["Runtime", int], None]  # for one outbox id; returns when the executor has ended
	settings: Settings = field(init=False)
	settings_problem: Problem | None = field(init=False)  # why `settings` are the last good ones
	settings_stamp: int = field(init=False)

	def __post_init__(self) -> None:
		self.load_settings()

	def load_settings(self) -> None:
		last_good = self.store.shelf("settings", Settings)
		self.settings_stamp = self.turns.config_stamp()
		before = last_good.get()
		try:
			self.settings, self.settings_problem = read_settings(self.home.config), None
		except Problem as problem:
			if before is None:
				raise
			self.settings, self.settings_problem = before, problem
		if self.settings != before:
			last_good.put("", self.settings)

	@property
	def schedule(self) -> Schedule:
		return Schedule(self.settings)

	@property
	def owner(self) -> Owner:
		return owner_of(self.settings, self.store.shelf("alias", str).all())

	@property
	def sources(self) -> Sequence[Source]:
		return self.open_sources(self)

	@contextmanager
	def changing(self) -> Iterator[None]:
		"""A transaction after which the gate must look again."""
		with self.store.transaction():
			yield
			self.turns.rouse("gate")
