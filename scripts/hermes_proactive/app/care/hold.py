"""Keep the jobs out while the whole store is worked on."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from hermes_proactive.adapters.turns import Turns
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home

# A stage that starts another is locked before it, or each would wait for the other.
_LOCK_ORDER = ("dream", "snapshot", "deliver", "gate")
_WAIT_SECONDS = 120


@contextmanager
def jobs_held(home: Home) -> Iterator[None]:
    """Wait for running jobs to end and keep new ones out. Afterwards they all look again."""
    home.create()
    turns = Turns(home)
    with ExitStack() as locks:
        for stage in _LOCK_ORDER:
            is_locked = locks.enter_context(turns.lock(stage, _WAIT_SECONDS))
            if not is_locked:
                raise Problem("job_running", job=stage)
        locks.enter_context(sources_held(turns))
        yield
        turns.note_change()


@contextmanager
def sources_held(turns: Turns) -> Iterator[None]:
    """Wait until no source is being read, and keep it so."""
    with turns.all_sources_lock(_WAIT_SECONDS) as held:
        if not held:
            raise Problem("job_running", job="sync")
        yield
