"""The five cron jobs. A stage that leaves work for the next one runs it at once; cron is the safety net."""

import importlib
import sys

from ..errors import Problem
from ..home import Home
from ..log import log, start_log, whereabouts
from ..runtime import Runtime

JOBS = ("snapshot", "sync", "gate", "dream", "deliver")
UNUSABLE = 3  # the store or key cannot be used, so it falls to the launcher to tell the owner


def _stage(runtime: Runtime, job: str) -> None:
	importlib.import_module(f"{__name__}.{job}").run(runtime)


def run_job(runtime: Runtime, job: str) -> None:
	_stage(runtime, job)
	if job == "sync":
		from ..actions.executor import after_sync
		from ..dreaming.passes import micro

		after_sync(runtime)
		micro(runtime)
	for following in ("gate", "deliver"):
		if job not in (following, "deliver") and runtime.turns.is_due(following, runtime.clock()):
			_stage(runtime, following)


def main(job: str) -> int:
	"""Prints only an impersonal code, and only on failure: cron keeps what is printed."""
	from ..wiring import open_runtime

	try:
		with open_runtime(Home.current()) as runtime:
			start_log(runtime.home)
			run_job(runtime, job)
			(runtime.home.run / f"ran-{job}").touch(mode=0o600)
	except Problem as problem:
		log.error("%s: %s", job, problem.code)
		print(problem.code, file=sys.stderr)
		return UNUSABLE
	except Exception as error:
		log.error("%s: %s", job, whereabouts(error))
		print(f"crashed: {whereabouts(error)}", file=sys.stderr)
		return 1
	return 0
