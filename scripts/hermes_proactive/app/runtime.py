"""Everything that a job or a reply works with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app.world.owner import owner_with_aliases
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.ports import Channel, Clock, Model
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Source
from hermes_proactive.model.writes import Grants
from hermes_proactive.rules.schedule import Schedule


@dataclass(kw_only=True)
class Runtime:
    """One open profile, and its edges. `wiring` builds the real one and `replay` a virtual one.

    Only a top-level use case takes it; what that calls takes the parts that it uses. Making one
    writes nothing.
    """

    home: Home
    store: Store
    turns: Turns
    clock: Clock
    open_sources: Callable[["Runtime"], Sequence[Source]]  # no I/O until a source is pulled
    open_channel: Callable[["Runtime"], Channel]
    open_model: Callable[["Runtime"], Model | None] = lambda _: None
    # Takes an outbox id, and returns when the executor has ended.
    start_executor: Callable[["Runtime", int], None]
    grants_of: Callable[[Settings], Grants] = lambda _: {}
    is_throwaway: bool = False  # then it is not backed up
    settings: Settings = field(init=False)
    settings_problem: Problem | None = field(init=False)  # why `settings` are the last good ones
    settings_stamp: int = field(init=False)
    _remembered: Settings | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self._read_settings()

    def load_settings(self) -> None:
        """Take up the settings after having changed the file."""
        self._read_settings()
        self.remember_settings()

    def remember_settings(self) -> None:
        """Keep the settings in the store, to fall back on should the file break."""
        if self._remembered is self.settings:
            return
        if self.store.last_good_settings.get() != self.settings:
            self.store.last_good_settings.put("", self.settings)
        self._remembered = self.settings

    def _read_settings(self) -> None:
        """Read `config.json`. While it is broken, the last good settings stay in force."""
        self.settings_stamp = self.turns.config_stamp()
        try:
            self.settings = read_settings(self.home.config)
            self.settings_problem = None
        except Problem as problem:
            last_good = self.store.last_good_settings.get()
            if last_good is None:
                raise
            self.settings = last_good
            self.settings_problem = problem

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.settings)

    @property
    def owner(self) -> Owner:
        return owner_with_aliases(self.store, self.settings)

    @property
    def grants(self) -> Grants:
        """The sources that may be written to."""
        return self.grants_of(self.settings)

    @property
    def sources(self) -> Sequence[Source]:
        return self.open_sources(self)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction after which the gate and the other jobs must look again."""
        with self.store.transaction():
            yield
            self.turns.note_change()
