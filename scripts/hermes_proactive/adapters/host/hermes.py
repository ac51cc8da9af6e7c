"""Finding Hermes's executable, and running it for one profile."""

import json
import re
import shutil
import subprocess
import sys
from os import pathsep
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.deadlines import run_within
from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.short_process import variables_for_child
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED
from hermes_proactive.model.values import frozen

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
USUAL_TIMEOUT_SECONDS = 60
QUOTED_OUTPUT_LENGTH = 400
WRAPPER_HEAD_BYTES = 2000

SUBCOMMAND = "proactive"  # which our plugin adds to `hermes`
TASKS_FILE = SHIPPED / "scripts" / "plugin" / "inside.py"
UNKNOWN_COMMAND = 2  # Hermes's exit status

# The folder of a program that a wrapper script starts: /opt/venv/bin in `/opt/venv/bin/hermes`.
_WRAPPED_FOLDER = re.compile(r"/[^\"'\n]*?/bin(?=/(?:hermes|python))")


@frozen
class Hermes:
    """Hermes's executable, bound to one profile."""

    executable: str
    home: Home

    @property
    def profile(self) -> str:
        """The profile's name. Always passed, or Hermes's sticky profile overrides HERMES_HOME."""
        if self.home.root.parent.name == "profiles":
            return self.home.root.name
        return "default"

    @property
    def python(self) -> str | None:
        """Hermes's own interpreter: beside the executable, or beside the program that it wraps."""
        executable = Path(self.executable).resolve()
        with executable.open("rb") as file:
            head = file.read(WRAPPER_HEAD_BYTES).decode(errors="replace")
        folders = _WRAPPED_FOLDER.findall(head)
        folders.append(str(executable.parent))
        return shutil.which("python", path=pathsep.join(folders))

    def command(self, *arguments: str) -> list[str]:
        return [self.executable, "-p", self.profile, *arguments]

    def run(
        self, *arguments: str, text: str = "", timeout: float = USUAL_TIMEOUT_SECONDS
    ) -> subprocess.CompletedProcess[str]:
        """Run one of Hermes's commands, with `text` on its standard input.

        Raises `OSError` if it never started, and `TimeoutExpired`. Exit 0 proves nothing.
        """
        return self._run_program(self.command(*arguments), text, timeout)

    def attempt(self, *arguments: str) -> str:
        """Run a command whose effect the caller checks.

        Returns the end of what Hermes said, to be shown if there was no effect.
        """
        try:
            done = self.run(*arguments)
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        said = f"{done.stdout}\n{done.stderr}".strip()
        return said[-QUOTED_OUTPUT_LENGTH:] or "nothing"

    def run_task(self, task: str, text: str = "", timeout: float = USUAL_TIMEOUT_SECONDS) -> Any:
        """The result of a task in the plugin's `inside.py`. None if Hermes could not run it.

        It runs as the plugin's subcommand. Where Hermes does not know that, as before set-up, it
        runs in Hermes's Python if that can be found.
        """
        try:
            done = None
            if (self.home.plugin / TASKS_FILE.name).exists():
                done = self.run(SUBCOMMAND, task, text=text, timeout=timeout)
            if done is None or done.returncode == UNKNOWN_COMMAND:
                python = self.python
                if python is None:
                    return None
                done = self._run_program([python, "-P", str(TASKS_FILE), task], text, timeout)
            last_line = done.stdout.splitlines()[-1]
            return json.loads(last_line)
        except (OSError, subprocess.TimeoutExpired, ValueError, IndexError):
            return None

    def _run_program(
        self, command: list[str], text: str, timeout: float
    ) -> subprocess.CompletedProcess[str]:
        variables = {
            **variables_for_child(),
            "HERMES_HOME": str(self.home.root),
            "PYTHONIOENCODING": "utf-8",
            "NO_COLOR": "1",
        }
        return run_within(
            timeout,
            command,
            text,
            encoding="utf-8",
            errors="replace",
            env=variables,
            creationflags=NO_WINDOW,
        )


def find_hermes(home: Home, given: str | None = None) -> Hermes | None:
    """The executable that the owner names, or else the first in one of the usual places."""
    if given:
        hermes = _hermes_at(str(Path(given).expanduser()), home)
        if hermes is None:
            raise Problem("no_hermes-not_a_program", path=given)
        return hermes
    for place in _usual_places(home):
        hermes = _hermes_at(place, home)
        if hermes:
            return hermes
    return None


def _usual_places(home: Home) -> list[str]:
    """The recorded executable, PATH, our own interpreter's folder, and the installer's place."""
    places = []
    facts = read_facts(home)
    if facts and facts.hermes:
        places.append(facts.hermes)
    places.append("hermes")
    places.append(str(Path(sys.executable).parent / "hermes"))
    places.append(str(Path.home() / ".local" / "bin" / "hermes"))
    return places


def _hermes_at(place: str, home: Home) -> Hermes | None:
    executable = shutil.which(place)
    if executable is None:
        return None
    return Hermes(str(Path(executable).absolute()), home)
