"""What some tests need from outside: system programs, and tools that get a venv of their own."""

import os
import shutil
from pathlib import Path

import pytest

from hermes_proactive.install.venvs import ensure_venv
from hermes_proactive.model.errors import Problem

ROOT = Path(__file__).resolve().parents[2]
# Taken before any test gets its scratch HOME: installers keep their settings in the real one.
INSTALLER_VARIABLES = dict(os.environ)


def missing(reason):
    """Skip the test, except in CI, where nothing may be missing."""
    if os.getenv("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(name, package=None):
    """The path of a system program, which the Debian package `package` provides."""
    path = os.pathsep.join([os.getenv("PATH", ""), "/usr/sbin"])
    return shutil.which(name, path=path) or missing(
        f"{name} is not installed (Debian package {package or name})"
    )


def tool_venv(name):
    """The programs of a cached venv, built from tests/requirements-NAME.txt. Safe in parallel."""
    pins = ROOT / "tests" / f"requirements-{name}.txt"
    try:
        return ensure_venv(ROOT / ".cache" / name, [pins], variables=INSTALLER_VARIABLES).parent
    except Problem as problem:
        return missing(str(problem))
