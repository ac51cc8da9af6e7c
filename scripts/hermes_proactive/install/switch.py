"""Making a profile's launchers and plugin run this interpreter and this copy of the code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.host.channel import REFUSALS
from hermes_proactive.adapters.host.facts import Facts, read_facts, write_facts
from hermes_proactive.adapters.host.hermes import SUBCOMMAND, Hermes
from hermes_proactive.install import jobs, launcher, releases
from hermes_proactive.install.command import USUAL_NAME, write_command
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.shipped import PACKAGE

LOCK_WAIT_SECONDS = 120


@contextmanager
def setup_lock(home: Home) -> Iterator[None]:
    """Keep other set-ups and updates out. Two at once would register each job twice."""
    home.create()
    try:
        with FileLock(home.run / "setup.lock", timeout=LOCK_WAIT_SECONDS, mode=0o600):
            yield
    except Timeout as error:
        raise Problem("setup_running") from error


def switch_to_this_code(home: Home, settings: Settings, hermes: Hermes | None) -> None:
    """Install the launchers, the plugin and the command. From now on they run this code."""
    before = read_facts(home)
    hub_folder = releases.origin_of_this_code()
    command = None
    command_name = USUAL_NAME
    if hub_folder:
        command = write_command(home, before)
    if command:
        command_name = command.stem

    jobs.write_launchers(home)
    executable = None
    if hermes:
        plugin.copy(home)
        executable = hermes.executable

    facts = Facts(
        home=str(home.root),
        python=sys.executable,
        code=str(PACKAGE.parent),
        hermes=executable,
        skill=hub_folder,
        command=_as_text(command),
        notice=_notice(settings, hermes or Hermes("hermes", home), command_name),
    )
    write_facts(home, facts)  # last, so that an update that is cut short is made again
    _reset_marks(home)
    if before and before.code != facts.code:
        # The previous release stays, because a job may still be running from it.
        releases.delete_unused(home, [facts.python, facts.code, before.python, before.code])


def _notice(settings: Settings, hermes: Hermes, command_name: str) -> dict[str, Any]:
    """Everything that a launcher or the plugin needs to tell the owner of a failure."""
    notice: dict[str, Any] = {
        "send": hermes.command("send"),
        "survey": hermes.command(SUBCOMMAND, "survey"),
        "refusals": "|".join(REFUSALS.values()),
        "channel": settings.channel,
        "timezone": settings.timezone,
        **settings.quiet_hours.model_dump(mode="json", include={"start", "end"}),
    }
    problems = {
        "broken": Problem("jobs_stopped", command=command_name),
        "removed": Problem("skill_removed", command=command_name),
        "failed": Problem("reply_failed", command=command_name),
    }
    for name, problem in problems.items():
        notice[name] = str(problem.explain(settings.language))
        # The owner may choose another language without running set-up again.
        for language in language_codes():
            notice[f"{name}:{language}"] = str(problem.explain(language))
    return notice


def _reset_marks(home: Home) -> None:
    """Wake every job and forget every failure. Each mark gets a spare file, for a full disk."""
    for wake_up in home.run.glob("wake-*"):
        wake_up.unlink(missing_ok=True)
    marks = ["told-broken", "told-removed"]
    marks += [f"broken-{job}" for job in jobs.JOBS]
    for mark in marks:
        launcher.unmark(str(home.state), mark)
        (home.run / f"spare-{mark}").touch(mode=0o600)


def _as_text(path: Path | None) -> str | None:
    if path is None:
        return None
    return str(path)
