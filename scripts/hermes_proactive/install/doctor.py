"""Try each part for real. Nothing found here names a person, an account or a path."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import psutil

from hermes_proactive import wiring
from hermes_proactive.adapters.host import cron, plugin
from hermes_proactive.adapters.host.facts import Facts, read_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.host.inner import Survey, survey
from hermes_proactive.app import mode
from hermes_proactive.app.actions.approval import has_write_access
from hermes_proactive.app.care.health import RESTART, Part, parts
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.install import bootstrap, jobs, setup
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.sources import Pull

SETUP = "Run: hermes-proactive setup --yes"
_OPEN = """
import sys
sys.path.insert(0, sys.argv[1])
from hermes_proactive.app.care.health import Home, Path, check
print(*(part.reason for part in check(Home(Path(sys.argv[2]))) if part.part == "key" and part.failing))
"""
_SESSION = ("HOME", "PATH", "DISPLAY", "DBUS_", "XDG_", "PYTHON_KEYRING_")
_AS_STORED = {"store", "mode", "settings", "outbox", "none_linked"}


def _part(name: str, fault: str | None, fix: str, *, required: bool = True) -> Part:
    return Part(name, "blocked", fault, fix, required) if fault else Part(name, "healthy", "")


def examine(home: Home, *, send: bool = False) -> Iterator[Part]:
    hermes, facts = find_hermes(home), read_facts(home)
    found = survey(hermes)
    try:
        with wiring.open_runtime(home) as runtime:
            yield from (part for part in parts(runtime) if {part.part, part.reason} & _AS_STORED)
            yield from _sources(runtime)
            yield from _channel(runtime, hermes, found, send)
            if has_write_access(runtime) and (not found or found.terminal == "local"):
                fix = "The agent's terminal runs as you, so the plugin's guard is no hard boundary. Sandbox it."
                yield _part("writes", "local_terminal", fix, required=False)
    except Problem as problem:
        yield _part("store", problem.code, problem.fix or "See: hermes-proactive status")
    if facts is None or facts.home != str(home.root):
        yield _part("install", "not_installed", SETUP)
        return
    yield _cron_key(home, facts, found)
    if facts.skill:
        yield _skill(home, facts, Path(facts.skill))
    if hermes:
        yield from _gateway(hermes, found)
        yield from _jobs(home)
    else:
        yield _part(
            "jobs", "no_hermes", f"{SETUP} --hermes EXECUTABLE", required=bool(facts.hermes)
        )


def _sources(runtime: Runtime) -> Iterator[Part]:
    for number, entry in enumerate(runtime.settings.sources, 1):
        fault, fix = None, "Check its path in config.json."
        try:
            for source in wiring.open_entries(runtime, entry):
                next(iter(source.pull(Pull({}, runtime.clock(), set))), None)
        except Exception as error:
            fault = error.code if isinstance(error, Problem) else type(error).__name__
            if entry.type not in ("mail", "calendar"):
                first = (
                    "Log in again"
                    if getattr(error, "needs_login", False)
                    else "Check the network. If it lasts"
                )
                fix = f"{first}: hermes-proactive connect {entry.type.removesuffix('_url')}"
        yield _part(f"source {number} ({entry.type})", fault, fix)


def _channel(
    runtime: Runtime, hermes: Hermes | None, found: Survey | None, send: bool
) -> Iterator[Part]:
    channel, pin = runtime.settings.channel, mode.pinned_owner(runtime.store)
    if channel == "console":
        return
    credentials = "Check the network, then: hermes gateway setup"
    if send:
        receipt = setup.send_once(runtime, f"test:{time.time()}", "hermes-proactive doctor: OK")
        yield _part("channel", receipt.reason if receipt else None, credentials)
    elif not found:
        yield _part(
            "channel", "not_checked", "Run: hermes-proactive doctor --send", required=not hermes
        )
    elif fault := found.fault(channel):
        yield _part("channel", "not_configured", fault)
    else:
        linked = found.gateway and channel.partition(":")[0] in found.connected
        yield _part(
            "channel",
            None if linked else "not_connected",
            credentials if found.gateway else RESTART,
        )
    yield _part(
        "owner",
        None if pin else "not_pinned",
        "Send /nudge on in your private chat.",
        required=False,
    )


def _cron_key(home: Home, facts: Facts, found: Survey | None) -> Part:
    """With the jobs' interpreter. On Linux a keyring is found through the gateway's session, not this one."""
    session = None
    if sys.platform == "linux" and found and found.gateway:
        with suppress(psutil.Error):
            theirs = psutil.Process(found.gateway).environ()
            session = {name: value for name, value in theirs.items() if name.startswith(_SESSION)}
    try:
        command = [facts.python, "-I", "-c", _OPEN, facts.code, str(home.root)]
        done = subprocess.run(
            command, env=session, capture_output=True, text=True, timeout=60, check=True
        )
        fault = done.stdout.strip()
    except subprocess.TimeoutExpired:
        fault = "keyring_locked"
    except (OSError, subprocess.CalledProcessError):
        return _part("venv", "broken", SETUP)
    fix = "Unlock the keyring, and start the gateway in your desktop session."
    return _part(
        "key in cron", fault, fix if "keyring" in fault else "See: hermes-proactive status"
    )


def _skill(home: Home, facts: Facts, skill: Path) -> Part:
    if not skill.exists():
        return _part("skill", "removed", "Install it again, or run: hermes-proactive uninstall")
    newest = max(home.state.glob(f"releases/*/{bootstrap.ORIGIN}"), key=os.path.getmtime)
    fault = None if newest.parent == Path(facts.code).parent else "update_failed"
    return _part(
        "skill", fault, "Run scripts/cli.py in the skill's folder to see why.", required=False
    )


def _gateway(hermes: Hermes, found: Survey | None) -> Iterator[Part]:
    if found:
        yield _part("gateway", None if found.gateway else "not_running", RESTART)
    if not (plugin.folder(hermes.home).exists() and plugin.is_enabled(hermes)):
        yield _part("plugin", "not_enabled", SETUP)
    elif found:
        yield _part(
            "plugin",
            None if plugin.is_loaded(hermes.home, found.gateway) else "not_loaded",
            RESTART,
        )


def _jobs(home: Home) -> Iterator[Part]:
    for job, wanted in jobs.JOBS.items():
        entries = cron.registered(home, wanted.name)
        if job == "snapshot" and not entries:
            continue
        if (
            len(entries) != 1
            or not wanted.is_met_by(entries[0])
            or not jobs.launcher_path(home, job).exists()
        ):
            yield _part(f"job {job}", "missing_or_changed", SETUP)
        elif (home.run / f"broken-{job}").exists() or entries[0].get("last_status") == "error":
            yield _part(
                f"job {job}", "failing", "Mend what fails above; `hermes cron list` has the code."
            )
        else:
            last = datetime.fromisoformat(
                entries[0].get("last_run_at") or entries[0]["created_at"]
            ).timestamp()
            late = time.time() - last > (7200 if job == "dream" else 900)
            yield _part(f"job {job}", "not_run_lately" if late else None, RESTART)
