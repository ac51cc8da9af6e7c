"""A full disk, a locked or damaged store and a locked keyring, through the launchers.

Each gives one notice and loses nothing.
"""

import mailbox
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.store import database
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from tests.support.mail import ME, raw_mail
from tests.support.needs import ROOT, program
from tests.support.profile import Profile
from tests.support.secret_service import desktop_session

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.faults


class Installed:
    """A profile on the console channel, whose jobs run as cron runs them."""

    def __init__(self, folder, secrets="file", variables=None):
        self.home, self.maildir = Home.current(), mailbox.Maildir(folder / "mail")
        self.variables = (variables or dict(os.environ)) | {
            "PATH": "",
            "PYTHONPATH": str(ROOT / "scripts"),
        }
        setup = (
            f"setup --yes --me {ME} --timezone UTC --channel console --secrets {secrets} --active"
        )
        self.cli(*setup.split(), "--mail", folder / "mail")
        update_settings(
            self.home.config, {"quiet_hours": {"start": "0:00", "end": "0:00"}, "digest.at": "0:00"}
        )

    def cli(self, *words):
        command = [sys.executable, "-m", "hermes_proactive", *words]
        return subprocess.run(
            command, env=self.variables, capture_output=True, text=True, timeout=120
        )

    def ask(self):
        sent_at = datetime.now(UTC) - timedelta(days=7)
        self.maildir.add(raw_mail("ask", "Could you send the quote?", sent_at=sent_at))

    def tick(self, *jobs, **options):
        """What reached the owner."""
        commands = (
            [sys.executable, self.home.root / "scripts" / f"proactive-{job}.py"] for job in jobs
        )
        options |= {"env": self.variables, "capture_output": True, "text": True, "timeout": 120}
        return "".join(subprocess.run(command, **options).stdout for command in commands)


def is_one_notice(said):
    return said.count("doctor") == 1 and "Priya" not in said


def test_a_full_disk(tmp_path):
    installed = Installed(tmp_path)
    installed.ask()
    no_room = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    assert is_one_notice(installed.tick("sync", "gate", "sync", **no_room))
    assert installed.tick("sync", "gate").count("Priya") == 1


def test_a_damaged_store(tmp_path):
    installed = Installed(tmp_path)
    installed.cli("backup", tmp_path / "backup.zip")
    installed.ask()
    with installed.home.store.open("r+b") as store:
        store.seek(4096)
        store.write(b"\xff" * 40_000)
    assert is_one_notice(installed.tick("sync", "gate"))
    assert "restore" in installed.cli("status").stdout
    assert installed.cli("restore", tmp_path / "backup.zip").returncode == 0
    installed.tick("sync")
    assert "Priya" in installed.cli("list").stdout


def test_a_locked_keyring(tmp_path, scratch_home):
    with desktop_session(scratch_home) as variables:
        installed = Installed(tmp_path, "keyring", variables)
        before = installed.home.store.read_bytes()
        lock = (
            "--dest=org.freedesktop.secrets /org/freedesktop/secrets "
            "org.freedesktop.Secret.Service.Lock"
        )
        login = "array:objpath:/org/freedesktop/secrets/collection/login"
        subprocess.run(
            [program("dbus-send", "dbus"), "--print-reply", *lock.split(), login],
            env=variables,
            check=True,
        )
        installed.ask()
        assert is_one_notice(installed.tick("sync", "gate"))
        assert "keyring is locked" in installed.cli("status").stdout
        assert installed.home.store.read_bytes() == before
    with desktop_session(scratch_home) as variables:
        installed.variables["DBUS_SESSION_BUS_ADDRESS"] = variables["DBUS_SESSION_BUS_ADDRESS"]
        assert installed.tick("sync").count("Priya") == 1
        assert installed.cli("purge", "--yes").returncode == 0
        count = (
            "import secretstorage as s; "
            "print(len([*s.get_default_collection(s.dbus_init()).get_all_items()]))"
        )
        assert (
            subprocess.check_output([sys.executable, "-c", count], env=variables, text=True)
            == "0\n"
        )


def test_a_locked_store_loses_nothing(tmp_path, monkeypatch):
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("ask", "Could you send the quote today?"))
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(profile.home.store)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Problem) as raised:
            profile.run("sync")
    assert raised.value.code == "store_locked"
    profile.run("sync", "gate")
    assert len(profile.sent) == 1
