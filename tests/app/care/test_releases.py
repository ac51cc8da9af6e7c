"""What every release stored still opens whole. Add a release with: python -m tests.tools.freeze"""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from hermes_proactive import __version__
from hermes_proactive.adapters.store.copies import unpack_backup
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.wiring import open_runtime
from tests.support.profile import run_cli
from tests.tools.freeze import FIXTURES, PASSPHRASE, contents

RELEASES = pytest.mark.parametrize(
    "release", sorted(FIXTURES.iterdir()), ids=lambda path: path.name
)


def moved_here(release, tmp_path, *, from_backup=False):
    home = Home.current()
    home.create()
    if from_backup:
        unpack_backup(release / "backup.zip", home.store)
    else:
        shutil.copy(release / "store.db", home.store)
    shutil.copy(release / "config.json", home.config)
    shutil.copy(release / "store-key", tmp_path)
    with closing(sqlite3.connect(home.store)) as connection, connection:
        places = [(str(home.root), "home"), (str(tmp_path), "secrets")]
        connection.executemany("UPDATE meta SET value = ? WHERE name = ?", places)
    return home


def assert_whole(release):
    with open_runtime(Home.current()) as runtime:
        assert runtime.settings_problem is None
        assert contents(runtime) == json.loads((release / "contents.json").read_bytes())
    for command, word in {
        "memory": "birthday",
        "audit": "approved",
        "presence": "code",
        "why": "item",
    }.items():
        result = run_cli(command)
        assert (result.exit_code, word in result.output) == (0, True), result.output


def test_this_release_is_kept():
    assert (FIXTURES / __version__).is_dir()


@RELEASES
@pytest.mark.parametrize("from_backup", [False, True])
def test_its_store_settings_and_backup_open(release, tmp_path, from_backup):
    moved_here(release, tmp_path, from_backup=from_backup)
    assert_whole(release)


@RELEASES
def test_its_export_opens(release):
    assert run_cli("import", release / "export.bin", input=PASSPHRASE).exit_code == 0
    assert_whole(release)


@RELEASES
def test_its_launchers_run_todays_jobs(release, tmp_path):
    home = moved_here(release, tmp_path)
    facts = {
        "home": str(home.root),
        "python": sys.executable,
        "code": str(PACKAGE.parent),
        "notice": {},
    }
    (home.state / "install.json").write_text(json.dumps(facts))
    (home.root / "scripts").mkdir()
    for job in ("snapshot", "sync", "gate", "deliver", "dream"):
        script = shutil.copy(
            release / "launcher.txt", home.root / "scripts" / f"proactive-{job}.py"
        )
        (home.run / f"wake-{job}").unlink(missing_ok=True)
        assert subprocess.run([sys.executable, script], capture_output=True).returncode == 0
        assert (home.run / f"ran-{job}").exists()
