"""Hermes's scheduler.

Its commands exit 0 when they fail, so each change is read back from its job file.
"""

import json
import re
from contextlib import suppress
from typing import Any

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen

Entry = dict[str, Any]  # one job, as Hermes stores it

# The first line of what Hermes keeps of a run: "# Cron Job: proactive-gate".
_OUR_OUTPUT = re.compile(rb"# Cron Job: proactive-(snapshot|sync|gate|deliver|dream)\s")


@frozen
class CronJob:
    """A script that Hermes should run on a schedule, with no agent and no delivery."""

    name: str
    schedule: str
    script: str

    def create_arguments(self) -> list[str]:
        """The arguments of the `hermes` command that registers this job."""
        options = ["--name", self.name, "--script", self.script, "--no-agent", "--deliver", "local"]
        return ["cron", "create", self.schedule, *options]

    def is_met_by(self, entry: Entry) -> bool:
        """Whether Hermes's entry is this job, neither edited nor paused."""
        wanted = {
            "name": self.name,
            "schedule_display": self.schedule,
            "script": self.script,
            "no_agent": True,
            "deliver": "local",
            "enabled": True,
        }
        return wanted.items() <= entry.items()


def registered(home: Home, name: str) -> list[Entry]:
    """Every job with this name: Hermes accepts duplicates."""
    path = home.root / "cron" / "jobs.json"
    try:
        entries = json.loads(path.read_bytes(), strict=False)
        if isinstance(entries, dict):
            entries = entries["jobs"]
        return [entry for entry in entries if entry.get("name") == name]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Problem("cron_unreadable") from error


def register(hermes: Hermes, job: CronJob) -> None:
    """Leave exactly one entry with the job's name, and that one as the job describes it."""
    has_one = False
    for entry in registered(hermes.home, job.name):
        if job.is_met_by(entry) and not has_one:
            has_one = True
        else:
            remove(hermes, entry)
    if not has_one:
        _create(hermes, job)


def remove(hermes: Hermes, entry: Entry) -> None:
    said = hermes.attempt("cron", "remove", entry["id"])
    remaining = registered(hermes.home, entry["name"])
    if any(other["id"] == entry["id"] for other in remaining):
        raise _no_effect(hermes.home, "remove", entry["name"], said)


def _create(hermes: Hermes, job: CronJob) -> None:
    said = hermes.attempt(*job.create_arguments())
    entries = registered(hermes.home, job.name)
    if not any(job.is_met_by(entry) for entry in entries):
        raise _no_effect(hermes.home, "create", job.name, said)


def _no_effect(home: Home, command: str, job_name: str, said: str) -> Problem:
    return Problem("cron_failed", command=command, job=job_name, profile=home.root, said=said)


def delete_output(home: Home) -> None:
    """Delete what Hermes has kept of our jobs' runs: on the console channel, our messages."""
    for path in (home.root / "cron" / "output").glob("*/*.md"):
        with suppress(FileNotFoundError):  # Hermes deletes old ones too
            with path.open("rb") as file:
                is_ours = _OUR_OUTPUT.match(file.readline())
            if is_ours:
                path.unlink()
