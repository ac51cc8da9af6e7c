"""The `hermes-proactive` command of a Hub install: a script beside `hermes` in ~/.local/bin."""

import os
import sys
from pathlib import Path
from shlex import quote

from hermes_proactive.adapters.host.facts import Facts
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

USUAL_NAME = "hermes-proactive"


def write_command(home: Home, before: Facts | None) -> Path | None:
    """Make the command start this copy of the code. None if there is nowhere to put it."""
    path = _own_command(home, before) or _free_path(home)
    if path is None:
        return None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_private(path, os.fsencode(_script()))
        path.chmod(0o700)
    except OSError:
        return None
    return path


def _own_command(home: Home, before: Facts | None) -> Path | None:
    """The command that this profile had, even if it has moved. A clone leaves the original's."""
    if before is None or not before.command:
        return None
    if not before.belong_to(home) and Home(Path(before.home)).state.exists():
        return None
    return Path(before.command)


def _free_path(home: Home) -> Path | None:
    """The usual name or, for a second profile, one that ends in the profile's name."""
    user_folder = os.getenv("HERMES_REAL_HOME") or Path.home()
    profile_name = home.root.name.strip(".")
    extension = ""
    if os.name == "nt":
        extension = ".cmd"
    for name in (USUAL_NAME, f"{USUAL_NAME}-{profile_name}"):
        path = Path(user_folder, ".local", "bin", name + extension)
        if not os.path.lexists(path):
            return path
    return None


def _script() -> str:
    python = str(Path(sys.executable).resolve())
    cli = str(SHIPPED / "scripts" / "cli.py")
    if os.name == "nt":
        return f'@"{python}" "{cli}" %*'
    # If an upgrade of the system takes that Python away, any other one can build the venv again.
    any_python = f'"$(command -v {quote(python)} || echo python3)"'
    return f'#!/bin/sh\nexec {any_python} {quote(cli)} "$@"\n'
