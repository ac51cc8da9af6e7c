"""Switch a profile to this release. `bootstrap` runs it when the Hub has delivered new code."""

import sys

from hermes_proactive import wiring
from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.host import cron
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.app import destination
from hermes_proactive.install import jobs
from hermes_proactive.install.switch import setup_lock, switch_to_this_code
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.platforms import CONSOLE


def update(home: Home) -> None:
    hermes = find_hermes(home)
    with setup_lock(home):
        switch_to_this_code(home, read_settings(home.config), hermes)
        if hermes:
            _mend_jobs(hermes)
    with wiring.open_runtime(home) as runtime:
        if runtime.settings.channel != CONSOLE:
            destination.current(runtime)  # a release before this one recorded none


def _mend_jobs(hermes: Hermes) -> None:
    """Register the jobs as this release wants them. One that the owner has paused stays paused."""
    for job in jobs.wanted_jobs(hermes.home, desktop=False):
        entries = cron.registered(hermes.home, job.name)
        if all(entry.get("enabled") for entry in entries):
            cron.register(hermes, job)


if __name__ == "__main__":
    try:
        update(Home.current())
    except (Problem, OSError) as problem:
        sys.exit(f"Warning: the update is not finished. {problem}")
