"""Hermes's scheduler. Its commands exit 0 when they fail, so each change is read back from its job file."""

import json
from collections.abc import Callable
from typing import Any

from hermes_proactive.adapters.host.hermes import RETRY, Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen

Entry = dict[str, Any]  # one job, as Hermes stores it


@frozen
class CronJob:
    name: str
    schedule: str
    script: str

    def create_arguments(self) -> list[str]:
        options = ["--name", self.name, "--script", self.script, "--no-agent", "--deliver", "local"]
        return ["cron", "create", self.schedule, *options]

    def is_met_by(self, entry: Entry) -> bool:
        wanted = {
            "name": self.name,
            "script": self.script,
            "no_agent": True,
            "deliver": "local",
            "enabled": True,
        }
        return wanted.items() <= entry.items() and entry.get("schedule_display") == self.schedule


def registered(home: Home, name: str) -> list[Entry]:
    """Every job with this name: Hermes accepts duplicates."""
    path = home.root / "cron" / "jobs.json"
    try:
        data = json.loads(path.read_bytes(), strict=False)
        return [
            entry
            for entry in (data["jobs"] if isinstance(data, dict) else data)
            if entry.get("name") == name
        ]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Problem(
            "cron_unreadable",
            "cron/jobs.json is damaged.",
            "Mend it until `hermes cron list` works.",
        ) from error


def register(hermes: Hermes, job: CronJob) -> None:
    entries = registered(hermes.home, job.name)
    kept = next((entry for entry in entries if job.is_met_by(entry)), None)
    for entry in entries:
        if entry is not kept:
            remove(hermes, entry)
    if kept is None:
        _change(hermes, job.create_arguments(), job.name, lambda now: any(map(job.is_met_by, now)))


def remove(hermes: Hermes, entry: Entry) -> None:
    arguments = ["cron", "remove", entry["id"]]
    _change(
        hermes,
        arguments,
        entry["name"],
        lambda now: all(other["id"] != entry["id"] for other in now),
    )


def _change(
    hermes: Hermes, arguments: list[str], name: str, worked: Callable[[list[Entry]], bool]
) -> None:
    said = hermes.tell(*arguments)
    if not worked(registered(hermes.home, name)):
        cause = f"`hermes cron {arguments[1]}` had no effect on {name} in {hermes.home.root}. Hermes said: {said}"
        raise Problem("cron_failed", cause, RETRY)
