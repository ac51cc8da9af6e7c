"""No test sees the real home folder, Hermes profile, keyring or desktop."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import tests.support.needs  # noqa: F401  (it notes the real environment)
from tests.support.programs import write_program

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def move_home(patch, factory):
    home = Path(tempfile.mkdtemp(prefix="home-", dir=factory.getbasetemp()))
    (home / ".hermes").mkdir()
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(home))
    patch.setenv("HERMES_HOME", str(home / ".hermes"))
    return home


@pytest.fixture(scope="session", autouse=True)
def _scratch_session(tmp_path_factory):
    """Covers the fixtures that outlive one test."""
    real = Path.home()
    config = Path(os.getenv("XDG_CONFIG_HOME") or real / ".config")
    cache = Path(os.getenv("XDG_CACHE_HOME") or real / ".cache")
    installers = {
        "PIP_CONFIG_FILE": config / "pip" / "pip.conf",
        "PIP_CACHE_DIR": cache / "pip",
        "UV_CONFIG_FILE": config / "uv" / "uv.toml",
        "UV_CACHE_DIR": cache / "uv",
        "PYENV_ROOT": real / ".pyenv",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, path in installers.items():
            if name not in os.environ and path.exists():
                patch.setenv(name, str(path))
        for name in list(os.environ):
            if name.startswith("XDG_") or name in (
                "DBUS_SESSION_BUS_ADDRESS",
                "DISPLAY",
                "WAYLAND_DISPLAY",
            ):
                patch.delenv(name)
        if sys.platform != "linux":  # where the keyring is found without any variable
            patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        move_home(patch, tmp_path_factory)
        yield


@pytest.fixture(autouse=True)
def scratch_home(_scratch_session, tmp_path_factory):
    """The test's own HOME, with an empty HERMES_HOME in it."""
    with pytest.MonkeyPatch.context() as patch:
        yield move_home(patch, tmp_path_factory)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Write a Python program into the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return partial(write_program, tmp_path / "bin")
