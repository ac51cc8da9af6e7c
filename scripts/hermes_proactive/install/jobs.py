"""The five jobs: putting their launchers, cron entries and plugin into a profile, and taking them out."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from shlex import quote

from hermes_proactive.adapters.host import cron, plugin
from hermes_proactive.adapters.host.channel import REFUSALS
from hermes_proactive.adapters.host.facts import Facts, facts_path, read_facts, write_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.install import launcher
from hermes_proactive.install.bootstrap import ORIGIN, prune
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.shipped import PACKAGE, SHIPPED

# "every 1m" would fire every two minutes.
_SCHEDULES = {
    "snapshot": "* * * * *",
    "sync": "*/5 * * * *",
    "gate": "* * * * *",
    "deliver": "* * * * *",
    "dream": "17 * * * *",
}
JOBS = {
    job: cron.CronJob(f"proactive-{job}", when, f"proactive-{job}.py")
    for job, when in _SCHEDULES.items()
}

# Not templates: they are sent when nothing that could render one works.
BROKEN = {
    "en": "hermes-proactive has stopped working, so I may be missing things. For the fix: ",
    "fr": "hermes-proactive ne fonctionne plus : des choses peuvent m'échapper. Pour le réparer : ",
    "ko": "hermes-proactive가 멈춰서 놓치는 일이 있을 수 있어요. 해결 방법: ",
    "zh": "hermes-proactive 已停止工作，我可能会漏掉一些事。修复方法：",
}
REMOVED = {
    "en": "hermes-proactive was removed, so nudges are paused until you install it again. To clean up: ",
    "fr": "hermes-proactive a été retiré : les rappels sont en pause jusqu'à sa réinstallation. Pour nettoyer : ",
    "ko": "hermes-proactive가 삭제되어 다시 설치할 때까지 알림을 멈춰요. 정리하려면: ",
    "zh": "hermes-proactive 已被移除，重新安装前提醒将暂停。如需清理：",
}


def launcher_path(home: Home, job: str) -> Path:
    return home.root / "scripts" / JOBS[job].script


def write_launchers(home: Home) -> None:
    (home.root / "scripts").mkdir(exist_ok=True)
    for job in JOBS:
        write_private(launcher_path(home, job), Path(launcher.__file__).read_bytes())


def switch_to_this_code(home: Home, settings: Settings, hermes: Hermes | None) -> None:
    """Make the launchers and the plugin run this interpreter and this copy of the code, from their next call."""
    before, origin = read_facts(home), SHIPPED / ORIGIN
    command = _write_command(home, before) if origin.exists() else None
    name = command.stem if command else "hermes-proactive"
    notice = {
        "broken": f"{BROKEN[settings.language]}{name} doctor",
        "removed": f"{REMOVED[settings.language]}{name} uninstall",
        "send": (hermes or Hermes("hermes", home)).command("send"),
        "refusals": "|".join(REFUSALS.values()),
        "channel": settings.channel,
        "timezone": settings.timezone,
        **settings.quiet_hours.model_dump(mode="json", include={"start", "end"}),
    }
    facts = Facts(
        home=str(home.root),
        python=sys.executable,
        code=str(PACKAGE.parent),
        hermes=hermes.executable if hermes else None,
        skill=os.fsdecode(origin.read_bytes()) if origin.exists() else None,
        command=str(command) if command else None,
        notice=notice,
    )
    write_launchers(home)
    if hermes:
        plugin.copy(home)
    write_facts(home, facts)  # last, so that an update that is cut short is made again
    for path in home.run.glob("wake-*"):
        path.unlink(missing_ok=True)
    for mark in ("told-broken", "told-removed", *(f"broken-{job}" for job in JOBS)):
        (home.run / mark).unlink(missing_ok=True)
        (home.run / f"spare-{mark}").touch(mode=0o600)
    if (
        before and before.code != facts.code
    ):  # the last release stays: a job may still be running from it
        prune(home, [facts.python, facts.code, before.python, before.code])


def _write_command(home: Home, before: Facts | None) -> Path | None:
    """A script beside `hermes` in ~/.local/bin. A second profile gets a name of its own."""
    folder, windows = (
        Path(os.getenv("HERMES_REAL_HOME") or Path.home(), ".local", "bin"),
        os.name == "nt",
    )
    names = (
        f"hermes-proactive{end}{'.cmd' * windows}" for end in ("", f"-{home.root.name.strip('.')}")
    )
    path = next((folder / name for name in names if not os.path.lexists(folder / name)), None)
    if (
        before
        and before.command
        and (before.home == str(home.root) or not Home(Path(before.home)).state.exists())
    ):
        path = Path(before.command)
    python, cli = Path(sys.executable).resolve(), SHIPPED / "scripts" / "cli.py"
    script = f'#!/bin/sh\nexec "$(command -v {quote(str(python))} || echo python3)" {quote(str(cli))} "$@"\n'
    with suppress(OSError):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_private(path, os.fsencode(f'@"{python}" "{cli}" %*' if windows else script))
            path.chmod(0o700)
            return path
    return None


def wanted_jobs(home: Home, *, desktop: bool) -> list[cron.CronJob]:
    """A snapshot job that exists is kept: set-up may be run again over SSH, where no desktop shows."""
    return [
        entry
        for job, entry in JOBS.items()
        if job != "snapshot" or desktop or cron.registered(home, entry.name)
    ]


def uninstall(home: Home) -> list[str]:
    """A sentence for each thing that went, or that Hermes would not let go. Needs neither the store nor Hermes."""
    hermes, facts, said = find_hermes(home), read_facts(home), []
    for job, wanted in JOBS.items():
        try:
            for entry in cron.registered(home, wanted.name):
                if not hermes:
                    raise Problem(
                        "no_hermes", f"Hermes was not found. Run: hermes cron remove {entry['id']}"
                    )
                cron.remove(hermes, entry)
                said.append(f"Removed the job {wanted.name}.")
        except Problem as problem:
            said.append(f"Could not remove the job {wanted.name}. {problem.cause}")
        said += _delete(launcher_path(home, job))
    if plugin.folder(home).exists():
        if hermes:
            hermes.tell("plugins", "disable", plugin.NAME)
        shutil.rmtree(plugin.folder(home))
        said.append("Removed the plugin. A running gateway keeps it until it restarts.")
    if facts and facts.command and facts.home == str(home.root):  # a clone leaves the original's
        said += _delete(Path(facts.command))
    facts_path(home).unlink(missing_ok=True)
    return said


def _delete(path: Path) -> list[str]:
    said = [f"Removed {path}."] if path.exists() else []
    path.unlink(missing_ok=True)
    return said
