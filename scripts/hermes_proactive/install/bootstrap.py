"""From a bare Python to the command line. Standard library only.

A checkout runs in place, from its `.venv`. A Hub install runs from a copy in the profile, which
`releases` describes.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.install import bundle, releases
from hermes_proactive.install.launcher import hub_profile, profile_of
from hermes_proactive.install.venvs import ensure_venv
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

ISOLATED = ("-I", "-X", "utf8")  # keeps PYTHONPATH, the working folder and the locale out
INTERRUPTED = 130  # the exit status that shells give to Ctrl+C


def main() -> int:
    return run_in(prepare, [*ISOLATED, "-m", "hermes_proactive", *sys.argv[1:]])


def run_in(build: Callable[[], Path], arguments: Sequence[str]) -> int:
    """Hand this process over to the interpreter that `build` returns."""
    try:
        command = [str(build()), *arguments]
        if os.name == "nt":  # where exec would return to the shell at once
            return subprocess.call(command)
        os.execv(command[0], command)
    except (Problem, OSError) as problem:
        print(f"Error: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def prepare() -> Path:
    """The interpreter that has this code and its dependencies."""
    if _is_checkout():
        code = SHIPPED / "scripts"
        return ensure_venv(SHIPPED / ".venv", [code / "requirements.txt"], code)
    if releases.origin_of_this_code():
        return _prepare_release()
    return _prepare_hub_folder()


def _is_checkout() -> bool:
    """A whole repository among Hermes's skills is not one: the Hub may delete it."""
    return (SHIPPED / "pyproject.toml").exists() and not hub_profile(str(SHIPPED))


def _prepare_release() -> Path:
    """This code is in PROFILE/proactive/releases/ID, and serves that profile alone."""
    home = Home(SHIPPED.parents[2])
    if os.getenv("HERMES_HOME") and Home.current().root != home.root:
        raise Problem("other_profile", profile=home.root)
    _enter(home)
    return _interpreter_for(home, SHIPPED / "scripts")


def _prepare_hub_folder() -> Path:
    """Copy this code into the profile, and switch the jobs to it if it is an update."""
    missing = bundle.undelivered(SHIPPED)
    if missing:
        raise Problem("download_incomplete", count=len(missing), first=missing[0])
    home = Home(Path(profile_of(str(SHIPPED))))
    _enter(home)
    code = releases.copy_into_profile(home) / "scripts"
    python = _interpreter_for(home, code)
    if _is_update(home, code):
        command = [str(python), *ISOLATED, "-m", "hermes_proactive.install.update"]
        subprocess.call(command, stdout=sys.stderr)
    return python


def _enter(home: Home) -> None:
    """Make this the profile of every process that we start."""
    os.putenv("HERMES_HOME", str(home.root))
    home.create()


def _interpreter_for(home: Home, code: Path) -> Path:
    requirements = code / "requirements.txt"
    return ensure_venv(releases.venv_folder(home, requirements), [requirements], code)


def _is_update(home: Home, code: Path) -> bool:
    """Whether the profile was set up from this skill, whose code or folder has changed since."""
    facts = read_facts(home)
    if facts is None or not facts.skill or not facts.belong_to(home):
        return False
    if facts.skill == str(SHIPPED):
        return facts.code != str(code)
    # The skill was installed again in another category of the same profile.
    return hub_profile(str(SHIPPED)) == facts.home
