"""Looking after a profile: its health, keys, backups, and what it must forget."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from hermes_proactive.adapters.turns import Turns
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


@contextmanager
def jobs_held(home: Home) -> Iterator[None]:
    """Wait for running jobs to end, and keep new ones out. Outer stages first, since they start the inner ones."""
    home.create()
    turns = Turns(home)
    with ExitStack() as stack:
        for stage in ("dream", "snapshot", "deliver", "gate", "sync"):
            if not stack.enter_context(turns.lock(stage, 120)):
                raise Problem(
                    "job_running", f"The {stage} job is still running.", "Try again in a minute."
                )
        yield
        turns.rouse("gate")
