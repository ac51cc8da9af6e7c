"""Switch a profile to this release. `bootstrap` runs it when the Hub has delivered new code."""

import sys

from ..errors import Problem
from ..home import Home
from ..host import cron
from ..host.hermes import find_hermes
from ..settings.load import read_settings
from . import jobs, setup


def update(home: Home) -> None:
	hermes = find_hermes(home)
	with setup.alone(home):
		jobs.switch_to_this_code(home, read_settings(home.config), hermes)
		for job in jobs.wanted_jobs(home, desktop=False):
			if hermes and all(entry.get("enabled") for entry in cron.registered(home, job.name)):  # paused stays so
				cron.register(hermes, job)


if __name__ == "__main__":
	try:
		update(Home.current())
	except (Problem, OSError) as problem:
		sys.exit(f"Warning: the update is not finished. {problem}")
