"""Taking the jobs, the launchers, the plugin and the command out of a profile."""

import shutil
from pathlib import Path

from hermes_proactive.adapters.host import cron, plugin
from hermes_proactive.adapters.host.facts import facts_path, read_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.install import jobs
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home


def uninstall(home: Home) -> list[str]:
    """Remove everything but the owner's data. Needs neither the store nor Hermes.

    Returns a sentence for each thing that went, or that Hermes would not let go.
    """
    hermes = find_hermes(home)
    facts = read_facts(home)
    report = []
    for job, cron_job in jobs.JOBS.items():
        report += _remove_job(home, hermes, cron_job.name)
        report += _remove_file(jobs.launcher_path(home, job))
    report += _remove_plugin(home, hermes)
    if facts and facts.command and facts.belong_to(home):  # a clone leaves the original's command
        report += _remove_file(Path(facts.command))
    facts_path(home).unlink(missing_ok=True)
    return report


def _remove_job(home: Home, hermes: Hermes | None, name: str) -> list[str]:
    report = []
    try:
        for entry in cron.registered(home, name):
            if hermes is None:
                raise Problem("no_hermes-to_remove_job", job_id=entry["id"])
            cron.remove(hermes, entry)
            report.append(f"Removed the job {name}.")
    except Problem as problem:
        report.append(f"Could not remove the job {name}. {problem.cause}")
    return report


def _remove_plugin(home: Home, hermes: Hermes | None) -> list[str]:
    if not plugin.folder(home).exists():
        return []
    if hermes:
        plugin.disable(hermes)
    shutil.rmtree(plugin.folder(home))
    return ["Removed the plugin. A running gateway keeps it until it restarts."]


def _remove_file(path: Path) -> list[str]:
    try:
        path.unlink()
    except FileNotFoundError:
        return []
    return [f"Removed {path}."]
