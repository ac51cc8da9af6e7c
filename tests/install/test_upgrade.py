"""A profile that an earlier release installed from the Hub takes today's code as an update.

The store, the launchers and the plugin are that release's own files. Its jobs are a stand-in that
does nothing, since they run once more at most. So are Hermes and the installer of dependencies.
"""

import json
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.host.facts import facts_path, read_facts
from hermes_proactive.install import bundle, jobs, launcher
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.support.programs import HERMES, UV
from tests.tools.freeze import FIXTURES, contents


@pytest.fixture(params=sorted(FIXTURES.iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def home(release, program, tmp_path):
    """The release's profile, just after `hermes skills update` has replaced the skill's folder."""
    home = Home.current()
    home.create()
    copy_state(release, home, key_folder=tmp_path)
    copy_launchers_and_plugin(release, home)

    skill = home.root / "skills" / "hermes-proactive"
    bundle.export(skill)
    old_code = home.state / "releases" / "old" / "scripts"
    (old_code / "hermes_proactive").mkdir(parents=True)
    (old_code / "hermes_proactive" / "__init__.py").touch()
    (old_code / "hermes_proactive" / "jobs.py").touch()

    program("uv", UV)
    facts = {
        "home": str(home.root),
        "python": sys.executable,
        "code": str(old_code),
        "hermes": str(program("hermes", HERMES)),
        "skill": str(skill),
        "command": str(tmp_path / "hermes-proactive"),
        "notice": {},
    }
    facts_path(home).write_text(json.dumps(facts))
    return home


def copy_state(release, home, key_folder):
    shutil.copy(release / "store.db", home.store)
    shutil.copy(release / "config.json", home.config)
    shutil.copy(release / "store-key", key_folder)
    places = [(str(home.root), "home"), (str(key_folder), "secrets")]
    with closing(sqlite3.connect(home.store)) as connection, connection:
        connection.executemany("UPDATE meta SET value = ? WHERE name = ?", places)


def copy_launchers_and_plugin(release, home):
    (home.root / "scripts").mkdir()
    for job in jobs.JOBS:
        shutil.copy(release / "launcher.txt", jobs.launcher_path(home, job))
    plugin.folder(home).mkdir(parents=True)
    for name in ("engine", "guard"):
        shutil.copy(release / f"plugin-{name}.txt", plugin.folder(home) / f"{name}.py")


def tick(home, job):
    command = [sys.executable, jobs.launcher_path(home, job)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def from_owner(home, text):
    """A message as the release's plugin describes it to the engine."""
    with open_runtime(home) as runtime:
        pin = runtime.store.pin.get()
    return {
        "text": text,
        "platform": pin.platform,
        "user_id": pin.user_id,
        "chat_id": pin.chat_id,
        "private": True,
        "home_chat": pin.chat_id,
        "quoted_id": "",
        "quoted_text": "",
        "chatted_at": 0,
    }


def test_the_next_sync_switches_the_code_and_keeps_the_state_and_the_running_plugin(release, home):
    # A gateway that started before the update keeps these in its memory.
    running_engine = runpy.run_path(str(plugin.folder(home) / "engine.py"))
    running_guard = runpy.run_path(str(plugin.folder(home) / "guard.py"))
    before = read_facts(home)

    tick(home, "sync")

    after = read_facts(home)
    assert Path(after.code, "hermes_proactive", "wiring.py").is_file()
    assert after.command == before.command
    assert jobs.launcher_path(home, "gate").read_bytes() == Path(launcher.__file__).read_bytes()
    assert (plugin.folder(home) / "plugin.yaml").is_file()
    assert home.config.read_bytes() == (release / "config.json").read_bytes()
    stored = json.loads((release / "contents.json").read_bytes())
    with open_runtime(home) as runtime:
        assert contents(runtime) == stored

    # Only today's grammar and store can tell these apart. The plugin's fallback takes the second.
    number = max(item[0] for item in stored["open"])
    assert running_engine["may_be_ours"](from_owner(home, f"snooze {number} until friday"))
    assert not running_engine["may_be_ours"](from_owner(home, "done 9999"))
    naming_an_owner = {"command": "hermes-proactive setup --yes --owner 7"}
    assert running_guard["check"]("terminal", naming_an_owner, home.root)

    reply = from_owner(home, "/nudge add feed the newt tomorrow 9:00")
    (answer,) = running_engine["call"]({"reply": reply})["parts"]
    assert "newt" in answer
    assert "newt" in subprocess.check_output([after.command, "list"], text=True)

    tick(home, "gate")
    assert (home.run / "ran-gate").exists()
