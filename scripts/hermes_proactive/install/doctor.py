"""Try each part for real. Nothing found here names a person, an account or a path."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import psutil

from hermes_proactive import wiring
from hermes_proactive.adapters.host import cron, features, plugin
from hermes_proactive.adapters.host.facts import Facts, read_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.host.survey import Survey, survey
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import PROVIDERS, ProviderContext, has_write_access
from hermes_proactive.adapters.short_process import variables_for_child
from hermes_proactive.app import destination, mode
from hermes_proactive.app.care.health import parts
from hermes_proactive.app.care.host_health import RESTART
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.install import bundle, jobs, releases, setup
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.platforms import CONSOLE, platform_of
from hermes_proactive.model.sources import Pull
from hermes_proactive.model.status import Part, PartState

SETUP = "Run: hermes-proactive setup --yes"
STATUS = "See: hermes-proactive status"
CREDENTIALS = "Check the network, then: hermes gateway setup"
UNLOCK = "Unlock the keyring, and start the gateway in your desktop session."
SANDBOX = "The agent's terminal runs as you, so the plugin's guard is no hard boundary. Sandbox it."

KEY_TIMEOUT_SECONDS = 60
LATE_SECONDS = 15 * 60
DREAM_LATE_SECONDS = 2 * 60 * 60

# The parts and reasons of `status` that no real call would improve on.
_TAKEN_FROM_STATUS = {"store", "mode", "settings", "outbox", "none_linked"}
# The variables through which a Linux process finds its keyring begin like this.
_SESSION_VARIABLES = ("HOME", "PATH", "DISPLAY", "DBUS_", "XDG_", "PYTHON_KEYRING_")
# Runs the command line of the code in the folder that is its first argument.
_COMMAND_LINE = """
import sys
sys.path.insert(0, sys.argv.pop(1))
from hermes_proactive.cli import main
main()
"""


def examine(home: Home, *, send: bool = False) -> Iterator[Part]:
    """Each part as it is found. With `send`, the channel is tried with a real message."""
    hermes = find_hermes(home)
    found = survey(hermes)
    try:
        with wiring.open_runtime(home) as runtime:
            yield from _parts_behind_the_key(runtime, hermes, found, send=send)
    except Problem as problem:
        yield _failing("store", problem.code, problem.fix or STATUS)

    facts = read_facts(home)
    if facts is None or not facts.belong_to(home):
        yield _failing("install", "not_installed", SETUP)
        return
    yield _key_in_cron(facts, found)
    if facts.skill:
        yield _skill(home, Path(facts.skill), Path(facts.code))
    if hermes:
        yield from _gateway_and_plugin(hermes, found)
        yield from _features(hermes)
        yield from _jobs(home)
    else:
        fix = f"{SETUP} --hermes EXECUTABLE"
        yield _failing("jobs", "no_hermes", fix, required=bool(facts.hermes))


def _healthy(name: str) -> Part:
    return Part(name, PartState.HEALTHY, "")


def _failing(name: str, reason: str, fix: str, *, required: bool = True) -> Part:
    return Part(name, PartState.BLOCKED, reason, fix, required)


# What needs the store


def _parts_behind_the_key(
    runtime: Runtime, hermes: Hermes | None, found: Survey | None, *, send: bool
) -> Iterator[Part]:
    for part in parts(runtime):
        if part.part in _TAKEN_FROM_STATUS or part.reason in _TAKEN_FROM_STATUS:
            yield part
    yield from _sources(runtime)
    yield from _write_access(runtime)

    channel = runtime.settings.channel
    if channel != CONSOLE:
        chosen = destination.current(runtime)
        problem = found and found.problem_with(chosen)
        if problem:
            yield _failing("channel", problem.code, str(problem))
        elif send:
            yield _channel_by_sending(runtime)
        else:
            yield _channel_by_asking(chosen, hermes, found)
        yield _owner(channel, is_pinned=mode.pinned_owner(runtime.store) is not None)

    is_sandboxed = found is not None and found.terminal != "local"
    if has_write_access(runtime.settings) and not is_sandboxed:
        yield _failing("writes", "local_terminal", SANDBOX, required=False)


def _sources(runtime: Runtime) -> Iterator[Part]:
    """Read a first batch from each source, and keep none of it."""
    for number, entry in enumerate(runtime.settings.sources, start=1):
        name = f"source {number} ({entry.type})"
        try:
            for source in wiring.open_entries(runtime, entry):
                batches = source.pull(Pull({}, runtime.clock(), set))
                next(iter(batches), None)
        except Problem as problem:
            yield _failing(name, problem.code, _source_fix(entry.type, problem))
        except Exception as error:
            yield _failing(name, type(error).__name__, _source_fix(entry.type, error))
        else:
            yield _healthy(name)


def _write_access(runtime: Runtime) -> Iterator[Part]:
    """Try each grant that can be tried without writing anything."""
    secrets = secrets_of(runtime.store.binding)
    context = ProviderContext(runtime.home, runtime.settings, runtime.owner, secrets)
    for number, entry in enumerate(runtime.settings.sources, start=1):
        provider = PROVIDERS[entry.type]
        writing = provider.writing
        if not (writing and writing.check and writing.is_granted(entry)):
            continue
        name = f"write access {number} ({entry.type})"
        try:
            writing.check(entry, context)
        except Problem as problem:
            fix = f"Run: hermes-proactive connect {provider.connect} --write"
            yield _failing(name, problem.code, fix, required=False)
        else:
            yield _healthy(name)


def _source_fix(source_type: str, error: Exception) -> str:
    """Our own advice: the problem's may name the account."""
    subcommand = PROVIDERS[source_type].connect
    if not subcommand:  # files need no login
        return "Check its path in config.json."
    connect = f"hermes-proactive connect {subcommand}"
    if isinstance(error, SourceProblem) and error.needs_login:
        return f"Log in again: {connect}"
    return f"Check the network. If it lasts: {connect}"


def _channel_by_sending(runtime: Runtime) -> Part:
    channel = runtime.open_channel(runtime)
    key = f"test:{time.time()}"
    receipt = setup.send_once(runtime.store, channel, key, "hermes-proactive doctor: OK")
    if receipt and receipt.reason:
        return _failing("channel", receipt.reason, CREDENTIALS)
    return _healthy("channel")


def _channel_by_asking(chosen: Destination, hermes: Hermes | None, found: Survey | None) -> Part:
    if found is None:
        fix = "Run: hermes-proactive doctor --send"
        return _failing("channel", "not_checked", fix, required=hermes is None)
    if not found.gateway:
        return _failing("channel", "not_connected", RESTART)
    if chosen.platform not in found.connected:
        return _failing("channel", "not_connected", CREDENTIALS)
    return _healthy("channel")


def _owner(channel: str, *, is_pinned: bool) -> Part:
    if is_pinned:
        return _healthy("owner")
    fix = f"Send {platform_of(channel).command} on in your private chat."
    return _failing("owner", "not_pinned", fix, required=False)


# What is installed


def _key_in_cron(facts: Facts, found: Survey | None) -> Part:
    """Whether a job could open the store, with the jobs' interpreter and the gateway's session.

    It asks `status --json`, which every release answers alike: the jobs may run another one.
    """
    name = "key in cron"
    command = [facts.python, "-I", "-c", _COMMAND_LINE, facts.code, "status", "--json"]
    variables = {**_gateway_session(found), "HERMES_HOME": facts.home}
    try:
        done = subprocess.run(
            command, env=variables, capture_output=True, timeout=KEY_TIMEOUT_SECONDS
        )
        lines = [json.loads(line) for line in done.stdout.splitlines()]
    except subprocess.TimeoutExpired:
        return _failing(name, "keyring_locked", UNLOCK)
    except (OSError, ValueError):
        lines = []
    if not lines:
        return _failing("venv", "broken", SETUP)

    for line in lines:
        if line["part"] != "key" or line["state"] == "healthy" or not line["required"]:
            continue
        if line["reason"].startswith("keyring"):
            return _failing(name, line["reason"], UNLOCK)
        return _failing(name, line["reason"], STATUS)
    return _healthy(name)


def _gateway_session(found: Survey | None) -> dict[str, str]:
    """The variables that a job would have. On Linux they decide whether it finds the keyring."""
    if sys.platform != "linux" or found is None or not found.gateway:
        return variables_for_child()
    try:
        theirs = psutil.Process(found.gateway).environ()
    except psutil.Error:
        return variables_for_child()
    return {name: value for name, value in theirs.items() if name.startswith(_SESSION_VARIABLES)}


def _skill(home: Home, hub_folder: Path, code_in_use: Path) -> Part:
    if not hub_folder.exists():
        return _failing("skill", "removed", "Install it again, or run: hermes-proactive uninstall")
    if bundle.undelivered(hub_folder):
        return _failing("skill", "incomplete", "Install the skill again.", required=False)
    if releases.newest_release(home) != code_in_use.parent:
        fix = "Run scripts/cli.py in the skill's folder to see why."
        return _failing("skill", "update_failed", fix, required=False)
    return _healthy("skill")


def _gateway_and_plugin(hermes: Hermes, found: Survey | None) -> Iterator[Part]:
    if found and found.gateway:
        yield _healthy("gateway")
    elif found:
        yield _failing("gateway", "not_running", RESTART)

    if not plugin.folder(hermes.home).exists() or not plugin.is_enabled(hermes):
        yield _failing("plugin", "not_enabled", SETUP)
    elif found and plugin.is_loaded(hermes.home, found.gateway):
        yield _healthy("plugin")
    elif found:
        yield _failing("plugin", "not_loaded", RESTART)


def _features(hermes: Hermes) -> Iterator[Part]:
    """Name each hook or mode that we depend on and this Hermes does not have."""
    lacking = features.lacking(hermes)
    for feature in lacking:
        fix = f"{feature.consequence} {feature.fix}"
        yield _failing("hermes", feature.name, fix, required=feature.required)
    if not lacking:
        yield _healthy("hermes")


def _jobs(home: Home) -> Iterator[Part]:
    for job, wanted in jobs.JOBS.items():
        entries = cron.registered(home, wanted.name)
        if entries or job != jobs.DESKTOP_JOB:
            yield _job(home, job, entries)


def _job(home: Home, job: str, entries: list[cron.Entry]) -> Part:
    name = f"job {job}"
    is_registered = len(entries) == 1 and jobs.JOBS[job].is_met_by(entries[0])
    if not is_registered or not jobs.launcher_path(home, job).exists():
        return _failing(name, "missing_or_changed", SETUP)

    entry = entries[0]
    if (home.run / f"broken-{job}").exists() or entry.get("last_status") == "error":
        return _failing(name, "failing", "Mend what fails above; `hermes cron list` has the code.")

    allowed_seconds = LATE_SECONDS
    if job == "dream":
        allowed_seconds = DREAM_LATE_SECONDS
    last_run = datetime.fromisoformat(entry.get("last_run_at") or entry["created_at"])
    if time.time() - last_run.timestamp() > allowed_seconds:
        return _failing(name, "not_run_lately", RESTART)
    return _healthy(name)
