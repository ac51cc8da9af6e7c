"""Finding Hermes's executable, and running it for one profile."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from os import environ, pathsep
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen

RETRY = "\nMend that, then run set-up again."
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@frozen
class Hermes:
    executable: str
    home: Home

    @property
    def profile(self) -> str:
        """Always passed: without it, Hermes's sticky profile overrides HERMES_HOME."""
        return self.home.root.name if self.home.root.parent.name == "profiles" else "default"

    @property
    def python(self) -> str | None:
        """Hermes's own interpreter: beside the executable, or beside the program that a wrapper script names."""
        path = Path(self.executable).resolve()
        with path.open("rb") as file:
            named = re.findall(
                r"/[^\"'\n]*?/bin(?=/(?:hermes|python))", file.read(2000).decode(errors="replace")
            )
        return shutil.which("python", path=pathsep.join([*named, str(path.parent)]))

    def command(self, *arguments: str) -> list[str]:
        return [self.executable, "-p", self.profile, *arguments]

    def run(
        self, *arguments: str, text: str = "", timeout: float = 60
    ) -> subprocess.CompletedProcess[str]:
        """Raises `OSError` if it never started, and `TimeoutExpired`. Exit 0 proves nothing: check the effect."""
        return self.start(self.command(*arguments), text, timeout)

    def tell(self, *arguments: str) -> str:
        """Run a command whose effect the caller checks. Returns what Hermes said, for when there was none."""
        try:
            done = self.run(*arguments)
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        return f"{done.stdout}\n{done.stderr}".strip()[-400:] or "nothing"

    def ask(self, code: str, text: str = "", timeout: float = 60) -> Any:
        """Run `code` in Hermes's Python. Returns the JSON that it printed last, or None after any failure."""
        with suppress(OSError, subprocess.TimeoutExpired, ValueError, IndexError):
            return json.loads(
                self.start(
                    [self.python or "", "-P", "-c", code], text, timeout
                ).stdout.splitlines()[-1]
            )
        return None

    def start(
        self, command: list[str], text: str = "", timeout: float = 60
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            env={
                **environ,
                "HERMES_HOME": str(self.home.root),
                "PYTHONIOENCODING": "utf-8",
                "NO_COLOR": "1",
            },
            creationflags=NO_WINDOW,
        )


def find_hermes(home: Home, given: str | None = None) -> Hermes | None:
    """The executable that the owner names, else the recorded one, else one on PATH or where its installer puts it."""
    if given:
        if found := shutil.which(str(Path(given).expanduser())):
            return Hermes(str(Path(found).absolute()), home)
        raise Problem(
            "no_hermes",
            f"{given} is not a program that can be run.",
            "Give --hermes the path of `hermes`.",
        )
    facts = read_facts(home)
    folders = (Path(sys.executable).parent, Path.home() / ".local" / "bin")
    for candidate in (
        facts and facts.hermes,
        "hermes",
        *(str(folder / "hermes") for folder in folders),
    ):
        if candidate and (found := shutil.which(candidate)):
            return Hermes(str(Path(found).absolute()), home)
    return None
