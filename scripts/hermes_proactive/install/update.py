"""Switch a profile to this release. `bootstrap` runs it when the Hub has delivered new code."""

import sys

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.host import cron
from hermes_proactive.adapters.host.hermes import find_hermes
from hermes_proactive.install import jobs, setup
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


def update(home: Home) -> None:
    hermes = find_hermes(home)
    with setup.alone(home):
        jobs.switch_to_this_code(home, read_settings(home.config), hermes)
        for job in jobs.wanted_jobs(home, desktop=False):
            if hermes and all(
                entry.get("enabled") for entry in cron.registered(home, job.name)
            ):  # paused stays so
                cron.register(hermes, job)


if __name__ == "__main__":
    try:
        update(Home.current())
    except (Problem, OSError) as problem:
        sys.exit(f"Warning: the update is not finished. {problem}")
