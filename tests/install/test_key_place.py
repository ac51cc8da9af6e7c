"""The key lies beside the store only if it is locked, or the owner has accepted that."""

import os
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from hermes_proactive.adapters import key_folder
from hermes_proactive.adapters.profile import open_store, secrets_of
from hermes_proactive.app.care.keys import recovery_key
from hermes_proactive.model.home import Home
from tests.support.profile import run_cli

pwd = pytest.importorskip("pwd")
SETUP = ["setup", "--yes", "--me", "dana@example.com", "--timezone", "UTC", "--channel", "console"]
LOCK = "a-long-random-secret-of-the-owners-own"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Lay out a machine under `tmp_path`. With volumes, it is a container."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(pwd, "getpwuid", lambda _: SimpleNamespace(pw_dir=tmp_path / "account"))
    monkeypatch.setattr(key_folder, "_ON_A_PODS_DISK", tmp_path / "no pod")

    def lay_out(home, profile="data", volumes=(), scratch=""):
        (tmp_path / profile).mkdir(parents=True)
        in_memory = SimpleNamespace(mountpoint=str(tmp_path / scratch), fstype="tmpfs")
        monkeypatch.setattr(psutil, "disk_partitions", lambda **_: [in_memory])
        monkeypatch.setenv("HOME", str(tmp_path / home))
        monkeypatch.setenv("HERMES_HOME", str(tmp_path / profile))
        monkeypatch.setattr(key_folder, "_in_container", lambda: bool(volumes))
        mounts = [tmp_path / volume for volume in volumes]
        monkeypatch.setattr(os.path, "ismount", lambda path: path in mounts)

    return lay_out


@pytest.mark.parametrize(
    ("layout", "holder", "is_exposed"),
    [
        ({"home": "user"}, "user", False),
        ({"home": "data/home"}, "account", False),
        ({"home": "data"}, "account", False),
        ({"home": "user", "volumes": ["data", "user"]}, "user", False),
        ({"home": "user", "profile": "data/hermes", "volumes": ["data"]}, "data", True),
    ],
)
def test_the_key_goes_to_a_lasting_place_outside(machine, tmp_path, layout, holder, is_exposed):
    machine(**layout)
    done = run_cli(*SETUP, "--secrets", "file")
    (key,) = tmp_path.rglob("store-key")
    assert key.parents[3] == tmp_path / holder
    assert ("opens the store" in done.stdout) == is_exposed


@pytest.mark.parametrize(
    "layout",
    [
        {"home": "user", "volumes": ["data"]},
        {"home": "data/home", "volumes": ["data"]},
        {"home": "user", "volumes": ["data", "user"], "scratch": "user"},
    ],
)
def test_with_no_such_place_the_owner_must_choose(machine, tmp_path, layout):
    machine(**layout)
    refused = run_cli(*SETUP, "--secrets", "file")
    assert (refused.exit_code, "--secrets profile" in refused.stderr) == (1, True)
    assert not list(tmp_path.rglob("store*"))
    assert "opens the store" in run_cli(*SETUP, "--secrets", "profile").stdout
    assert run_cli(*SETUP).exit_code == 0
    assert "opens the store" in run_cli("status").stdout


@pytest.mark.parametrize("kind", ["file", "env"])
def test_a_named_secret_locks_the_key(machine, tmp_path, monkeypatch, kind):
    def provide(value):
        (tmp_path / "lock").write_text(value + "\r\n")
        monkeypatch.setenv("NUDGES_LOCK", value)

    machine("user", volumes=["data"])
    lock = {"file": f"file:{tmp_path / 'lock'}", "env": "env:NUDGES_LOCK"}[kind]
    provide("short")
    assert "32 characters" in run_cli(*SETUP, "--secrets", lock).stderr
    provide(LOCK)
    assert "opens the store" not in run_cli(*SETUP, "--secrets", lock).stdout
    assert run_cli("rotate-key").exit_code == 0
    provide(LOCK.upper())
    assert "is not the one" in run_cli("list").stderr
    provide("")
    assert "cannot be read" in run_cli("list").stderr
    provide(LOCK)
    assert run_cli("list").exit_code == 0
    assert run_cli("purge", "--yes").exit_code == 0
    assert not list(tmp_path.rglob("store-key"))


def test_a_secret_inside_the_profile_is_refused(machine, tmp_path):
    machine("user", volumes=["data"])
    (tmp_path / "data" / "lock").write_text(LOCK)
    assert "inside the profile" in run_cli(*SETUP, "--secrets", f"file:{tmp_path}/data/lock").stderr


def test_moving_the_key_takes_the_logins_along_and_leaves_nothing(machine, tmp_path):
    machine("user")
    run_cli(*SETUP, "--secrets", "profile")
    run_cli("backup", tmp_path / "before.zip")
    home = Home.current()
    with open_store(home) as store:
        secrets_of(store.binding).set("login", "password")
        written = recovery_key(store)
    assert run_cli("recover", "--secrets", "file", input=written + "\n").exit_code == 0
    assert not list(home.root.rglob("store-key"))
    Path.unlink(home.store)
    assert run_cli("restore", tmp_path / "before.zip").exit_code == 0
    with open_store(home) as store:
        assert secrets_of(store.binding).get("login") == "password"
