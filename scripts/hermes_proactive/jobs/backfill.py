"""Keep the sync job going, slice after slice, while a source has more to give.

Hermes starts a job next at the first of its times after it has ended. So the job ends just before
one of them, and the next run follows on at once.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import sync

INTERVALS = 3  # of the sync job, which one run may fill
MARGIN = timedelta(seconds=20)  # for the last batch, and for the stages that follow it
SHORTEST_SLICE_SECONDS = 5


def keep_reading(
    began: datetime,
    open_round: Callable[[], AbstractContextManager[Runtime]],
    follow_up: Callable[[Runtime], None],
) -> None:
    """Read on after the first slice of a run.

    Each round opens the profile anew, since its settings, key or store may have been replaced.
    """
    into_interval = timedelta(seconds=began.timestamp()) % sync.INTERVAL
    end = began - into_interval + INTERVALS * sync.INTERVAL - MARGIN
    while True:
        with open_round() as runtime:
            now = runtime.clock()
            seconds_left = (end - now).total_seconds()
            if now < began or seconds_left < SHORTEST_SLICE_SECONDS or not sync.has_more(runtime):
                return
            seconds = min(seconds_left, sync.SLICE_SECONDS)
            sync.run(runtime, seconds=seconds, only=sync.due_sources(runtime))
            follow_up(runtime)
