"""The five jobs, their schedules and their launchers."""

from pathlib import Path

from hermes_proactive.adapters.host import cron
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.install import launcher
from hermes_proactive.model.home import Home

EVERY_MINUTE = "* * * * *"  # Hermes's "every 1m" would fire every two minutes
EVERY_FIVE_MINUTES = "*/5 * * * *"
EVERY_QUARTER_HOUR = "7,22,37,52 * * * *"
EVERY_HOUR = "17 * * * *"

DESKTOP_JOB = "snapshot"  # registered only where there is a desktop to watch


def _cron_job(job: str, schedule: str) -> cron.CronJob:
    return cron.CronJob(name=f"proactive-{job}", schedule=schedule, script=f"proactive-{job}.py")


JOBS = {
    "snapshot": _cron_job("snapshot", EVERY_MINUTE),
    "sync": _cron_job("sync", EVERY_FIVE_MINUTES),
    "gate": _cron_job("gate", EVERY_MINUTE),
    # The gate job delivers too, in the minute in which that is due. This is for when it fails.
    "deliver": _cron_job("deliver", EVERY_QUARTER_HOUR),
    "dream": _cron_job("dream", EVERY_HOUR),
}


def launcher_path(home: Home, job: str) -> Path:
    return home.root / "scripts" / JOBS[job].script


def write_launchers(home: Home) -> None:
    """Each job's launcher is a copy of the same file, which reads its job from its own name."""
    content = Path(launcher.__file__).read_bytes()
    (home.root / "scripts").mkdir(exist_ok=True)
    for job in JOBS:
        write_private(launcher_path(home, job), content)


def wanted_jobs(home: Home, *, desktop: bool) -> list[cron.CronJob]:
    """The jobs that this profile should have.

    A snapshot job that exists is kept: set-up may be run again over SSH, where no desktop shows.
    """
    wanted = dict(JOBS)
    if not desktop and not cron.registered(home, JOBS[DESKTOP_JOB].name):
        del wanted[DESKTOP_JOB]
    return list(wanted.values())
