"""One clock for a profile, the fake Google and a sync's limits, on which waiting takes no time."""

from contextlib import ExitStack, contextmanager
from datetime import timedelta
from unittest.mock import patch

from hermes_proactive.adapters.sources.google import gmail
from hermes_proactive.app.stages import source_pass, sync
from hermes_proactive.jobs import follow_up
from hermes_proactive.jobs.backfill import keep_reading


class VirtualTime:
    def __init__(self, profile):
        self.profile = profile

    def monotonic(self):
        return self.profile.now.timestamp()

    def sleep(self, seconds):
        self.profile.now += timedelta(seconds=seconds)

    def run_sync_job(self, seconds_a_round=0):
        """The first slice and those that follow, as cron's job runs them."""

        def after_slice(runtime):
            self.sleep(seconds_a_round)
            follow_up(runtime, "sync")

        began = self.profile.now
        self.profile.run("sync")
        keep_reading(began, self.profile.runtime, after_slice)


@contextmanager
def virtual_time(profile, google):
    clock = VirtualTime(profile)
    google.clock = clock.monotonic
    with ExitStack() as patches:
        for module in (gmail, source_pass, sync):
            patches.enter_context(patch.object(module, "time", clock))
        yield clock
