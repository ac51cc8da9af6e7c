"""From a bare Python to the command line. Standard library only.

A checkout runs in place, from `.venv`. The Hub deletes the skill's folder at every update, so a Hub install runs from
the profile: `releases/ID` holds a copy of the bundle and `venvs/ID` its dependencies, each named by its content and
never changed. Replacing `install.json` switches both at once.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.install.bundle import bundle_files, copy_files
from hermes_proactive.install.launcher import hub_profile, profile_of
from hermes_proactive.install.venvs import digest, ensure_venv
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

ORIGIN = ".origin"  # in a release: the folder that it was copied from


def main() -> int:
    return run_in(prepare, ["-I", "-X", "utf8", "-m", "hermes_proactive", *sys.argv[1:]])


def prepare() -> Path:
    if (SHIPPED / "pyproject.toml").exists() and not hub_profile(str(SHIPPED)):
        return ensure_venv(
            SHIPPED / ".venv", [SHIPPED / "scripts" / "requirements.txt"], SHIPPED / "scripts"
        )
    released = (SHIPPED / ORIGIN).exists()
    home = Home(SHIPPED.parents[2] if released else Path(profile_of(str(SHIPPED))))
    if released and os.getenv("HERMES_HOME") and Home.current().root != home.root:
        raise Problem(
            "other_profile",
            f"This command is for {home.root}, but HERMES_HOME names another profile.",
        )
    os.putenv("HERMES_HOME", str(home.root))
    home.create()
    code = (SHIPPED if released else stage_release(home)) / "scripts"
    pins = code / "requirements.txt"
    python = ensure_venv(home.state / "venvs" / digest(pins.read_bytes()), [pins], code)
    if not released and _is_update(home, code):
        subprocess.call(
            [python, "-I", "-X", "utf8", "-m", "hermes_proactive.install.update"], stdout=sys.stderr
        )
    return python


def _is_update(home: Home, code: Path) -> bool:
    facts = read_facts(home)
    if not (facts and facts.skill and facts.home == str(home.root)):
        return False
    ours = facts.skill == str(SHIPPED) or hub_profile(str(SHIPPED)) == facts.home
    return ours and (facts.code, facts.skill) != (str(code), str(SHIPPED))


def stage_release(home: Home) -> Path:
    files = bundle_files()
    content = (part for name, path in files.items() for part in (name.encode(), path.read_bytes()))
    release = home.state / "releases" / digest(*content)
    if all((release / name).is_file() for name in files):
        write_private(release / ORIGIN, os.fsencode(SHIPPED), durable=False)
        return release
    release.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=release.parent, prefix=".") as scratch:
        staged = Path(scratch) / "release"
        copy_files(files, staged)
        (staged / ORIGIN).write_bytes(os.fsencode(SHIPPED))
        try:
            staged.rename(release)
        except OSError:  # another run was first, or the copy has lost files
            copy_files(
                {name: path for name, path in files.items() if not (release / name).is_file()},
                release,
            )
    return release


def prune(home: Home, used: Sequence[str]) -> None:
    for folder in (*home.state.glob("releases/[!.]*"), *home.state.glob("venvs/*")):
        if not any(Path(path).is_relative_to(folder) for path in used):
            shutil.rmtree(folder, ignore_errors=True)


def run_in(build: Callable[[], Path], arguments: Sequence[str]) -> int:
    try:
        command = [str(build()), *arguments]
        if os.name == "nt":  # where exec would return to the shell at once
            return subprocess.call(command)
        os.execv(command[0], command)
    except (Problem, OSError) as problem:
        print(f"Error: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
